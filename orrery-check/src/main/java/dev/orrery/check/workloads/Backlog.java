package dev.orrery.check.workloads;

import dev.orrery.check.workloads.Workload.Op;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.util.values.Text;
import org.jspecify.annotations.Nullable;

/** The acknowledged records that nobody has received, and that are not known to be lost. */
final class Backlog {
  private long records;
  private long overdue;

  /** Counts a record, given the last read of its object if that found nothing. */
  void add(Op send, @Nullable Op lastIfEmpty) {
    records++;
    overdue += lastIfEmpty != null && send.precedes(lastIfEmpty) ? 1 : 0;
  }

  /**
   * What a history without anomalies shows. A record may be slow, so only a drain proves a loss.
   */
  Finding finding(boolean anyDelivered) {
    if (!anyDelivered) {
      return Finding.vacuous("nothing was observed: no record was delivered");
    } else if (overdue > 0) {
      return Finding.vacuous(
          "the last read found nothing, with "
              + Text.count(overdue, "acknowledged record")
              + " still to come, late or lost; read on, or end with a drain");
    }
    String note =
        "the history ends with " + Text.count(records, "acknowledged record") + " still unread";
    return new Finding(Finding.Kind.PASSED, records == 0 ? "" : note, null);
  }
}
