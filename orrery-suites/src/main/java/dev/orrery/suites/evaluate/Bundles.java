package dev.orrery.suites.evaluate;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.result.EvaluationFigures;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Section;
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
    Figures file = new Figures.File(directory.toString());
    Bundle bundle;
    try {
      bundle = Bundle.read(directory);
    } catch (Bundle.Damaged e) {
      String reason = String.valueOf(e.getMessage());
      return Outcome.headed(Verdict.VIOLATED, e.property, directory.toString())
          .because(e.property, reason)
          .showing(new Section.Remark(reason))
          .with(file);
    }
    ResultSummary summary = new ResultSummary(bundle.results());

    String totals =
        Text.count(bundle.manifest().digests().size(), "file")
            + " intact, "
            + Text.count(bundle.results().size(), "verdict")
            + " derived again";
    String hash = bundle.manifest().hash();
    return Outcome.headed(Verdict.PASSED, directory.toString(), totals)
        .showing(
            new Section.Remark(
                "it records that "
                    + bundle.header().name()
                    + " "
                    + summary.outcome()
                    + "\nsha256 "
                    + hash))
        .with(
            file,
            new EvaluationFigures.Recorded(Text.word(summary.cause().verdict)),
            new Figures.Hash(hash))
        .with(summary.figures());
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
