package dev.orrery.internal.disk;

import dev.orrery.Choices;
import dev.orrery.internal.disk.Image.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The journal of ext4 as it is mounted by default, with {@code data=ordered}, {@code delalloc} and
 * {@code auto_da_alloc}. Names and lengths become durable in the order of their changes. A sync
 * commits them as far as the last change of its own inode, and no further.
 *
 * <p>Data does not pass through it. But a file that is renamed over another, or that was emptied
 * and is closed, is written out before the journal goes on.
 */
final class Journal {
  /** A transaction stays open for 5 s, and takes a moment to commit. */
  private static final long COMMIT_NANOS = 6_000_000_000L;

  private sealed interface Entry {
    Stamp stamp();

    void commit();

    Entry copy(UnaryOperator<Inode> copies);
  }

  /** A change of name, which with {@code flushes} waits for its file's data. */
  private record Name(Move move, boolean flushes) implements Entry {
    @Override
    public Stamp stamp() {
      return move.stamp();
    }

    @Override
    public void commit() {
      if (flushes) {
        ((FileNode) move.inode()).sync(stamp().serial());
      }
      move.makeDurable();
    }

    @Override
    public Entry copy(UnaryOperator<Inode> copies) {
      return new Name(move.copy(copies), flushes);
    }
  }

  /** A change of length, or with {@code flushes} a wait for the file's data. */
  private record Data(FileNode file, Stamp stamp, boolean flushes) implements Entry {
    @Override
    public void commit() {
      if (flushes) {
        file.sync(stamp.serial());
      } else {
        file.saveLengths(stamp.serial());
      }
    }

    @Override
    public Entry copy(UnaryOperator<Inode> copies) {
      return new Data((FileNode) copies.apply(file), stamp, flushes);
    }
  }

  private final List<Entry> uncommitted = new ArrayList<>();

  void moved(Move move, boolean replaces) {
    boolean flushes = replaces && move.inode() instanceof FileNode file && file.awaitsAllocation();
    uncommitted.add(new Name(move, flushes));
  }

  void resized(FileNode file, Stamp stamp) {
    uncommitted.add(new Data(file, stamp, false));
  }

  void closedAfterEmptying(FileNode file, Stamp stamp) {
    uncommitted.add(new Data(file, stamp, true));
  }

  /** Commits up to a serial number, and says whether there was anything to commit. */
  boolean commit(long upTo) {
    return commitWhile(entry -> entry.stamp().serial() <= upTo) > 0;
  }

  /** Commits what the timer would have by now. */
  void commitByAge(long now) {
    commitWhile(entry -> entry.stamp().nanos() <= now - COMMIT_NANOS);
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
    commitFirst(fate == 2 ? 1 + choices.nextInt(size - 1) : fate * size);
    long end = uncommitted.isEmpty() ? Long.MAX_VALUE : uncommitted.get(0).stamp().serial();
    for (Entry entry : uncommitted) {
      if (entry instanceof Name name) {
        lost.add(name.move);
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

  private int commitWhile(Predicate<Entry> due) {
    int count = 0;
    while (count < uncommitted.size() && due.test(uncommitted.get(count))) {
      count++;
    }
    commitFirst(count);
    return count;
  }

  private void commitFirst(int count) {
    List<Entry> first = uncommitted.subList(0, count);
    first.forEach(Entry::commit);
    first.clear();
  }
}
