package dev.orrery.check.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.check.history.HistoryFile.Format;
import dev.orrery.evidence.Finding.Kind;
import dev.orrery.evidence.History;
import dev.orrery.internal.input.TextInput;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class HistoryFileTest {
  private static final String HEADER = "{\"format\":\"orrery-history\",\"version\":1}\n";
  private static final String LOG = "INFO  jepsen.util - ";

  @TempDir Path folder;

  private HistoryFile read(String text) throws IOException {
    return read(text, UTF_8);
  }

  private HistoryFile read(String text, Charset charset) throws IOException {
    return HistoryFile.read(Files.writeString(folder.resolve("h"), text, charset));
  }

  private Kind verdict(String model, String text) throws IOException {
    HistoryFile file = read(text);
    return Linearizability.of(file.model(model)).check(file.history()).kind();
  }

  /** One operation after another, each as "type function invoked-with ended-with". */
  private static String sequential(Format format, String... operations) {
    StringBuilder text = new StringBuilder();
    for (String operation : operations) {
      String[] parts = operation.split("\\|", -1);
      String line =
          format == Format.PORCUPINE_LOG
              ? LOG + "1\t:%s\t:%s\t%s\n"
              : "{:process 1, :type :%s, :f :%s, :value %s}\n";
      text.append(String.format(line, "invoke", parts[1], parts[2]))
          .append(String.format(line, parts[0], parts[1], parts[3]));
    }
    return text.toString();
  }

  @ParameterizedTest
  @CsvSource({"PORCUPINE_LOG,VIOLATED", "JEPSEN_EDN,PASSED"})
  void eachFormatHasItsOwnMeaningOfNilAndOfFailure(Format format, Kind expected)
      throws IOException {
    String nilRead = sequential(format, "ok|write|1|1", "ok|read|nil|nil");
    assertThat(read(nilRead).format()).isEqualTo(format);
    assertThat(verdict("cas-register", nilRead)).isEqualTo(expected);
    assertThat(verdict("cas-register", sequential(format, "ok|write|1|1", "fail|cas|[1 2]|[1 2]")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @EnumSource(names = {"PORCUPINE_LOG", "JEPSEN_EDN"})
  void anUnknownWriteMayHappenLateAndAFailedOneNever(Format format) throws IOException {
    String rest = sequential(format, "ok|write|2|2", "ok|read|nil|1");
    assertThat(verdict("register", sequential(format, "info|write|1|:timed-out") + rest))
        .isEqualTo(Kind.PASSED);
    assertThat(verdict("register", sequential(format, "fail|write|1|1") + rest))
        .isEqualTo(Kind.VIOLATED);
  }

  @Test
  void ednAndJsonReadAlikeHoweverTheyAreSaved() throws IOException {
    String edn =
        """
        ; a comment
        (#jepsen.history.Op{:process 0 :type :invoke :f :write :value 1}
         {:process :nemesis :type :info :f :kill :value #{"a" {1 java.lang.Error}}} #_{:junk 1}
         {:process 0, :type :ok,
          :f :write, :value 1, :error #object[a.B 0x1f "c"]})
        """;
    String json =
        """

        [{"process":0,"type":"invoke","f":"write","value":1},
         {"process":"nemesis","type":"info"},
         {"process":0,"type":"ok","f":"write","value":1}]
        """;
    var expected =
        List.of(new History.Entry("0", "write", null, 1L, History.Ending.DONE, null, 2, 4));
    for (String text : List.of(edn, json)) {
      assertThat(read(text).history().entries()).isEqualTo(expected);
      assertThat(read("\uFEFF" + text.replace("\n", "\r\n")).history().entries())
          .isEqualTo(expected);
      assertThat(read(text.replace("\n", "\r"), StandardCharsets.UTF_16).history().entries())
          .isEqualTo(expected);
    }
  }

  @Test
  void independentKeysAreSplit() throws IOException {
    String writes =
        sequential(
            Format.JEPSEN_EDN,
            "ok|write|[:a 1]|[:a 1]",
            "ok|cas|[:a [1 2]]|[:a [1 2]]",
            "ok|write|[:b 3]|[:b 3]");
    assertThat(
            verdict(
                "cas-register", writes + sequential(Format.JEPSEN_EDN, "ok|read|[:a nil]|[:a 2]")))
        .isEqualTo(Kind.PASSED);
    assertThat(
            verdict(
                "cas-register", writes + sequential(Format.JEPSEN_EDN, "ok|read|[:a nil]|[:a 3]")))
        .isEqualTo(Kind.VIOLATED);

    Path unclear =
        Files.writeString(
            folder.resolve("unclear"), sequential(Format.JEPSEN_EDN, "ok|read|nil|[:a 1]"));
    assertThat(HistoryFile.readIndependent(unclear).history().entries().get(0).key())
        .isEqualTo("a");
  }

  @Test
  void elleListsNeedNoInvocationsAndNilIsEmpty() throws IOException {
    String append = "{:type :ok :value [[:r 1 nil] [:append 1 5]] :f :txn}\n";
    assertThat(
            verdict("multi-register", append + "{:type :ok :f :txn :value [[:r 1 [5]] [:r 2 []]]}"))
        .isEqualTo(Kind.PASSED);
    assertThat(verdict("multi-register", append + "{:type :ok :f :txn :value [[:r 1 nil]]}"))
        .isEqualTo(Kind.VIOLATED);
  }

  @ParameterizedTest
  @EnumSource
  void writtenHistoriesKeepTheirVerdicts(Workload workload) throws IOException {
    Linearizability check = Linearizability.of(Model.named(workload.model));
    for (int seed = 0; seed < 30; seed++) {
      History history = workload.history(new Random(seed * 7919L), 8, true, 6);
      StringBuilder text = new StringBuilder();
      HistoryFile.write(history, text);
      HistoryFile file = read(text.toString());
      assertThat(file.format()).isEqualTo(Format.ORRERY);
      assertThat(check.check(file.history()).kind()).isEqualTo(check.check(history).kind());
    }
  }

  @Test
  void badInputNamesItsLine() {
    String invoke = "{:process 1 :type :invoke :f :write :value 1}\n";
    String ours = "{\"process\":\"a\",\"type\":\"invoke\",\"function\":\"read\"}\n";
    String logged = LOG + "1 :invoke :read nil\n";
    assertRefused(invoke + "{:process 1 :type :o", 2, "cut off");
    assertRefused("[" + invoke + invoke.replace("1 :type", "2 :type"), 2, "cut off");
    assertRefused(invoke + "{:process 1 :type\n" + invoke, 2, "cut off");
    assertRefused(invoke + invoke, 2, "in progress");
    assertRefused(invoke + "{:process 2 :type :ok}", 2, "has not invoked");
    assertRefused(invoke + "{:process 1 :type :ok :f :read}", 2, "function");
    assertRefused(invoke + "{:process 1 :type :ok :value 2}", 2, "value");
    assertRefused(invoke + "{:process 1 :type :okay}", 2, "okay");
    assertRefused(invoke + "{:value " + "[".repeat(100_000), 2, "limit of 100");
    assertRefused(logged + LOG + "1 :ok :re", 2, "cut-off");
    assertRefused(logged + LOG + "1 :ok :read ni", 2, "cut off");
    assertRefused(logged + LOG + "2 :invoke :cas [1\n" + logged, 2, "cut");
    assertRefused(HEADER + ours + "{\"process\":\"a\",\"ty", 3, "cut off");
    assertRefused(HEADER + "{\"process\":\"a\",\n" + ours, 2, "cut-off");
    assertRefused(
        HEADER + ours + "{\"process\":\"a\",\"type\":\"done\",\"reslt\":1}",
        3,
        "did you mean result");
    assertRefused(HEADER + "{\"value\":" + "[".repeat(100_000), 2, "limit of 100");
    assertRefused(
        HEADER + "{\"value\":\"" + "x".repeat(TextInput.MAX_RECORD + 9_000),
        2,
        "longer than the limit");
    assertRefused(HEADER.replace('1', '2'), 1, "version 2");
    assertRefused(ours, 1, "first line must be");
    assertRefused("\nname,value\n", 2, "no history");
  }

  private void assertRefused(String text, int line, String cause) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(folder.resolve("h") + ":" + line + ": ")
        .hasMessageContaining(cause);
  }
}
