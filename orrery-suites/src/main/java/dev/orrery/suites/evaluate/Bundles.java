package dev.orrery.suites.evaluate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Text;
import java.nio.file.Path;
import java.util.Optional;

/** Checks and compares the bundles that an {@link Evaluation} writes. */
public final class Bundles {
  private Bundles() {}

  /**
   * Checks every file against the manifest, and derives every verdict again from the evidence. A
   * bundle passes if it is sound, whatever it says of its workflow; that is the figure {@code
   * recorded}.
   *
   * @throws BadInputException if the directory is no bundle
   */
  public static Result check(Path directory) {
    ObjectNode figures = Json.object().put("file", directory.toString());
    Bundle bundle;
    try {
      bundle = Bundle.read(directory);
    } catch (Bundle.Damaged e) {
      String reason = String.valueOf(e.getMessage());
      String text =
          Results.paragraphs(
              Results.headline(Verdict.VIOLATED, e.property, directory.toString()),
              Results.indent(reason));
      return new Result(Verdict.VIOLATED, e.property, reason, text, null, figures);
    }
    ResultSummary summary = new ResultSummary(bundle.results());
    figures
        .put("recorded", Text.word(summary.cause().verdict))
        .put("hash", bundle.manifest().hash());
    summary.addTotals(figures);
    String totals =
        Text.count(bundle.manifest().digests().size(), "file")
            + " intact, "
            + Text.count(bundle.results().size(), "verdict")
            + " derived again";
    String text =
        Results.paragraphs(
            Results.headline(Verdict.PASSED, directory.toString(), totals),
            Results.indent(
                "it records that "
                    + bundle.header().name()
                    + " "
                    + summary.outcome()
                    + "\nsha256 "
                    + bundle.manifest().hash()));
    return new Result(Verdict.PASSED, null, "", text, null, figures);
  }

  /**
   * Compares a candidate with a baseline. It is violated if the candidate breaks any invariant or
   * is significantly worse, passed if it is significantly better, and otherwise inconclusive.
   *
   * @throws BadInputException if either is no sound bundle, or their evaluators or corpora differ
   */
  public static Result compare(Path candidate, Path baseline) {
    Bundle ours = sound(candidate);
    Bundle theirs = sound(baseline);
    String refusal = candidate + " and " + baseline + " cannot be compared: ";
    Optional<String> difference = ours.header().evaluator().difference(theirs.header().evaluator());
    if (difference.isPresent()) {
      throw new BadInputException(
          refusal
              + "different evaluators made them ("
              + difference.get()
              + "); evaluate both with the same");
    } else if (!ours.corpus().equals(theirs.corpus())) {
      throw new BadInputException(
          refusal + "their corpora differ; evaluate both with the same scenarios");
    }
    return new Comparison(ours.results(), theirs.results())
        .result(candidate + " against " + baseline);
  }

  private static Bundle sound(Path directory) {
    try {
      return Bundle.read(directory);
    } catch (Bundle.Damaged e) {
      throw new BadInputException(directory + ": the bundle is damaged: " + e.getMessage(), e);
    }
  }
}
