package dev.orrery.tracefile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.Call;
import dev.orrery.Fault;
import dev.orrery.Node;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.internal.result.TraceFormat;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceFileTest {
  private final String sample = sample();

  record Ping(int count) {}

  private static String sample() {
    Node<Ping> silent = (context, from, ping) -> context.emit(ping);
    SystemDefinition system =
        world -> {
          var nodes = world.nodes("n", 2, () -> silent);
          world
              .action(
                  "ping",
                  nodes,
                  (node, context) -> {
                    context.invoke(Call.of("write", 1).on("x"), ofSeconds(1));
                    context.broadcast(new Ping(context.random().nextInt(9)));
                  })
              .atMost(2);
          world.allow(
              Fault.partition().atMost(1), Fault.restart().atMost(1), Fault.diskFull().atMost(1));
        };
    Trace trace = Simulation.of(Subject.of("s", system)).seed(3).runs(1).run().trace();
    return TraceFormat.lines(trace).map(line -> line + "\n").collect(Collectors.joining());
  }

  private static Trace read(byte[] content) throws IOException {
    Path file = Files.createTempFile("trace", ".jsonl");
    try {
      return TraceFile.read(Files.write(file, content));
    } finally {
      Files.delete(file);
    }
  }

  private static Trace read(String content) throws IOException {
    return read(content.getBytes(UTF_8));
  }

  @Test
  void aFileAsPeopleSaveItReadsLikeACleanOne() throws IOException {
    Trace clean = read(sample);
    assertThat(read("\uFEFF" + sample.replace("\n", " \r\n\r\n"))).isEqualTo(clean);
    assertThat(read(sample.strip().replace("\":", "\" : "))).isEqualTo(clean);
    assertThat(read(sample.getBytes(StandardCharsets.UTF_16))).isEqualTo(clean);
  }

  @Test
  void onlyAPassOrTheSameFailureIsReplaced(@TempDir Path folder) throws IOException {
    Path own = Files.writeString(folder.resolve("s.jsonl"), "the user's own");
    Trace pass = read(sample);
    Trace.Outcome broken = new Trace.Outcome("p", "why", pass.outcome().hash(), null);
    Trace first = new Trace(pass.header(), pass.entries(), broken);
    Trace resized = read(sample.replaceFirst("\"parameters\":\\{", "$0\"size\":\"2\""));
    Trace other = new Trace(resized.header(), pass.entries(), broken);
    assertThat(TraceFile.save(pass, folder, "s")).hasFileName("s-2.jsonl");
    for (int again = 0; again < 2; again++) {
      assertThat(TraceFile.save(first, folder, "s")).hasFileName("s-2.jsonl");
      assertThat(TraceFile.save(other, folder, "s")).hasFileName("s-3.jsonl");
      assertThat(TraceFile.save(pass, folder, "s")).hasFileName("s-4.jsonl");
    }
    assertThat(own).hasContent("the user's own");
    assertThat(TraceFile.read(folder.resolve("s-2.jsonl"))).isEqualTo(first);
  }

  @Test
  void noFieldOfAStepClashesWithThoseOfItsLine() {
    Set<String> ofLine =
        Set.of(
            "step",
            "time",
            "kind",
            "end",
            "draws",
            "text",
            "sent",
            "changes",
            "events",
            "operations",
            "notes");
    assertThat(
            Stream.of(Step.class.getDeclaredClasses())
                .filter(Class::isRecord)
                .flatMap(type -> Stream.of(type.getRecordComponents())))
        .isNotEmpty()
        .noneMatch(field -> ofLine.contains(field.getName()));
  }

  @Test
  void everyCutIsRefused() {
    for (int length = 0; length < sample.length() - 1; length += 7) {
      String cut = sample.substring(0, length);
      assertThatThrownBy(() -> read(cut))
          .isInstanceOf(BadInputException.class)
          .hasMessageMatching(".*\\.jsonl:\\d+: .*");
    }
  }

  @Test
  void foreignNewerAndGappedFilesAreRefusedWithTheCause() {
    assertThatThrownBy(() -> read("{\"a\":1}\n"))
        .hasMessageContaining(":1: this is not an Orrery trace");
    assertThatThrownBy(() -> read(sample.replace("\"version\":1", "\"version\":2")))
        .hasMessageContaining("not version 2");
    assertThatThrownBy(() -> read(sample.replaceFirst("\\{\"step\":1,.*\n", "")))
        .hasMessageContaining(":3: expected step 1, found step 2");
    assertThatThrownBy(() -> read(sample.replace("\"kind\":\"act\"", "\"kind\":\"akt\"")))
        .hasMessageContaining("did you mean act");
    assertThatThrownBy(() -> read(sample.replace("\"action\":\"ping\"", "\"action\":null")))
        .hasMessageContaining("'action' cannot be null");
    assertThatThrownBy(() -> read(sample + sample)).hasMessageContaining("more after the end");
    assertThatThrownBy(
            () -> read(sample.replace("\"nodes\":[", "\"nodes\":" + "[".repeat(100_000))))
        .isInstanceOf(BadInputException.class);
  }

  @Property(tries = 500, seed = "1")
  void damageIsReadOrRefusedAndNeverCrashes(
      @ForAll @IntRange(max = 100_000) int place, @ForAll byte value) throws IOException {
    byte[] damaged = sample.getBytes(UTF_8);
    damaged[place * 31 % damaged.length] = value;
    try {
      assertThat(read(damaged).entries()).hasSize((int) sample.lines().count() - 2);
    } catch (BadInputException e) {
      assertThat(e).hasMessageContaining(".jsonl");
    }
  }
}
