package dev.orrery.internal.result;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The figures of a workflow's evaluation, of its bundle, and of a comparison of two. */
public sealed interface EvaluationFigures extends Figures {
  /** Who is to blame, such as {@code workflow_fault}. */
  record Blame(String cause) implements EvaluationFigures {}

  /** The sums over all scenarios and seeds. */
  record Totals(
      long scenarios,
      long points,
      long runs,
      long recovered,
      long halted,
      long violated,
      long spoiled)
      implements EvaluationFigures {}

  /** The result of each scenario and seed, as a bundle stores it. */
  record Scenarios(List<ObjectNode> results) implements EvaluationFigures {}

  /** Where a bundle that was in the way has gone. */
  record EarlierBundle(String earlierBundle) implements EvaluationFigures {}

  /** Whether the evaluation could tell that files are synced. */
  record Syncs(boolean syncsChecked) implements EvaluationFigures {}

  /** The verdict that a bundle records. */
  record Recorded(String recorded) implements EvaluationFigures {}

  /** The results that a comparison left out. */
  record LeftOut(long infraFaults, long unpaired) implements EvaluationFigures {}

  /** The pairs of a comparison, and the p-value of their sign test. */
  record Score(long wins, long losses, long ties, double p) implements EvaluationFigures {}

  /** What became of the candidate, such as {@code better}. */
  record Decision(String decision) implements EvaluationFigures {}
}
