package dev.orrery.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.run.Simulation;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrinterTest {
  @TempDir Path folder;

  @Test
  void aFailureIsSavedAtOnceAndItsFinalTraceReplacesNoOtherFile() throws IOException {
    Path taken = Files.writeString(folder.resolve("counters-00000005.jsonl"), "notes");
    StringWriter said = new StringWriter();
    PrintWriter writer = new PrintWriter(said, true);
    Printer printer = new Printer("counters", "00000005", folder, false, writer, writer);
    Result result =
        Simulation.of(Subject.of("counters", Counters::nodes))
            .seed(5)
            .runs(16_000)
            .workers(1)
            .withoutShrinking()
            .onFound(printer::found)
            .run();
    Path early = folder.resolve("counters-00000005-found.jsonl");
    assertThat(TraceFile.read(early).outcome().property()).isEqualTo(result.property());

    printer.save(result);
    Path saved = folder.resolve("counters-00000005-2.jsonl");
    assertThat(TraceFile.in(folder)).containsExactlyInAnyOrder(taken, saved);
    assertThat(taken).hasContent("notes");
    assertThat(said.toString()).contains("orrery replay " + early, "trace  " + saved);
  }
}
