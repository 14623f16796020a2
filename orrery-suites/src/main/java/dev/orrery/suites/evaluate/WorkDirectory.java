package dev.orrery.suites.evaluate;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Seeds;
import dev.orrery.internal.util.input.OutputFiles;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Text;
import dev.orrery.suites.internal.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The directory through which the evaluator and a real workflow communicate. */
final class WorkDirectory implements AutoCloseable {
  private static final int VERSION = 1;

  final Path root;

  private final StepGraph graph;
  private final Path requests;
  private final Map<String, String> namesByKey = new HashMap<>();

  WorkDirectory(StepGraph graph) throws IOException {
    this.graph = graph;
    root = Files.createTempDirectory("orrery-evaluate");
    requests = root.resolve("requests");
    graph.steps.forEach(step -> namesByKey.put(step.key(), step.name()));
  }

  /** Lays out the files. The job does not give away the outcome that is expected. */
  void prepare(long seed, Map<String, String> parameters) throws IOException {
    for (Path folder :
        List.of(requests, root.resolve(Records.INTENTS), root.resolve(Records.CHECKPOINTS))) {
      Files.createDirectory(folder);
    }
    for (Map.Entry<String, String> file : graph.firstFiles().entrySet()) {
      Files.writeString(root.resolve(file.getKey()), file.getValue());
    }
    WorkflowScenario scenario = graph.scenario;
    WorkflowScenario.Budget budget = scenario.budget();
    ObjectNode job = Json.object().put("version", VERSION).put("seed", Seeds.format(seed));
    job.put("shape", Text.word(scenario.shape())).put("workers", scenario.workers());
    job.put("budgetMillis", budget == null ? null : Long.valueOf(budget.millis()));
    Map<String, String> told = new TreeMap<>(parameters);
    told.remove(Corpus.SCENARIO);
    job.set("parameters", Json.of(told));
    ArrayNode steps = job.putArray("steps");
    for (WorkflowStep step : graph.steps) {
      ObjectNode json =
          steps
              .addObject()
              .put("name", step.name())
              .put("key", step.key())
              .put("effect", step.effect());
      json.set("needs", Json.of(step.needs().stream().map(Keys::of).toList()));
    }
    Files.writeString(root.resolve("job.json"), job + "\n");
    setClock(0);
  }

  /** The workflow never sees half a number. */
  void setClock(long millis) throws IOException {
    OutputFiles.writeString(root.resolve("clock"), millis + "\n");
  }

  /** Up to so many of the requests that wait for an answer, by name. */
  List<Path> requests(int most) throws IOException {
    try (Stream<Path> files = Files.list(requests)) {
      return files.limit(most).sorted().toList();
    }
  }

  /** The name of the step that a request is for, or else the key as it stands. */
  String stepOf(Path request) {
    String key = request.getFileName().toString().split("\\.", 2)[0];
    return namesByKey.getOrDefault(key, key + " (as a key)");
  }

  Records records() {
    return graph.records(
        (file, start) -> startsWith(root.resolve(file), start) ? Records.PRESENT : Records.ABSENT);
  }

  private static boolean startsWith(Path file, byte[] start) {
    // Opening a named pipe would block.
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(start.length), start);
    } catch (IOException goneMeanwhile) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    Folders.delete(root);
  }
}
