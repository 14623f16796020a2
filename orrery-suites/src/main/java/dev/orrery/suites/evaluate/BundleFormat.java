package dev.orrery.suites.evaluate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.codec.Codec;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The files of a bundle, which orrery-suites/evaluate.md describes. */
final class BundleFormat {
  static final String NAME = "orrery-bundle";
  static final int VERSION = 1;

  static final String HEADER = "bundle.json";
  static final String CORPUS = "corpus.jsonl";
  static final String RESULTS = "results.jsonl";
  static final String TRACE = "trace.jsonl";
  static final String INTERRUPTED = "interrupted.txt";
  static final String OUTPUT = "output/";

  static final Codec<Header> HEADERS = Codec.of(Header.class);
  static final Codec<WorkflowScenario> SCENARIOS = Codec.of(WorkflowScenario.class);
  static final Codec<ScenarioEvidence.Entry> ENTRIES = Codec.of(ScenarioEvidence.Entry.class);

  /**
   * What was evaluated, and by whom.
   *
   * @param command the real program, if there was one
   */
  record Header(
      String format,
      int version,
      Evaluator evaluator,
      String name,
      Map<String, String> parameters,
      List<String> command,
      List<String> seeds) {}

  private BundleFormat() {}

  static String evidenceFile(ScenarioEvidence evidence) {
    return "evidence/" + evidence.stem() + ".jsonl";
  }

  static <T> byte[] lines(List<T> values, Function<T, String> toJson) {
    return values.stream()
        .map(value -> toJson.apply(value) + "\n")
        .collect(Collectors.joining())
        .getBytes(UTF_8);
  }
}
