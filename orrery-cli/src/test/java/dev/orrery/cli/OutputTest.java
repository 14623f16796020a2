package dev.orrery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.Node;
import dev.orrery.World;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every command does with its files and its standard output. */
class OutputTest {
  @TempDir Path folder;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  record Nothing() {}

  /** Prints as it starts, and fails. If told to, it puts a file in the place of a folder. */
  static void chatty(World world) {
    String blocked = world.parameter("block", "", "the folder");
    Node<Nothing> silent = (context, from, nothing) -> {};
    var node = world.node("a", () -> silent);
    var script = world.script();
    script.startAll();
    script.call(
        node,
        "print",
        (state, context) -> {
          System.out.println("hello from a node");
          block(blocked);
          context.always("it works", false);
        });
  }

  private static void block(String folder) {
    try {
      if (!folder.isEmpty()) {
        Files.writeString(Path.of(folder), "");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String[] words(String line) {
    return Stream.of(line.split(" "))
        .map(word -> word.replace("@", folder + "/").replace("#", getClass().getName() + "#"))
        .toArray(String[]::new);
  }

  private int orrery(String line) {
    out.getBuffer().setLength(0);
    return Main.run(new PrintWriter(out), new PrintWriter(err), words(line));
  }

  private JsonNode json(String line) throws IOException {
    orrery(line + " --json");
    return new ObjectMapper().readTree(out.toString());
  }

  private ProcessBuilder process(String line) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(words(line)));
    return new ProcessBuilder(command).redirectError(folder.resolve("stderr").toFile());
  }

  @Test
  void anotherFailureOrAPassReplacesNoEvidence() throws IOException {
    String conform = "conform record-store --out @o --set flaw=";
    JsonNode first = json(conform + "oldest-first");
    String trace = Files.readString(folder.resolve("o/record-store.jsonl"));
    String page = Files.readString(folder.resolve("o/record-store.html"));
    assertThat(json(conform + "any-version").path("report").asText()).endsWith("store-2.html");
    for (int again = 0; again < 2; again++) {
      assertThat(json(conform + "none").path("trace").asText()).endsWith("store-3.jsonl");
    }
    assertThat(folder.resolve("o/record-store.jsonl")).content(UTF_8).isEqualTo(trace);
    assertThat(folder.resolve("o/record-store.html")).content(UTF_8).isEqualTo(page);
    assertThat(json(conform + "oldest-first").path("report")).isEqualTo(first.path("report"));
  }

  @Test
  void aPassingCampaignKeepsTheFailuresPageAndReplacesItsOwn() throws IOException {
    String simulate = "simulate lease --seed 1 --out @o";
    assertThat(json(simulate).path("report").asText()).endsWith("lease-00000001.html");
    for (int runs = 2; runs <= 3; runs++) {
      assertThat(json(simulate + " --set clock=monotonic --runs " + runs).path("report").asText())
          .endsWith("lease-00000001-2.html");
    }
  }

  @Test
  void theEventLogsOfAFailureOutlastALaterRun() throws IOException {
    String simulate = "simulate snapshot --set nodes=3 --seed 1 --workers 1 --out @o";
    String hash = json(simulate + " --set sequencer=false").path("hash").asText();
    orrery(simulate + " --runs 1");
    assertThat(orrery("check cut @o/logs-" + hash + " --out @checked")).isEqualTo(1);
  }

  @Test
  void theSavedResultOfAViolationOutlastsAPass() throws IOException {
    Files.writeString(
        folder.resolve("h.edn"),
        """
        {:process 0 :type :invoke :f :read :value nil}
        {:process 0 :type :ok :f :read :value 5}
        """);
    for (int initial : List.of(4, 5, 4, 5)) {
      orrery("check history @h.edn --model register --out @o --initial " + initial);
    }
    assertThat(folder.resolve("o").toFile().list((in, name) -> name.endsWith(".result.json")))
        .hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "simulate lease",
        "explore lease",
        "scenario #chatty",
        "evaluate workflow",
        "conform record-store",
        "check history @none --model register",
        "report @none",
        "demo"
      })
  void aFolderThatCannotBeWrittenIsRefusedBeforeTheWork(String command) throws IOException {
    Files.writeString(folder.resolve("file"), "");
    assertThat(orrery(command + " --out @file/below")).isEqualTo(2);
    assertThat(err.toString()).contains("no file can be saved there");
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void aTraceThatCannotBeSavedInItsFolderIsSavedElsewhere() throws IOException {
    JsonNode result = json("scenario #chatty --set block=@o --out @o");
    assertThat(result.path("verdict").asText()).isEqualTo("violated");
    assertThat(err.toString()).contains("the trace cannot be saved there");
    Path trace = Path.of(result.path("trace").asText());
    assertThat(orrery("replay " + trace.toString() + " --out @again")).isEqualTo(1);
    Files.delete(trace);
    Files.delete(Path.of(result.path("report").asText()));
    Files.delete(trace.getParent());
  }

  @ParameterizedTest
  @ValueSource(strings = {"simulate lease", "evaluate workflow", "conform record-store"})
  void aKeyThatIsSetTwiceIsRefused(String command) {
    assertThat(orrery(command + " --set k=1 --set k=2")).isEqualTo(2);
    assertThat(err.toString()).contains("'k' is set twice");
  }

  @Test
  void whatANodePrintsStaysOutOfTheJson() throws Exception {
    Process process = process("scenario #chatty --json --out @o").start();
    assertThat(process.inputReader(UTF_8).lines()).singleElement().asString().startsWith("{");
    assertThat(process.waitFor()).isEqualTo(1);
    assertThat(folder.resolve("stderr")).content(UTF_8).contains("hello from a node");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void outputThatCannotBeWrittenIsNoSuccess() throws Exception {
    orrery("conform record-store --out @o");
    ProcessBuilder export = process("export @o/record-store.jsonl --as shiviz");
    assertThat(export.redirectOutput(new File("/dev/full")).start().waitFor()).isEqualTo(2);
    assertThat(folder.resolve("stderr")).content(UTF_8).contains("cannot be written");
  }
}
