package dev.orrery.internal.disk;

import dev.orrery.Choices;
import dev.orrery.internal.disk.Image.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The journal of ext4 as it is mounted by default, with {@code data=ordered}, {@code delalloc} and
 * {@code auto_da_alloc}. Names and lengths become durable in the order of their changes. A sync
 * commits them as far as the last change of its own inode, and no further.
 *
 * <p>Data does not pass through it. But a file that is renamed over another, or that was emptied
 * and is closed, is flushed, and its data is durable with the commit of that moment. The exception
 * is a commit that a sync forces at once: with {@code dioread_nolock}, also a default, it saves the
 * file's length, and the file reads as zeros until the next commit.
 */
final class Journal {
  /** A transaction stays open for 5 s, its timer is rounded up, and it takes a moment to commit. */
  private static final long COMMIT_NANOS = 7_000_000_000L;

  /** For so long after it begins, a flush may still be on its way to the disk. */
  private static final long FLUSH_NANOS = 10_000_000;

  /** The writing out of what had been written to a file up to a serial number. */
  private record Flush(FileNode file, long upTo) {
    /** Whether a commit finds it unfinished. One that has missed a commit has a later stamp. */
    boolean isUnderWay(Timestamp queued, Timestamp now) {
      return queued.serial() == upTo
          && now.nanos() - queued.nanos() < FLUSH_NANOS
          && file.hasUnsynced();
    }
  }

  /** What becomes durable as one: any of a move, a file's new length, and a flush. */
  private record Entry(
      Timestamp stamp, @Nullable Move move, @Nullable FileNode resized, @Nullable Flush flush) {
    void commit() {
      commitWithoutData();
      if (flush != null) {
        flush.file.sync(flush.upTo);
      }
    }

    void commitWithoutData() {
      if (move != null) {
        move.makeDurable();
      }
      if (resized != null) {
        resized.saveLengths(stamp.serial());
      }
    }

    Entry copy(UnaryOperator<Inode> copies) {
      return new Entry(
          stamp,
          move == null ? null : move.copy(copies),
          resized == null ? null : (FileNode) copies.apply(resized),
          flush == null ? null : new Flush((FileNode) copies.apply(flush.file), flush.upTo));
    }
  }

  private final List<Entry> uncommitted = new ArrayList<>();

  void moved(Move move, boolean replaces) {
    Flush flush =
        replaces && move.inode() instanceof FileNode file && file.awaitsAllocation()
            ? new Flush(file, move.stamp().serial())
            : null;
    uncommitted.add(new Entry(move.stamp(), move, null, flush));
  }

  void resized(FileNode file, Timestamp stamp) {
    uncommitted.add(new Entry(stamp, null, file, null));
  }

  void closedAfterEmptying(FileNode file, Timestamp stamp) {
    uncommitted.add(new Entry(stamp, null, null, new Flush(file, stamp.serial())));
  }

  /**
   * Commits up to a serial number for a sync, and says whether there was anything to commit.
   *
   * @param now the stamp of the sync itself
   */
  boolean commit(long upTo, Timestamp now) {
    List<Entry> due = take(countWhile(entry -> entry.stamp.serial() <= upTo));
    for (Entry entry : due) {
      Flush flush = entry.flush;
      if (flush != null && flush.isUnderWay(entry.stamp, now)) {
        entry.commitWithoutData();
        flush.file.allocate(flush.upTo);
        uncommitted.add(new Entry(now, null, null, flush));
      } else {
        entry.commit();
      }
    }
    return !due.isEmpty();
  }

  /** Commits what the timer would have by now. */
  void commitByAge(long now) {
    take(countWhile(entry -> entry.stamp.nanos() <= now - COMMIT_NANOS)).forEach(Entry::commit);
  }

  /**
   * Decides how far the journal got before the power failed, and commits that much.
   *
   * @param lost receives the moves that are not committed
   * @return the serial number of the first change that is not
   */
  long losePower(Choices choices, List<Move> lost) {
    int size = uncommitted.size();
    int fate = size == 0 ? 0 : choices.nextInt(size == 1 ? 2 : 3);
    take(fate == 2 ? 1 + choices.nextInt(size - 1) : fate * size).forEach(Entry::commit);
    long end = uncommitted.isEmpty() ? Long.MAX_VALUE : uncommitted.get(0).stamp().serial();
    for (Entry entry : uncommitted) {
      if (entry.move != null) {
        lost.add(entry.move);
      }
    }
    uncommitted.clear();
    return end;
  }

  Journal copy(UnaryOperator<Inode> copies) {
    Journal copy = new Journal();
    uncommitted.forEach(entry -> copy.uncommitted.add(entry.copy(copies)));
    return copy;
  }

  private int countWhile(Predicate<Entry> due) {
    int count = 0;
    while (count < uncommitted.size() && due.test(uncommitted.get(count))) {
      count++;
    }
    return count;
  }

  private List<Entry> take(int count) {
    if (count == 0) {
      return List.of();
    }
    List<Entry> first = uncommitted.subList(0, count);
    List<Entry> taken = List.copyOf(first);
    first.clear();
    return taken;
  }
}
