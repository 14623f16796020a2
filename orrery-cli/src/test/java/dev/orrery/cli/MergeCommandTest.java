package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergeCommandTest {
  private static final String CAMPAIGN = "simulate lease --seed 1 --runs 2000 --workers 1 --json";

  @TempDir Path folder;

  /** The status and the results, without what may differ. */
  private static String orrery(String command, Path... places) {
    String[] arguments =
        Stream.concat(Stream.of(command.split(" ", -1)), Stream.of(places).map(Path::toString))
            .toArray(String[]::new);
    StringWriter out = new StringWriter();
    int status = Main.run(new PrintWriter(out), new PrintWriter(new StringWriter()), arguments);
    return status + " " + out.toString().replaceAll("\"seconds\":[0-9.]+", "");
  }

  @Test
  void mergedShardsPrintWhatOneProcessPrints() {
    Path out = folder.resolve("out");
    Path one = folder.resolve("one");
    Path two = folder.resolve("two");
    orrery(CAMPAIGN + " --shard 1/2 --out", one);
    orrery(CAMPAIGN + " --shard 2/2 --out", two);
    assertThat(orrery("merge --json --out", out, two, one))
        .startsWith("1 {\"verdict\":\"violated\"")
        .isEqualTo(orrery(CAMPAIGN + " --out", out));
    assertThat(orrery("merge", one)).isEqualTo("2 ");
  }
}
