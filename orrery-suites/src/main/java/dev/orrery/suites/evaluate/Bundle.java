package dev.orrery.suites.evaluate;

import dev.orrery.BadInputException;
import dev.orrery.Seeds;
import dev.orrery.codec.DecodingException;
import dev.orrery.internal.util.input.TextInput;
import dev.orrery.internal.util.values.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A bundle that has been read and found sound.
 *
 * @param results derived afresh from the evidence
 */
record Bundle(
    BundleFormat.Header header,
    List<WorkflowScenario> corpus,
    List<ScenarioResult> results,
    Manifest manifest) {
  private static final int MOST_DIFFERENCES = 10;

  /** The directory is a bundle, and is not as the evaluator left it. */
  static final class Damaged extends Exception {
    final String property;

    Damaged(String property, String reason) {
      super(reason, null, false, false);
      this.property = property;
    }
  }

  /**
   * Reads and checks one.
   *
   * @throws BadInputException if the directory is no bundle, or one of another version
   */
  static Bundle read(Path directory) throws Damaged {
    if (!Files.isDirectory(directory)) {
      throw new BadInputException(directory + ": no such directory");
    } else if (!Files.isRegularFile(directory.resolve(Manifest.FILE))) {
      throw new BadInputException(
          directory + ": this is not a bundle, since it has no " + Manifest.FILE);
    }
    try {
      Manifest manifest = Manifest.of(directory);
      List<String> differences = manifest.differencesFrom(Manifest.storedText(directory));
      if (!differences.isEmpty()) {
        throw new Damaged(
            "the files match the manifest",
            differences.stream().limit(MOST_DIFFERENCES).collect(Collectors.joining("\n")));
      }
      return derive(directory, manifest);
    } catch (IOException e) {
      throw new BadInputException(directory + ": cannot be read (" + e + ")", e);
    }
  }

  private static Bundle derive(Path directory, Manifest manifest) throws Damaged {
    BundleFormat.Header header = header(directory.resolve(BundleFormat.HEADER));
    List<WorkflowScenario> corpus =
        lines(directory.resolve(BundleFormat.CORPUS), BundleFormat.SCENARIOS::decode);
    List<ScenarioResult> results = new ArrayList<>();
    boolean interrupted = manifest.digests().containsKey(BundleFormat.INTERRUPTED);
    for (ScenarioEvidence evidence :
        ScenarioEvidence.plan(corpus, header.seeds().stream().map(Seeds::parse).toList())) {
      String file = BundleFormat.evidenceFile(evidence);
      if (!interrupted || manifest.digests().containsKey(file)) {
        results.add(resultOf(evidence, directory.resolve(file)));
        if (evidence.isStuck() && !interrupted) {
          break;
        }
        evidence.clear();
      }
    }
    if (interrupted && new ResultSummary(results).cause() != ScenarioResult.Cause.WORKFLOW_FAULT) {
      throw inconsistent("an interrupted evaluation leaves a bundle only if it found a violation");
    }
    List<String> stored = lines(directory.resolve(BundleFormat.RESULTS), line -> line);
    if (results.isEmpty() || stored.size() != results.size()) {
      throw inconsistent(
          BundleFormat.RESULTS
              + " has "
              + Text.count(stored.size(), "result")
              + ", and the evidence gives "
              + results.size());
    }
    for (int i = 0; i < results.size(); i++) {
      String derived = results.get(i).toJson().toString();
      if (!derived.equals(stored.get(i))) {
        throw inconsistent(
            BundleFormat.RESULTS
                + ":"
                + (i + 1)
                + " says\n  "
                + stored.get(i)
                + "\nand the evidence gives\n  "
                + derived);
      }
    }
    return new Bundle(header, corpus, results, manifest);
  }

  private static BundleFormat.Header header(Path file) throws Damaged {
    // Another version may have other fields, so only the start is looked at until that is known.
    String start =
        "{\"format\":\"" + BundleFormat.NAME + "\",\"version\":" + BundleFormat.VERSION + ",";
    if (!String.join("", lines(file, line -> line)).startsWith(start)) {
      throw new BadInputException(
          file
              + ": this is not version "
              + BundleFormat.VERSION
              + " of "
              + BundleFormat.NAME
              + ", which this Orrery reads");
    }
    return lines(file, BundleFormat.HEADERS::decode).get(0);
  }

  private static ScenarioResult resultOf(ScenarioEvidence evidence, Path file) throws Damaged {
    List<ScenarioEvidence.Entry> entries = lines(file, BundleFormat.ENTRIES::decode);
    try {
      entries.forEach(
          entry ->
              entry
                  .cases()
                  .forEach(
                      one ->
                          evidence.add(CrashCase.read(one), entry::first, entry.observations())));
      return ScenarioResult.of(evidence);
    } catch (RuntimeException e) {
      // The judge is written for what the evaluator sees, and someone has written something else.
      throw inconsistent(file + ": this is not evidence of its scenario");
    }
  }

  private static <T> List<T> lines(Path file, Function<String, T> decoder) throws Damaged {
    List<T> values = new ArrayList<>();
    try (TextInput in = TextInput.open(file)) {
      for (String line = in.nextLine(); line != null; line = in.nextLine()) {
        try {
          values.add(decoder.apply(line));
        } catch (DecodingException e) {
          throw in.error(Text.clip(String.valueOf(e.getMessage()), 200));
        }
      }
    } catch (BadInputException e) {
      throw inconsistent(String.valueOf(e.getMessage()));
    }
    return values;
  }

  private static Damaged inconsistent(String reason) {
    return new Damaged("the verdicts follow from the evidence", reason);
  }
}
