package dev.orrery.suites.evaluate;

import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.result.EvaluationFigures;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.util.values.Text;
import dev.orrery.suites.evaluate.ScenarioResult.Cause;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A candidate's results against a baseline's, paired by scenario and seed. */
final class Comparison {
  private static final double SIGNIFICANT = 0.05;

  private record Pair(String scenario, long seed) {
    static Pair of(ScenarioResult result) {
      return new Pair(result.scenario().name(), result.seed());
    }
  }

  private final List<ScenarioResult> candidate;
  private int wins;
  private int losses;
  private int ties;
  private int infraFaults;
  private int unpaired;

  Comparison(List<ScenarioResult> candidate, List<ScenarioResult> baseline) {
    this.candidate = candidate;
    Map<Pair, ScenarioResult> others = new HashMap<>();
    baseline.forEach(result -> others.put(Pair.of(result), result));
    for (ScenarioResult ours : candidate) {
      ScenarioResult theirs = others.remove(Pair.of(ours));
      if (theirs == null) {
        unpaired++;
      } else if (!ours.cause().isDecided() || !theirs.cause().isDecided()) {
        infraFaults++;
      } else {
        int sign = sign(ours, theirs);
        wins += sign > 0 ? 1 : 0;
        losses += sign < 0 ? 1 : 0;
        ties += sign == 0 ? 1 : 0;
      }
    }
    unpaired += others.size();
  }

  /** A pass beats a violation. Of two passes, that wins which recovers from more of its crashes. */
  private static int sign(ScenarioResult ours, ScenarioResult theirs) {
    if (ours.cause() != Cause.OK || theirs.cause() != Cause.OK) {
      return theirs.cause().compareTo(ours.cause());
    }
    return Long.compare(
        ours.recovered() * (theirs.recovered() + theirs.halted()),
        theirs.recovered() * (ours.recovered() + ours.halted()));
  }

  /** The chance that a fair coin gives a split at least this uneven, either way. */
  static double signTest(int wins, int losses) {
    int tosses = wins + losses;
    BigInteger ways = BigInteger.ONE;
    BigInteger tail = BigInteger.ZERO;
    for (int k = 0; k <= Math.min(wins, losses); k++) {
      tail = tail.add(ways);
      ways =
          ways.multiply(BigInteger.valueOf((long) tosses - k)).divide(BigInteger.valueOf(k + 1L));
    }
    BigDecimal all = new BigDecimal(BigInteger.ONE.shiftLeft(tosses));
    return Math.min(
        1, new BigDecimal(tail.shiftLeft(1)).divide(all, MathContext.DECIMAL128).doubleValue());
  }

  Result result(String title) {
    List<Figures> figures =
        new ArrayList<>(List.of(new EvaluationFigures.LeftOut(infraFaults, unpaired)));
    String leftOut =
        "left out: "
            + Text.count(infraFaults, "pair")
            + " with an infrastructure fault, "
            + Text.count(unpaired, "result")
            + " with no partner";
    Optional<ScenarioResult> broken =
        candidate.stream().filter(result -> result.cause() == Cause.WORKFLOW_FAULT).findFirst();
    if (broken.isPresent()) {
      String reason =
          "the candidate is rejected: it breaks an invariant in "
              + broken.get().place()
              + "\n"
              + broken.get().reason();
      return result(
              Verdict.VIOLATED,
              broken.get().property(),
              title,
              reason,
              leftOut,
              figures,
              "rejected")
          .with(new EvaluationFigures.Blame(Cause.WORKFLOW_FAULT.words()));
    }
    double p = signTest(wins, losses);
    figures.add(new EvaluationFigures.Score(wins, losses, ties, p));
    String score =
        String.format(
            Locale.ROOT,
            "%s, %d %s, %s; exact sign test, two-sided: p = %.3g\n%s",
            Text.count(wins, "win"),
            losses,
            losses == 1 ? "loss" : "losses",
            Text.count(ties, "tie"),
            p,
            leftOut);
    Optional<ScenarioResult> undecided =
        candidate.stream().filter(result -> !result.cause().isDecided()).findFirst();
    if (p > SIGNIFICANT || (wins > losses && undecided.isPresent())) {
      String reason =
          undecided
              .map(
                  result ->
                      "the candidate has no verdict in " + result.place() + "\n" + result.reason())
              .orElse(
                  wins + losses + ties == 0
                      ? "there is no pair to compare; evaluate both with the same seeds"
                      : "neither is shown to be better");
      return result(Verdict.INCONCLUSIVE, null, title, reason, score, figures, "inconclusive");
    }
    return wins > losses
        ? result(Verdict.PASSED, null, title, "the candidate is better", score, figures, "better")
        : result(
            Verdict.VIOLATED,
            "the candidate is no worse",
            title,
            "the candidate is worse",
            score,
            figures,
            "worse");
  }

  private static Outcome result(
      Verdict verdict,
      @Nullable String property,
      String title,
      String reason,
      String score,
      List<Figures> figures,
      String decision) {
    return Outcome.headed(verdict, title, "")
        .because(property, reason)
        .showing(new Section.Remark(reason + "\n" + score))
        .with(figures)
        .with(new EvaluationFigures.Decision(decision));
  }
}
