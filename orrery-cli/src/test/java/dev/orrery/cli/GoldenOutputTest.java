package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds the text and the JSON of each driver to a stored copy, so that a change to either is seen
 * as a diff. {@code -Dorrery.update} writes the copies.
 */
class GoldenOutputTest {
  private static final Path GOLDEN = Path.of("src/test/golden");

  @TempDir Path out;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          simulate-violated     | simulate lease --seed 1
          simulate-passed       | simulate lease --seed 1 --set clock=monotonic --runs 300
          simulate-inconclusive | simulate lease --seed 1 --set clock=monotonic --runs 1
          simulate-all-faults   | simulate raft --seed 1 --runs 3 --shard 1/2
          simulate-one-run      | simulate wal --seed 1 --run 2
          keep-going            | simulate lease --seed 1 --runs 200 --keep-going --workers 1
          crash-sweep-violated  | simulate wal --crash-sweep --seed 1 --set bug=missing-sync
          crash-sweep-passed    | simulate wal --crash-sweep --seed 1 --no-second-crash
          clock-sweep-violated  | simulate lease --clock-sweep --seed 1
          explore-passed        | explore two-phase-commit --set n=3
          explore-violated      | explore lease
          walks                 | explore two-phase-commit --walks 20 --seed 1 --safety-only --workers 3
          scenario-passed       | scenario raft-figure-8
          scenario-violated     | scenario raft-late-vote-request --set bug=double-vote
          replay-violated       | replay src/test/golden/lease.jsonl
          replay-blocked        | replay src/test/golden/lease.jsonl --set clock=monotonic
          replay-lenient        | replay src/test/golden/lease.jsonl --set clock=monotonic --lenient
          conform               | conform record-store
          evaluate              | evaluate workflow --set bug=rerun-step
          """)
  void printsWhatItDid(String name, String command) throws IOException {
    String actual = run(command, "text") + "\n" + run(command + " --json", "json");
    Path golden = GOLDEN.resolve(name + ".txt");
    if (System.getProperty("orrery.update") != null) {
      Files.writeString(golden, actual);
    }
    assertThat(actual).isEqualTo(Files.readString(golden));
  }

  /** The output and the status, without what differs from one machine or build to the next. */
  private String run(String command, String folder) {
    StringWriter printed = new StringWriter();
    Path place = out.resolve(folder);
    String[] words =
        Stream.concat(Stream.of(command.split(" ")), Stream.of("--out", place.toString()))
            .toArray(String[]::new);
    int status = Main.run(new PrintWriter(printed), new PrintWriter(new StringWriter()), words);
    return printed
            .toString()
            .replace(place.toString(), "OUT")
            .replaceAll("(\"seconds\":)[0-9.E-]+", "$10")
            .replaceAll("\\.java:\\d+", ".java")
            .replaceAll("\\b[0-9a-f]{64}\\b", "SHA256")
        + "exit status "
        + status
        + "\n";
  }
}
