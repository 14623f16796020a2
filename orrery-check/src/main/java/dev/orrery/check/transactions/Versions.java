package dev.orrery.check.transactions;

import static dev.orrery.check.transactions.Ints.NONE;

import dev.orrery.evidence.History.Ending;
import java.util.BitSet;

/**
 * The versions of a history's keys, as far as it shows them. A version is numbered as the write
 * that made it, and the initial versions follow all accesses.
 *
 * <p>The versions of a key begin with a run whose order is <em>known</em>: the initial one and, for
 * a list, the elements that were read. All later ones are <em>open</em>.
 */
final class Versions {
  final Accesses accesses;

  /** For each access, its transaction's latest earlier write to the same key. */
  final int[] previousWrite;

  /** For each write, its transaction's last write to the same key. */
  final int[] finalWrite;

  /** For each read, the version that it saw of other transactions' writes, if that is sound. */
  final int[] seen;

  /** For each known version, the next known one. */
  final int[] next;

  /** For each key, its last known version; none if reads disagree about its order. */
  final int[] lastKnown;

  /** For each version, the first read of it by a transaction that went on to write the key. */
  final int[] updatingRead;

  /** For each read, its transaction's last write to the key, if there is one after it. */
  final int[] laterWrite;

  private final BitSet known = new BitSet();
  private final BitSet committed = new BitSet();

  Versions(Accesses accesses) {
    this.accesses = accesses;
    previousWrite = Ints.none(accesses.size());
    finalWrite = Ints.none(accesses.size());
    laterWrite = Ints.none(accesses.size());
    seen = Ints.none(accesses.size());
    next = Ints.none(size());
    updatingRead = Ints.none(size());
    lastKnown = new int[accesses.keys()];
    for (int key = 0; key < lastKnown.length; key++) {
      lastKnown[key] = initial(key);
    }
    int[] latest = Ints.none(accesses.keys());
    for (int transaction = 0; transaction < accesses.transactions(); transaction++) {
      committed.set(transaction, accesses.ending(transaction) == Ending.DONE);
      linkOwnWrites(accesses.first(transaction), accesses.first(transaction + 1), latest);
    }
  }

  private void linkOwnWrites(int from, int to, int[] latest) {
    for (int access = from; access < to; access++) {
      int key = accesses.key(access);
      previousWrite[access] = latest[key] >= from ? latest[key] : NONE;
      latest[key] = accesses.isWrite(access) ? access : latest[key];
    }
    for (int access = from; access < to; access++) {
      int last = latest[accesses.key(access)];
      if (accesses.isWrite(access)) {
        finalWrite[access] = last;
      } else if (last > access) {
        laterWrite[access] = last;
      }
    }
  }

  int size() {
    return accesses.size() + accesses.keys();
  }

  int initial(int key) {
    return accesses.size() + key;
  }

  boolean isInitial(int version) {
    return version >= accesses.size();
  }

  /** Puts a version at the end of its key's known run. */
  void extend(int key, int write) {
    next[lastKnown[key]] = write;
    lastKnown[key] = write;
    known.set(write);
  }

  boolean isKnown(int write) {
    return known.get(write);
  }

  /** Whether an access made a committed version whose place in the order no read shows. */
  boolean isOpen(int access) {
    return finalWrite[access] == access
        && !known.get(access)
        && isCommitted(access)
        && lastKnown[accesses.key(access)] != NONE;
  }

  /** Notes that a transaction whose ending is unknown did commit, since a write of it was read. */
  void wasRead(int write) {
    if (accesses.ending(accesses.transaction(write)) == Ending.UNKNOWN) {
      committed.set(accesses.transaction(write));
    }
  }

  /** Whether a transaction certainly committed. Any other is taken to have aborted. */
  boolean hasCommitted(int transaction) {
    return committed.get(transaction);
  }

  boolean isCommitted(int write) {
    return committed.get(accesses.transaction(write));
  }
}
