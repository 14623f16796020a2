package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.check.history.Model;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  private static final String WRITE =
      "{:process 1 :type :invoke :f :write :value 1} {:process 1 :type :ok :f :write :value 1}\n";
  private static final String READ =
      "{:process 1 :type :invoke :f :read} {:process 1 :type :ok :f :read :value %d}\n";

  @TempDir Path folder;

  private record Run(int status, String out, String err) {}

  private static Run orrery(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), arguments);
    return new Run(status, out.toString(), err.toString());
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  @Test
  void eachHistoryGetsAResultAndTheGravestSetsTheStatus() throws IOException {
    String good = file("good", WRITE + READ.formatted(1));
    String bad = file("bad", WRITE + READ.formatted(2));
    String empty = file("empty", "");
    String cut = file("cut", WRITE + "{:process");
    assertThat(orrery("check", "history", good, "--model", "register").status()).isZero();
    assertThat(orrery("check", "history", good, empty, "--model", "register").status())
        .isEqualTo(3);
    assertThat(orrery("check", "history", empty, bad, "--model", "register").status()).isEqualTo(1);

    Run all = orrery("check", "history", good, cut, bad, empty, "--model", "register", "--json");
    assertThat(all.status()).isEqualTo(2);
    assertThat(all.err()).startsWith("orrery: " + cut + ":2: ").hasLineCount(1);
    List<JsonNode> results =
        new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(all.out()).readAll();
    assertThat(results)
        .extracting(result -> result.get("verdict").asText())
        .containsExactly("passed", "violated", "inconclusive");
    assertThat(results)
        .extracting(result -> result.get("file").asText())
        .containsExactly(good, bad, empty);
  }

  static final class AlwaysSeven implements Supplier<Model> {
    @Override
    public Model get() {
      return Model.of("seven", 7, (state, call) -> Model.Step.to(state).returning(state));
    }
  }

  @Test
  void theModelAndItsStartCanBeChosen() throws IOException {
    String seven = file("seven", READ.formatted(7));
    assertThat(orrery("check", "history", seven, "--model", "register").status()).isEqualTo(1);
    assertThat(orrery("check", "history", seven, "--model", "register", "--initial", "7").status())
        .isZero();
    assertThat(orrery("check", "history", seven, "--model", AlwaysSeven.class.getName()).status())
        .isZero();
    assertThat(orrery("check", "history", seven, "--model", "regster").err())
        .contains("did you mean register");
    assertThat(orrery("check", "history", seven, "--model", "mutex").err())
        .contains(seven, "no function 'read'");
  }

  @Test
  void anOptionThatWouldDoNothingIsRefused() throws IOException {
    String own = file("own", "{\"format\":\"orrery-history\",\"version\":1}");
    String here = folder.toString();
    for (String option : List.of("--independent", "--nil-reads=empty", "--classpath=" + here)) {
      Run run = orrery("check", "history", own, "--model", "register", option);
      assertThat(run.status()).isEqualTo(2);
      assertThat(run.err()).contains(option.split("=", 2)[0]);
    }
    assertThat(orrery("check", "trace", own, "--spec", "raft", "--classpath", here).err())
        .contains("leave out --classpath");
    assertThat(orrery("check", "cut", here, "--show-order", "s").err()).contains("--json");
  }

  @Test
  void transactionsAreCheckedAtALevelAndReported() throws IOException {
    String transaction =
        """
        {"process":%d,"type":"invoke","f":"txn","value":[["r",%d,null],["append",%d,1]]}
        {"process":%1$d,"type":"ok","f":"txn","value":[["r",%2$d,[]],["append",%3$d,1]]}
        """;
    String skew =
        file("skew.json", transaction.formatted(0, 1, 2) + transaction.formatted(1, 2, 1));
    Map.of("snapshot-isolation", "[]", "serializable", "[\"G2-item\"]")
        .forEach(
            (level, anomalies) ->
                assertThat(checkHistory(skew, "list-append", "--isolation", level, "--json").out())
                    .contains("\"anomalies\":" + anomalies, "\"isolation\":\"" + level));
    assertThat(checkHistory(skew, "list-append").out())
        .startsWith("VIOLATED")
        .contains("not strict-serializable");
    assertThat(checkHistory(skew, "list-append", "--isolation", "serialisable").err())
        .contains("did you mean serializable");

    assertThat(
            orrery("report", skew, "--model", "list-append", "--isolation", "serializable")
                .status())
        .isZero();
    assertThat(folder.resolve("skew.html")).isNotEmptyFile();
  }

  @Test
  void eachModelTakesOnlyItsOwnOptions() throws IOException {
    String bank = file("bank", READ.replace("%d", "{0 -1, 1 11}"));
    assertThat(checkHistory(bank, "bank", "--total", "10", "--negative-balances").status())
        .isZero();
    assertThat(checkHistory(bank, "bank", "--total", "10").out()).contains("negative-balance");
    for (String wrong :
        List.of(
            "register --isolation=serializable",
            "register --total=1",
            "mutex --nil-reads=empty",
            "bank --initial=1",
            "log --budget=5",
            "rw-register --negative-balances",
            "list-append --budget=5")) {
      String[] words = wrong.split(" ", -1);
      assertThat(checkHistory(bank, words[0], words[1]).err()).as(wrong).contains("leave");
    }
  }

  private Run checkHistory(String file, String model, String... options) {
    Stream<String> command =
        Stream.of(
            "check", "history", file, "--model", model, "--out", folder.resolve("out").toString());
    return orrery(Stream.concat(command, Stream.of(options)).toArray(String[]::new));
  }

  @Test
  void aTraceIsValidatedAndExported() throws IOException {
    String trace = folder.resolve("raft-figure-8.jsonl").toString();
    orrery("scenario", "raft-figure-8", "--out", folder.toString());
    assertThat(orrery("check", "trace", trace, "--spec", "raft").out()).startsWith("PASSED");
    assertThat(orrery("export", trace, "--as", "tlc").out()).startsWith("{\"event\":\"Started\"");
    assertThat(orrery("export", trace, "--as", "tlc-steps").out())
        .startsWith("{\"event\":\"Start\"");
    assertThat(orrery("export", trace, "--as", "shiviz").out()).startsWith("(?<event>");
    assertThat(orrery("export", trace, "--as", "history").status()).isEqualTo(2);

    orrery("scenario", "raft-figure-8", "--set", "bug=old-term-commit", "--out", folder.toString());
    Run rejected = orrery("check", "trace", trace, "--spec", "raft");
    assertThat(rejected.status()).isEqualTo(1);
    assertThat(rejected.out()).contains("does not allow Commit");
  }

  @Test
  void eventLogsAreMergedIntoOneResult() throws IOException {
    String started =
        "{'node':'%s','type':'Started','value':{'term':0,'commit':0,'log':[],'founders':['a','b']}}\n";
    String a =
        started.formatted("a")
            + "{'node':'a','type':'BecameCandidate','value':{'term':1}}"
            + " {'node':'a','type':'BecameLeader','value':{'term':1,'voters':['a','b']}}";
    String b =
        started.formatted("b")
            + "{'node':'b','type':'BecameFollower','value':{'term':1}}"
            + " {'node':'b','type':'Voted','value':{'term':1,'candidate':'a'}}";
    String[] logs = {file("a", a.replace('\'', '"')), file("b", b.replace('\'', '"'))};
    assertThat(orrery("check", "trace", logs[0], logs[1], "--spec", "raft").out())
        .startsWith("PASSED")
        .hasLineCount(1);
    assertThat(orrery("check", "trace", logs[0], "--spec", "raft").status()).isEqualTo(1);
    assertThat(orrery("check", "trace", file("none", ""), "--spec", "raft").status()).isEqualTo(3);
    assertThat(orrery("check", "trace", logs[0], "missing", "--spec", "raft").status())
        .isEqualTo(2);
  }
}
