package dev.orrery.check.history;

import dev.orrery.BadInputException;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.util.Set;

/** A check that reads only the clients' operations, and so can judge a file as well as a run. */
public interface HistoryCheck extends Check {
  /**
   * Judges a history. One in which nothing was observed is vacuous.
   *
   * @throws BadInputException if an operation is not one that this check knows
   */
  Finding check(History history);

  @Override
  default Finding check(Evidence evidence) {
    return check(evidence.history());
  }

  @Override
  default Set<Part> reads() {
    return Set.of(Part.HISTORY);
  }
}
