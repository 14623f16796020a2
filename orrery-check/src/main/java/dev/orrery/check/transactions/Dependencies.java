package dev.orrery.check.transactions;

import static dev.orrery.check.transactions.Ints.NONE;

import dev.orrery.check.transactions.Dependency.Kind;

/**
 * The dependencies between committed transactions that hold whatever order the open versions had.
 * Each is a pair of accesses.
 *
 * <p>Every reader of a key's last known version missed every open write. To keep that linear, the
 * pairs go through a junction for the key: one half has no effect, and the other no cause.
 */
final class Dependencies {
  private final Versions versions;
  private final Accesses accesses;
  private final Ints causes;
  private final Ints effects;

  Dependencies(Versions versions) {
    this.versions = versions;
    accesses = versions.accesses;
    causes = new Ints(2 * accesses.size());
    effects = new Ints(2 * accesses.size());
    int[] lastCommitted = Ints.none(accesses.keys());
    for (int key = 0; key < accesses.keys(); key++) {
      lastCommitted[key] = addKnownOrder(key);
    }
    for (int access = 0; access < accesses.size(); access++) {
      if (versions.seen[access] != NONE) {
        addRead(access, versions.seen[access]);
      } else if (versions.isOpen(access)) {
        addOpenWrite(access, lastCommitted[accesses.key(access)]);
      }
    }
  }

  /** Returns the last committed write of the key's known run. */
  private int addKnownOrder(int key) {
    int last = NONE;
    for (int write = versions.next[versions.initial(key)];
        write != NONE;
        write = versions.next[write]) {
      if (versions.isCommitted(write)) {
        add(last, write);
        last = write;
      }
    }
    return last;
  }

  private void addRead(int read, int version) {
    boolean written = !versions.isInitial(version) && versions.isCommitted(version);
    if (written) {
      add(version, read);
    }
    int next = versions.next[version];
    int update = versions.updatingRead[version];
    if (next != NONE) {
      add(read, versions.isCommitted(next) ? next : NONE);
    } else if (version == versions.lastKnown[accesses.key(read)]) {
      if (versions.laterWrite[read] == NONE && versions.previousWrite[read] == NONE) {
        causes.add(read);
        effects.add(NONE);
      } else if (update != NONE) {
        add(read, versions.laterWrite[update]);
      }
    } else if (!accesses.lists) {
      // A write comes after the version that its own transaction has read.
      add(written ? version : NONE, versions.laterWrite[read]);
      add(read, update == NONE ? NONE : versions.laterWrite[update]);
    }
  }

  private void addOpenWrite(int write, int lastCommitted) {
    add(lastCommitted, write);
    causes.add(NONE);
    effects.add(write);
    // A reader that writes the key would reach itself through the junction. A second such reader
    // is a lost update, which needs no cycle.
    add(versions.updatingRead[versions.lastKnown[accesses.key(write)]], write);
  }

  private void add(int cause, int effect) {
    if (cause != NONE
        && effect != NONE
        && accesses.transaction(cause) != accesses.transaction(effect)) {
      causes.add(cause);
      effects.add(effect);
    }
  }

  int size() {
    return causes.size();
  }

  int cause(int index) {
    return causes.get(index);
  }

  int effect(int index) {
    return effects.get(index);
  }

  /** The kind of the dependency between two accesses, either of which may be a junction. */
  static Kind kind(Accesses accesses, int cause, int effect) {
    if (cause == NONE || !accesses.isWrite(cause)) {
      return Kind.RW;
    }
    return accesses.isWrite(effect) ? Kind.WW : Kind.WR;
  }
}
