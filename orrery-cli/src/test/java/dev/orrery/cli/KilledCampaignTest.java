package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class KilledCampaignTest {
  private static final int BLOCKS = 400;

  @TempDir Path folder;

  private Process start(String out) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Main.class.getName(), "simulate", "lease", "--keep-going", "--json"));
    command.addAll(List.of("--seed", "1", "--workers", "2", "--runs", "" + BLOCKS * 128));
    command.addAll(List.of("--out", folder.resolve(out).toString()));
    return new ProcessBuilder(command)
        .redirectOutput(folder.resolve(out + ".json").toFile())
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  private List<JsonNode> results(String out) throws Exception {
    assertThat(start(out).waitFor()).isEqualTo(1);
    List<JsonNode> results = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve(out + ".json"))) {
      ObjectNode result = (ObjectNode) new ObjectMapper().readTree(line);
      results.add(result.without(List.of("seconds", "trace", "report")));
    }
    return results;
  }

  private List<String> lines(String out) throws IOException {
    try (Stream<Path> files = Files.list(Files.createDirectories(folder.resolve(out)))) {
      Optional<Path> file = files.filter(path -> path.toString().endsWith(".campaign")).findAny();
      return file.isEmpty() ? List.of() : Files.readAllLines(file.get());
    }
  }

  @Test
  void tenKillsAtRandomMomentsChangeNothing() throws Exception {
    Random random = new Random(1);
    for (int kill = 0; kill < 10; kill++) {
      List<String> before = lines("killed");
      int blocks = before.size() + random.nextInt(BLOCKS / 12);
      Process campaign = start("killed");
      do {
        Thread.sleep(random.nextInt(30));
      } while (campaign.isAlive() && lines("killed").size() < blocks);
      List<ProcessHandle> workers = campaign.descendants().toList();
      assertThat(campaign.destroyForcibly().waitFor())
          .as("the status after SIGKILL")
          .isEqualTo(137);
      for (ProcessHandle worker : workers) {
        assertThat(worker.onExit()).succeedsWithin(Duration.ofMinutes(1));
      }
      int whole = Math.max(0, before.size() - 1);
      assertThat(lines("killed").subList(0, whole)).isEqualTo(before.subList(0, whole));
    }
    assertThat(results("killed")).hasSize(2).isEqualTo(results("alone"));
    assertThat(lines("killed")).hasSize(1 + BLOCKS + 1);
  }
}
