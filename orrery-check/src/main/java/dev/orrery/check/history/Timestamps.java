package dev.orrery.check.history;

import dev.orrery.BadInputException;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The times that a file gives its events, which may tell another order than its lines do. */
final class Timestamps {
  private long[] positions = new long[16];
  private double[] times = new double[16];
  private int size;
  private boolean complete = true;
  private boolean rising = true;

  /** Takes the next event's time: a number in any unit, or an instant as ISO 8601 writes it. */
  void add(long position, @Nullable Object stamp) {
    double time = complete ? parse(stamp) : Double.NaN;
    if (Double.isNaN(time)) {
      complete = false;
      return;
    } else if (size == times.length) {
      times = Arrays.copyOf(times, 2 * size);
      positions = Arrays.copyOf(positions, 2 * size);
    }
    rising &= size == 0 || times[size - 1] <= time;
    positions[size] = position;
    times[size++] = time;
  }

  private static double parse(@Nullable Object stamp) {
    if (stamp instanceof String text) {
      try {
        Instant instant = Instant.parse(text);
        return instant.getEpochSecond() + instant.getNano() / 1e9;
      } catch (DateTimeParseException e) {
        return Double.NaN;
      }
    }
    return stamp instanceof Number number ? number.doubleValue() : Double.NaN;
  }

  /**
   * Refuses lines that put one whole operation before another, where the times put it after. A
   * thread that is slow to log makes times go back a little, but cannot do that.
   */
  void requireNoReversal(List<Entry> entries) {
    if (!complete || rising) {
      return;
    }
    List<Entry> done = entries.stream().filter(entry -> entry.ending() == Ending.DONE).toList();
    List<Entry> byEnd = done.stream().sorted(Comparator.comparingLong(Entry::ended)).toList();
    Entry latest = null;
    int ended = 0;
    for (Entry entry : done) {
      for (; byEnd.get(ended).ended() < entry.invoked(); ended++) {
        Entry earlier = byEnd.get(ended);
        latest = latest == null || began(earlier) > began(latest) ? earlier : latest;
      }
      if (latest != null && times[event(entry.ended())] < began(latest)) {
        throw new BadInputException(
            ("the lines are out of order: by its time, the operation at %d ended before the one at"
                    + " %d began; sort them by time, or leave out times that are of several clocks")
                .formatted(entry.invoked(), latest.invoked()));
      }
    }
  }

  private double began(Entry entry) {
    return times[event(entry.invoked())];
  }

  private int event(long position) {
    return Arrays.binarySearch(positions, 0, size, position);
  }

  /** The history in the order of its times, or null if they give no other order. */
  @Nullable History reorder(List<Entry> entries) {
    if (!complete || rising) {
      return null;
    }
    List<Integer> order =
        IntStream.range(0, size).boxed().sorted(Comparator.comparingDouble(i -> times[i])).toList();
    long[] moved = new long[size];
    for (int rank = 0; rank < size; rank++) {
      moved[order.get(rank)] = positions[rank];
    }
    List<Entry> reordered = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      long one = moved[event(entry.invoked())];
      long other = entry.ended() == Long.MAX_VALUE ? entry.ended() : moved[event(entry.ended())];
      reordered.add(Entries.during(entry, Math.min(one, other), Math.max(one, other)));
    }
    reordered.sort(Comparator.comparingLong(Entry::invoked));
    return new History(reordered);
  }
}
