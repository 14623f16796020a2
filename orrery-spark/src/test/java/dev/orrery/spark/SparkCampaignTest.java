package dev.orrery.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.run.Catalog;
import dev.orrery.run.Shards;
import dev.orrery.run.Simulation;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkCampaignTest {
  private static final String NODES = Counters.class.getName() + "#nodes";

  private static final String HOSTS = Counters.class.getName() + "#hosts";

  @TempDir Path folder;

  @Test
  void badInputIsRefusedBeforeSparkStarts() {
    StringWriter err = new StringWriter();
    PrintWriter writer = new PrintWriter(err, true);
    assertThat(SparkCampaign.run(writer, writer, NODES)).isEqualTo(2);
    assertThat(SparkCampaign.run(writer, writer, NODES, "--seed", "1", "--runs", "0")).isEqualTo(2);
    assertThat(SparkCampaign.run(writer, writer, NODES, "--seed", "1", "--set", "a=b"))
        .isEqualTo(2);
    assertThat(err.toString()).contains("--seed", "more than 0", "unknown parameter 'a'");
  }

  @Test
  @Tag("long")
  void aClusterThatLosesAWorkerAgreesWithOneProcessAndWithFourShards() throws Exception {
    int runs = 16_000;
    List<JsonNode> alone = alone(NODES, runs);
    assertThat(alone).hasSize(3);
    assertThat(merged(NODES, runs)).isEqualTo(alone);
    try (Cluster cluster = new Cluster(folder.resolve("spark"))) {
      cluster.startMaster();
      Process doomed = cluster.startWorker("doomed");
      cluster.startWorker("lasting");

      Process job = submit(cluster, "nodes", NODES, runs);
      Cluster.await(() -> !job.isAlive() || (isRunningBlocks(doomed) && blocks("nodes") >= 8));
      assertThat(blocks("nodes")).as(cluster.log("nodes")).isBetween(8L, runs / 128L - 1);
      Cluster.kill(doomed);
      assertThat(results(cluster, "nodes", job)).isEqualTo(alone);
      assertThat(cluster.log("nodes")).contains("Lost executor");
    }
  }

  @Test
  @Tag("long")
  void hostsRunOnAClusterToo() throws Exception {
    List<JsonNode> alone = alone(HOSTS, 100);
    assertThat(alone).hasSize(2).isEqualTo(merged(HOSTS, 100));
    try (Cluster cluster = new Cluster(folder.resolve("spark"))) {
      cluster.startMaster();
      cluster.startWorker("one");
      cluster.startWorker("two");
      assertThat(results(cluster, "hosts", submit(cluster, "hosts", HOSTS, 100))).isEqualTo(alone);
    }
  }

  private static boolean isRunningBlocks(Process worker) {
    return worker.children().anyMatch(executor -> executor.children().findAny().isPresent());
  }

  private long blocks(String job) throws IOException {
    if (!Files.isDirectory(folder.resolve(job))) {
      return 0;
    }
    try (Stream<Path> files = Files.list(folder.resolve(job))) {
      Optional<Path> file = files.filter(path -> path.toString().endsWith(".campaign")).findAny();
      return file.isEmpty() ? 0 : Files.readAllLines(file.get()).size() - 1;
    }
  }

  private Process submit(Cluster cluster, String job, String system, int runs) throws IOException {
    String out = folder.resolve(job).toString();
    return cluster.submit(
        job, system, "--seed", "5", "--runs", "" + runs, "--keep-going", "--json", "--out", out);
  }

  private static List<JsonNode> results(Cluster cluster, String name, Process job)
      throws Exception {
    Cluster.await(() -> !job.isAlive());
    assertThat(job.exitValue()).as(cluster.log(name)).isEqualTo(1);
    List<JsonNode> results = new ArrayList<>();
    for (String line : cluster.output(name)) {
      results.add(comparable(line));
    }
    return results;
  }

  private static Simulation simulation(String system, int runs) {
    Subject subject = Subject.of(system, Catalog.find(system));
    return Simulation.of(subject).seed(5).runs(runs).workers(1).keepGoing().inWorkerJvms();
  }

  private static List<JsonNode> alone(String system, int runs) {
    List<Result> results = new ArrayList<>();
    results.add(simulation(system, runs).onFailure(results::add).run());
    return comparable(results);
  }

  private List<JsonNode> merged(String system, int runs) {
    Path shards = folder.resolve("shards-" + runs);
    for (int shard = 1; shard <= 4; shard++) {
      simulation(system, runs).shard(shard, 4).keepIn(shards).run();
    }
    return comparable(Shards.merge(List.of(shards), remark -> {}));
  }

  private static List<JsonNode> comparable(List<Result> results) {
    return results.stream().map(result -> comparable(result.toJson().toString())).toList();
  }

  private static JsonNode comparable(String json) {
    try {
      return ((ObjectNode) new ObjectMapper().readTree(json)).without(List.of("seconds", "trace"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
