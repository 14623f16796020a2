package dev.orrery.check.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.check.history.HistoryFile.Format;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.Finding.Kind;
import dev.orrery.evidence.History;
import dev.orrery.internal.util.input.TextInput;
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
import org.junit.jupiter.params.provider.ValueSource;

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
    return check(model, read(text)).kind();
  }

  private static Finding check(String model, HistoryFile file) {
    return file.check(Linearizability.of(file.model(model)));
  }

  private static String edn(String... operations) {
    return sequential(Format.JEPSEN_EDN, operations);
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
  @CsvSource({"PORCUPINE_LOG,VIOLATED", "JEPSEN_EDN,INCONCLUSIVE"})
  void eachFormatHasItsOwnMeaningOfNilAndOfFailure(Format format, Kind expected)
      throws IOException {
    String nilRead = sequential(format, "ok|write|1|1", "ok|read|nil|nil");
    assertThat(read(nilRead).format()).isEqualTo(format);
    assertThat(verdict("cas-register", nilRead)).isEqualTo(expected);
    assertThat(
            verdict(
                "cas-register",
                sequential(format, "ok|write|1|1", "fail|cas|[1 2]|[1 2]", "ok|read|nil|1")))
        .isEqualTo(format == Format.PORCUPINE_LOG ? Kind.VIOLATED : Kind.PASSED);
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
  void aReadOfNilPassesOnlyWhereTheRegisterCanBeEmpty() throws IOException {
    assertThat(verdict("register", edn("ok|read|nil|nil", "ok|write|1|1"))).isEqualTo(Kind.PASSED);
    HistoryFile lost = read(edn("ok|write|1|1", "ok|read|nil|nil", "ok|read|nil|1"));
    assertThat(check("register", lost).reason()).contains("--nil-reads", "read -> null");
    assertThat(check("register", lost.withNilReads(false)).kind()).isEqualTo(Kind.VIOLATED);
    assertThat(check("register", lost.withNilReads(true)).kind()).isEqualTo(Kind.PASSED);
    assertThat(verdict("register", edn("ok|write|1|1", "ok|read|nil|nil", "ok|read|nil|2")))
        .isEqualTo(Kind.VIOLATED);
    assertThat(verdict("set", edn("ok|add|1|1", "ok|read|nil|nil"))).isEqualTo(Kind.VIOLATED);
    assertThat(verdict("set", edn("ok|read|nil|nil", "ok|add|1|1"))).isEqualTo(Kind.PASSED);
    String write = "ok|txn|[[:write :x 1]]|[[:write :x 1]]";
    assertThat(verdict("multi-register", edn(write, "ok|txn|[[:read :x nil]]|[[:read :x nil]]")))
        .isEqualTo(Kind.INCONCLUSIVE);
  }

  @ParameterizedTest
  @CsvSource({
    ":a,\"a\"",
    "1,1.0",
    "a,:a",
    "\\a,\"a\"",
    "[:a],[\"a\"]",
    "1/2,0.5",
    "#:n{:a 1},{:a 1}"
  })
  void valuesThatClojureTellsApartAreDifferent(String one, String other) throws IOException {
    String write = "ok|write|" + one + "|" + one;
    assertThat(verdict("register", edn(write, "ok|read|nil|" + one))).isEqualTo(Kind.PASSED);
    assertThat(verdict("register", edn(write, "ok|read|nil|" + other))).isEqualTo(Kind.VIOLATED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1/2",
        "##Inf",
        "##NaN",
        "#\"a\\d\\\"+\"",
        "#'a.b/c",
        ":10.0.0.1",
        "{:n1 1, \"n1\" 2}",
        "{:two words 1}",
        "[a.B$$Lambda/0x7f run nil -1]",
        "#<Socket <a> b>",
        "[\\] \\newline 1N 1.5M \"\\u00e9\"]"
      })
  void whateverClojurePrintsIsRead(String value) throws IOException {
    String others =
        "{:process :nemesis :type :info :value %s} {:process :checker :type :info :f :note :value %s}"
            .formatted(value, value);
    assertThat(
            verdict("register", others + edn("ok|write|1|1 :exception " + value, "ok|read|nil|1")))
        .isEqualTo(Kind.PASSED);
  }

  @Test
  void aNamedProcessCountsIfItDoesAClientsWork() throws IOException {
    String checked = edn("ok|write|1|1", "ok|read|nil|1");
    assertThat(verdict("register", checked + edn("ok|note|1|1").replace("ss 1", "ss :last")))
        .isEqualTo(Kind.PASSED);
    assertThat(verdict("register", checked + edn("ok|read|nil|2").replace("ss 1", "ss :last")))
        .isEqualTo(Kind.VIOLATED);
  }

  @Test
  void theCompletionOfAWriteSaysWhatWasWritten() throws IOException {
    assertThat(verdict("register", edn("ok|write|1|5", "ok|read|nil|5"))).isEqualTo(Kind.PASSED);
    assertThat(verdict("register", edn("ok|write|1|5", "ok|read|nil|1"))).isEqualTo(Kind.VIOLATED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "2026-01-01 00:00:00,000{GMT}\tINFO\t[jepsen worker 0] jepsen.print: ",
        "INFO [2026-01-01 00:00:00,000] jepsen worker 0 - jepsen.util "
      })
  void jepsensTextFilesAreRead(String prefix) throws IOException {
    String setUp = "INFO [main] jepsen.core: Running test:\n{:name \"x\"\n :nodes []}\n";
    String log =
        (prefix.isEmpty() ? "" : setUp)
            + """
            >:nemesis\t:info\t:start\t"cut"
            >0\t:invoke\t:write\t1
            >0\t:ok\t:write\t1
            >0\t:invoke\t:cas\t[1 2]
            >0\t:fail\t:cas\t[1 2]\tno leader
            \tat a.B.c(B.java:1)
            >0\t:invoke\t:read\tnil
            >0\t:ok\t:read\t
            """
                .stripTrailing()
                .replace(">", prefix);
    assertThat(read(log + "\t1").format()).isEqualTo(Format.JEPSEN_LOG);
    assertThat(verdict("cas-register", log + "\t1")).isEqualTo(Kind.PASSED);
    assertThat(verdict("cas-register", log + "\t2")).isEqualTo(Kind.VIOLATED);
    assertThatThrownBy(() -> read(log)).hasMessageContaining("cut-off");
  }

  @Test
  void independentKeysAreNoticedWithoutAReadThatShowsThem() throws IOException {
    String first = "ok|acquire|[1 nil]|[1 nil]";
    assertThat(verdict("mutex", edn(first, first.replace('1', '2')))).isEqualTo(Kind.PASSED);
    assertThat(verdict("mutex", edn(first, first))).isEqualTo(Kind.VIOLATED);
    String write = "ok|write|[[:a 0] 1]|[[:a 0] 1]";
    String cas = "ok|cas|[[:a 0] [1 2]]|[[:a 0] [1 2]]";
    assertThat(verdict("cas-register", edn(write, cas, "fail|read|nil|nil")))
        .isEqualTo(Kind.PASSED);
    assertThat(verdict("cas-register", edn(write, cas, cas))).isEqualTo(Kind.VIOLATED);

    HistoryFile unclear =
        read(edn("ok|write|[1 1]|[1 1]", "ok|write|[2 1]|[2 1]", "ok|read|nil|[1 1]"));
    assertThat(check("register", unclear).reason()).contains("--independent");
    assertThatThrownBy(() -> read(edn("ok|write|1|1", "ok|read|[1 nil]|[1 1]")))
        .hasMessageContaining("not [key value]");
  }

  /** A write of 1, then a read of 1 and a write of 2 with these four values of a field. */
  private static String stamped(String field, int... values) {
    return edn(
        "ok|write|1 :%s 0|1 :%s 1".formatted(field, field),
        "ok|read|nil :%s %d|1 :%s %d".formatted(field, values[0], field, values[1]),
        "ok|write|2 :%s %d|2 :%s %d".formatted(field, values[2], field, values[3]));
  }

  @Test
  void linesOutOfOrderDoNotPass() throws IOException {
    for (String field : List.of("index", "time")) {
      assertThat(verdict("register", stamped(field, 2, 3, 4, 5))).isEqualTo(Kind.PASSED);
      assertThatThrownBy(() -> read(stamped(field, 4, 5, 2, 3)))
          .hasMessageContaining("out of order");
    }
    assertThat(verdict("register", stamped("time", 2, 4, 3, 5))).isEqualTo(Kind.PASSED);
    String invocationsFirst =
        """
        {"process":"a","type":"invoke","function":"write","value":1,"time":1}
        {"process":"b","type":"invoke","function":"read","time":%d}
        {"process":"a","type":"done","time":3}
        {"process":"b","type":"done","time":5}
        """;
    assertThat(verdict("register", HEADER + invocationsFirst.formatted(0))).isEqualTo(Kind.PASSED);
    assertThat(verdict("register", HEADER + invocationsFirst.formatted(4)))
        .isEqualTo(Kind.INCONCLUSIVE);
  }

  @Test
  void withoutInvocationsOnlyEachProcesssOrderIsKnown() throws IOException {
    String ends =
        "{:process 1 :type :ok :f :write :value 1} {:process 1 :type :ok :f :write :value 2}"
            + "{:process %d :type :ok :f :read :value 1}";
    assertThat(verdict("register", ends.formatted(1))).isEqualTo(Kind.VIOLATED);
    assertThat(verdict("register", ends.formatted(2))).isEqualTo(Kind.INCONCLUSIVE);
  }

  @Test
  void aResultInAnotherFieldIsRefused() throws IOException {
    String read = "{:process 1 :type :invoke :f :read}\n{:process 1 :type :ok :f :read %s}";
    assertRefused(read.formatted(":found 9"), 2, "'found'");
    assertRefused(read.formatted(":value nil :result 9"), 2, "'result'");
    assertRefused(edn("ok|cas|[nil 1]|[nil 1] :result false"), 2, "'result'");
    assertThat(verdict("register", read.formatted(":value nil :latency 9"))).isEqualTo(Kind.PASSED);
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
    assertRefused(invoke.replace("write", "add") + "{:process 1 :type :ok :value 2}", 2, "value");
    assertRefused(invoke + "{:process 2 :type :invoke :value {1 2 1 3}}", 2, "key twice");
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
