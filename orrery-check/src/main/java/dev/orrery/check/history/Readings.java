package dev.orrery.check.history;

import dev.orrery.evidence.Finding;
import dev.orrery.evidence.Finding.Kind;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The histories that one file can stand for. A verdict counts only if it holds for them all.
 *
 * @param written the plain reading: lines are in real-time order, and nil is a value
 * @param reordered the same operations in another order that the file supports, if there is one
 * @param nilMayBeUnknown whether the format has reads of nil whose result was not recorded
 */
record Readings(History written, @Nullable Reordered reordered, boolean nilMayBeUnknown) {
  /** Only Knossos's registers take nil for unknown, and they have none of these. */
  private static final Set<String> NOT_OF_REGISTERS = Set.of("add", "remove");

  /**
   * Another order.
   *
   * @param looser whether it allows all that the order of the lines does
   * @param doubt why the order is in doubt, and what would settle it
   */
  record Reordered(History history, boolean looser, String doubt) {}

  /** The order of the file's timestamps, if it is another than that of its lines. */
  static @Nullable Reordered byTime(Timestamps timestamps, List<Entry> entries) {
    History history = timestamps.reorder(entries);
    return history == null
        ? null
        : new Reordered(
            history,
            false,
            "the lines and their times give different orders, and the verdict depends on which is"
                + " right; sort the lines by time, or leave out the times");
  }

  /** Without invocations, an operation may have begun as soon as its process was free. */
  static Reordered withEarliestInvocations(List<Entry> entries) {
    Map<String, Long> free = new HashMap<>();
    List<Entry> widened = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      widened.add(Entries.during(entry, free.getOrDefault(entry.process(), 0L), entry.ended()));
      free.put(entry.process(), entry.ended() + 1);
    }
    widened.sort(Comparator.comparingLong(Entry::invoked));
    return new Reordered(
        new History(widened),
        true,
        "the file has no invocations, and the verdict depends on whether operations of different"
            + " processes overlapped; record the invocations");
  }

  /** Whether there is a read that Knossos would let match any state. */
  private static boolean hasReadOfNil(List<Entry> entries) {
    return entries.stream().noneMatch(entry -> NOT_OF_REGISTERS.contains(entry.function()))
        && entries.stream().anyMatch(entry -> !withoutNil(entry).equals(entry));
  }

  /** These readings, with every read of nil taken for one that found nothing. */
  Readings withNilEmpty() {
    return new Readings(written, reordered, false);
  }

  /** These readings, with every read of nil taken for one whose result is unknown. */
  Readings withNilUnknown() {
    return new Readings(
        withoutNil(written),
        reordered == null
            ? null
            : new Reordered(withoutNil(reordered.history), reordered.looser, reordered.doubt),
        false);
  }

  Finding check(HistoryCheck check) {
    Finding asWritten = check(written, check);
    if (reordered == null || (reordered.looser && asWritten.kind() != Kind.VIOLATED)) {
      return asWritten;
    }
    Finding other = check(reordered.history, check);
    if (other.kind() == asWritten.kind() || asWritten.kind() == Kind.INCONCLUSIVE) {
      return asWritten;
    }
    return asWritten.kind() == Kind.VIOLATED
        ? doubtful(reordered.doubt + ". In the order of the lines:", asWritten)
        : Finding.inconclusive(reordered.doubt + ". In the order of the times:\n" + other.reason());
  }

  private Finding check(History history, HistoryCheck check) {
    Finding strict = check.check(history);
    if (!nilMayBeUnknown
        || strict.kind() == Kind.PASSED
        || strict.kind() == Kind.VACUOUS
        || !hasReadOfNil(history.entries())) {
      return strict;
    }
    Finding lenient = check.check(withoutNil(history));
    if (lenient.kind() == Kind.VIOLATED) {
      return lenient;
    }
    return strict.kind() == Kind.VIOLATED
        ? doubtful(
            "a read of nil found nothing, or its result was not recorded, and the verdict depends"
                + " on which; say so with --nil-reads empty or unknown. If it found nothing:",
            strict)
        : strict;
  }

  private static Finding doubtful(String doubt, Finding violation) {
    return new Finding(Kind.INCONCLUSIVE, doubt + "\n" + violation.reason(), violation.detail());
  }

  private static History withoutNil(History history) {
    return new History(history.entries().stream().map(Readings::withoutNil).toList());
  }

  private static Entry withoutNil(Entry entry) {
    if (entry.ending() != Ending.DONE) {
      return entry;
    } else if (entry.function().equals("read") && entry.result() == null) {
      return Entries.ending(entry, Ending.UNKNOWN, null);
    } else if (entry.result() instanceof List<?> accesses
        && Entries.isTransaction(accesses)
        && accesses.stream().anyMatch(Readings::isReadOfNil)) {
      return Entries.ending(
          entry, Ending.DONE, accesses.stream().filter(access -> !isReadOfNil(access)).toList());
    }
    return entry;
  }

  private static boolean isReadOfNil(Object item) {
    return item instanceof List<?> access && "read".equals(access.get(0)) && access.get(2) == null;
  }
}
