package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tampers with the logs of a simulated run, and expects {@code check cut} to notice. */
class CheckCutCommandTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String SENT = "\"ChannelSent\",\"value\":{\"to\":\"bank-3\"";
  private static final String RECEIVED = "\"ChannelReceived\",\"value\":{\"from\":\"bank-2\"";

  @TempDir static Path original;
  @TempDir Path folder;

  private record Run(int status, String text) {}

  private static Run orrery(String... arguments) {
    StringWriter text = new StringWriter();
    int status = Main.run(new PrintWriter(text), new PrintWriter(text), arguments);
    return new Run(status, text.toString());
  }

  /** Simulates until a run has something for each tampering to work on. */
  @BeforeAll
  static void simulate() throws IOException {
    for (int seed = 1; seed == 1 || !isRichEnough(); seed++) {
      assertThat(seed).isLessThan(200);
      Stream<String> settings =
          Stream.of(
                  "nodes=3",
                  "reach=2",
                  "transfers=20",
                  "opening=6",
                  "window=8",
                  "amounts=9",
                  "audits=3",
                  "faults=0")
              .map(pair -> "--set=" + pair);
      Stream<String> command =
          Stream.of(
              "simulate",
              "snapshot",
              "--runs",
              "1",
              "--seed",
              "" + seed,
              "--out",
              original.toString());
      Run run = orrery(Stream.concat(command, settings).toArray(String[]::new));
      assertThat(run.status).as(run.text).isZero();
    }
  }

  private static boolean isRichEnough() throws IOException {
    List<JsonNode> events =
        JSON.readerFor(JsonNode.class)
            .<JsonNode>readValues(original.resolve("bank-1.events.jsonl").toFile())
            .readAll();
    return events.stream().anyMatch(event -> recordsTwoAmounts(event.path("value")))
        && Stream.of(SENT, RECEIVED)
            .allMatch(
                kind ->
                    events.stream().filter(event -> event.toString().contains(kind)).count() > 1);
  }

  private static boolean recordsTwoAmounts(JsonNode value) {
    return value.path("messages").size() > 1
        && !value.at("/messages/0").equals(value.at("/messages/1"));
  }

  @BeforeEach
  void copyLogs() throws IOException {
    for (int bank = 1; bank <= 3; bank++) {
      Files.copy(original.resolve(log(bank).getFileName()), log(bank));
    }
  }

  private Run check(String... options) {
    return orrery(
        Stream.concat(Stream.of("check", "cut", folder.toString()), Stream.of(options))
            .toArray(String[]::new));
  }

  private void assertVerdict(int status, String... words) {
    Run run = check();
    assertThat(run.status).as(run.text).isEqualTo(status);
    assertThat(run.text).contains(words).doesNotContain("\tat ");
  }

  private Path log(int bank) {
    return folder.resolve("bank-" + bank + ".events.jsonl");
  }

  @Test
  void theLogsOfASimulatedRunPassHoweverTheirLinesEnd() throws IOException {
    assertVerdict(0, "PASSED", "whole snapshot", "of 3 nodes");
    Files.writeString(
        log(1), "\uFEFF" + Files.readString(log(1)).strip().replace("\n", "\r\n\r\n"));
    assertVerdict(0, "PASSED");
    JsonNode result = JSON.readTree(check("--json", "--show-order", "bank-1.1.1").text);
    assertThat(result.path("events").asInt()).isPositive();
    assertThat(result.path("detail").path("order").path("before")).isNotEmpty();
  }

  @Test
  void aRecordedMessageThatIsRemovedAddedRepeatedOrSwappedIsAMismatch() throws IOException {
    List<Consumer<ArrayNode>> tamperings =
        List.of(
            messages -> messages.remove(0),
            messages -> messages.addObject().put("amount", 1),
            messages -> messages.insert(0, messages.get(0)),
            messages -> messages.insert(0, messages.remove(1)));
    for (Consumer<ArrayNode> tampering : tamperings) {
      int tried =
          tamperWithEach(
              "ChannelRecorded",
              CheckCutCommandTest::recordsTwoAmounts,
              value -> tampering.accept(value.withArray("messages")),
              "channel bank-",
              "channel-log mismatch",
              "expected  [",
              "found     [");
      assertThat(tried).isPositive();
    }
  }

  @Test
  void aChangedStateIsFound() throws IOException {
    Consumer<ObjectNode> enrich =
        value -> value.withObject("/state").put("balance", value.at("/state/balance").asInt() + 1);
    for (String type : List.of("CutTaken", "SnapshotsBegan")) {
      assertThat(tamperWithEach(type, value -> true, enrich, "not the replay of its events"))
          .isPositive();
    }
    Consumer<ObjectNode> enrichPart = value -> enrich.accept(value.withObject("/parts/bank-2"));
    assertThat(
            tamperWithEach(
                "SnapshotCompleted", value -> true, enrichPart, "differs from what was recorded"))
        .isPositive();
  }

  /** Changes one event at a time, expecting a violation each time. Says how many there were. */
  private int tamperWithEach(
      String type, Predicate<JsonNode> which, Consumer<ObjectNode> change, String... words)
      throws IOException {
    int tried = 0;
    for (int bank = 1; bank <= 3; bank++) {
      List<String> lines = Files.readAllLines(log(bank));
      for (int i = 0; i < lines.size(); i++) {
        JsonNode event = JSON.readTree(lines.get(i));
        if (event.path("type").asText().equals(type) && which.test(event.path("value"))) {
          change.accept((ObjectNode) event.path("value"));
          List<String> changed = new ArrayList<>(lines);
          changed.set(i, event.toString());
          Files.write(log(bank), changed);
          assertVerdict(1, words);
          tried++;
        }
      }
      Files.write(log(bank), lines);
    }
    return tried;
  }

  @Test
  void anyEventThatIsRemovedOrRepeatedIsFound() throws IOException {
    List<String> lines = Files.readAllLines(log(1));
    for (int i = 1; i < lines.size() - 1; i++) {
      List<String> changed = new ArrayList<>(lines);
      changed.remove(i);
      Files.write(log(1), changed);
      assertVerdict(1, "VIOLATED");
      changed.addAll(i, List.of(lines.get(i), lines.get(i)));
      Files.write(log(1), changed);
      assertVerdict(1, "VIOLATED");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {SENT, RECEIVED})
  void twoMessagesOfAChannelThatChangePlacesAreFound(String kind) throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(log(1)));
    int[] places =
        IntStream.range(0, lines.size()).filter(i -> lines.get(i).contains(kind)).toArray();
    Collections.swap(lines, places[0], places[1]);
    Files.write(log(1), lines);
    assertVerdict(1, "channel bank-", "expected", "found");
  }

  @Test
  void aLogThatIsMissingOrCutOffIsFound() throws IOException {
    String text = Files.readString(log(3));
    int lastLine = text.stripTrailing().lastIndexOf('\n') + 1;
    for (int length :
        new int[] {0, 20, text.indexOf('\n') + 1, text.length() / 2, lastLine, text.length() - 2}) {
      Files.writeString(log(3), text.substring(0, length));
      assertVerdict(1, "bank-3", "cut off");
    }
    assertThat(check("--killed").status).isZero();
    Files.writeString(log(3), text.substring(0, text.length() / 2));
    assertThat(check("--killed").status).isEqualTo(1);
    Files.delete(log(3));
    assertVerdict(1, "bank-3: its log is missing");
  }

  @Test
  void anUnknownTransitionFunctionIsInconclusive() throws IOException {
    Files.writeString(
        log(1), Files.readString(log(1)).replace("dev.orrery.examples", "com.example"));
    assertVerdict(3, "com.example.snapshot.Ledger is not on the class path");
  }

  @Test
  void badInputNamesItsPlace() throws IOException {
    String text = Files.readString(log(1));
    Files.writeString(log(1), text.replaceFirst("\"life\":1", "\"life\":\"one\""));
    assertVerdict(2, "bank-1.events.jsonl:2: SnapshotsBegan.life must be a whole number");
    Files.writeString(log(1), text.replaceFirst("\n", "\nnonsense\n"));
    assertVerdict(2, "bank-1.events.jsonl:2: ");
    Files.writeString(log(1), text.replaceFirst("\"version\":1", "\"version\":2"));
    assertVerdict(2, "version 2");
    assertThat(orrery("check", "cut", folder.resolve("none").toString()).text)
        .contains("none: no such directory");
    assertThat(
            orrery("check", "cut", Files.createDirectory(folder.resolve("empty")).toString())
                .status)
        .isEqualTo(2);
  }
}
