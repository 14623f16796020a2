package dev.orrery.check.transactions;

import static dev.orrery.check.transactions.Ints.NONE;

import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History.Ending;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out which version each read saw, and finds the anomalies that need no cycle. */
final class Reads {
  private final Accesses accesses;
  private final Versions versions;
  private final Explanations explanations;

  /** Where aborted writes may be read, being read does not show that a write committed. */
  private final boolean readsShowCommits;

  /** For each key of a list, its longest read, which gives the order of its versions. */
  private final int[] longest;

  /** For each read of a list, its length. */
  private final int[] lengths;

  /** The keys that have two reads of which neither begins with the other. */
  private final BitSet disputed = new BitSet();

  /** For each key of a list, where the writes of its longest read begin in {@link #order}. */
  private final int[] orderStart;

  private final Ints order = new Ints();

  /** For each key of a list, how many elements at the start of its longest read are sound. */
  private final int[] soundLength;

  /** For each key, its latest read that saw a version. */
  private final int[] latestRead;

  private Reads(Versions versions, Explanations explanations) {
    this.accesses = versions.accesses;
    this.versions = versions;
    this.explanations = explanations;
    readsShowCommits = explanations.rules.include(Rules.COMMITTED);
    longest = Ints.none(accesses.keys());
    lengths = new int[accesses.lists ? accesses.size() : 0];
    latestRead = Ints.none(accesses.keys());
    orderStart = new int[accesses.keys()];
    soundLength = new int[accesses.keys()];
  }

  static Versions resolve(Accesses accesses, Explanations explanations) {
    Reads reads = new Reads(new Versions(accesses), explanations);
    if (accesses.lists) {
      reads.orderLists();
    }
    for (int access = 0; access < accesses.size(); access++) {
      if (!accesses.isWrite(access)) {
        reads.resolve(access);
      }
    }
    return reads.versions;
  }

  private void orderLists() {
    for (int access = 0; access < accesses.size(); access++) {
      if (!accesses.isWrite(access)) {
        compareWithLongest(access);
      }
    }
    for (int key = 0; key < longest.length; key++) {
      orderStart[key] = order.size();
      if (longest[key] != NONE) {
        orderList(key, longest[key]);
      }
    }
  }

  /** Fetching the lists from memory is much of a check's time, so this is the one look at most. */
  private void compareWithLongest(int read) {
    List<?> elements = accesses.elements(read);
    int key = accesses.key(read);
    lengths[read] = elements.size();
    if (elements.isEmpty()) {
      return;
    }
    List<?> other = longest[key] == NONE ? List.of() : accesses.elements(longest[key]);
    if (commonPrefix(elements, other) < Math.min(elements.size(), other.size())) {
      disputed.set(key);
    }
    longest[key] = elements.size() > other.size() ? read : longest[key];
  }

  private void orderList(int key, int read) {
    boolean sound = true;
    for (Object element : accesses.elements(read)) {
      int write = accesses.writeOf(key, element);
      order.add(write);
      if (write != NONE && !versions.isKnown(write)) {
        int earlier = versions.previousWrite[write];
        if (earlier != NONE && !versions.isKnown(earlier)) {
          explanations.appendsOutOfOrder(read, earlier, write);
        }
        versions.extend(key, write);
        sound &= isLive(write);
      } else {
        sound = false;
      }
      soundLength[key] += sound ? 1 : 0;
    }
  }

  /** Whether the write may have committed. If so, it now has. */
  private boolean isLive(int write) {
    if (readsShowCommits) {
      versions.wasRead(write);
    }
    return accesses.ending(accesses.transaction(write)) != Ending.FAILED;
  }

  private void resolve(int read) {
    int version = accesses.lists ? versionOfList(read) : versionOfRegister(read);
    if (version == NONE) {
      return;
    } else if (!versions.isInitial(version)) {
      if (accesses.transaction(version) == accesses.transaction(read)) {
        explanations.futureRead(read, version);
        return;
      } else if (versions.finalWrite[version] != version) {
        explanations.intermediateRead(read, version, versions.finalWrite[version]);
        return;
      }
    }
    versions.seen[read] = version;
    int earlier = latestRead[accesses.key(read)];
    latestRead[accesses.key(read)] = read;
    if (earlier >= accesses.first(accesses.transaction(read))
        && versions.seen[earlier] != version) {
      explanations.changedRead(earlier, read);
    }
    if (versions.laterWrite[read] != NONE) {
      noteUpdate(read, version);
    }
  }

  private void noteUpdate(int read, int version) {
    int other = versions.updatingRead[version];
    if (other == NONE) {
      versions.updatingRead[version] = read;
    } else if (accesses.transaction(other) != accesses.transaction(read)) {
      explanations.lostUpdate(other, read);
    }
  }

  private int versionOfRegister(int read) {
    Object value = accesses.value(read);
    int write = value == null ? NONE : accesses.writeOf(accesses.key(read), value);
    int own = versions.previousWrite[read];
    if (value != null && write == NONE) {
      explanations.garbageRead(read, value);
    } else if (own != NONE) {
      if (write != own) {
        explanations.missedOwnWrite(read, own);
      }
    } else if (value == null) {
      return versions.initial(accesses.key(read));
    } else if (isLive(write)) {
      return write;
    } else {
      explanations.abortedRead(read, write);
    }
    return NONE;
  }

  private int versionOfList(int read) {
    int key = accesses.key(read);
    int length = lengths[read];
    int agreed =
        disputed.get(key)
            ? commonPrefix(accesses.elements(read), accesses.elements(longest[key]))
            : length;
    if (agreed < length) {
      versions.lastKnown[key] = NONE;
      explanations.incompatibleReads(read, longest[key], areSwapped(read, agreed));
    }
    boolean sound = agreed == length && agreed <= soundLength[key];
    if (!sound) {
      blameElements(read);
    }
    int end = length;
    for (int own = versions.previousWrite[read]; own != NONE; own = versions.previousWrite[own]) {
      if (--end < 0
          || !Objects.equals(
              Values.normal(accesses.elements(read).get(end)), accesses.value(own))) {
        explanations.missedOwnWrite(read, own);
        return NONE;
      }
    }
    return !sound ? NONE : end == 0 ? versions.initial(key) : order.get(orderStart[key] + end - 1);
  }

  private static int commonPrefix(List<?> first, List<?> second) {
    int most = Math.min(first.size(), second.size());
    int length = 0;
    while (length < most && areSame(first.get(length), second.get(length))) {
      length++;
    }
    return length;
  }

  private static boolean areSame(@Nullable Object one, @Nullable Object other) {
    return Objects.equals(one, other) || Objects.equals(Values.normal(one), Values.normal(other));
  }

  /** Whether two committed appends are in opposite orders, which no dirty read can explain. */
  private boolean areSwapped(int read, int place) {
    int key = accesses.key(read);
    int mine = accesses.writeOf(key, accesses.elements(read).get(place));
    int theirs = order.get(orderStart[key] + place);
    return mine != NONE
        && theirs != NONE
        && versions.isKnown(mine)
        && accesses.ending(accesses.transaction(mine)) == Ending.DONE
        && accesses.ending(accesses.transaction(theirs)) == Ending.DONE
        && accesses.elements(read).stream().anyMatch(item -> accesses.writeOf(key, item) == theirs);
  }

  private void blameElements(int read) {
    Set<Integer> met = new HashSet<>();
    for (Object element : accesses.elements(read)) {
      int write = accesses.writeOf(accesses.key(read), element);
      if (write == NONE) {
        explanations.garbageRead(read, element);
      } else if (!met.add(write)) {
        explanations.duplicateElement(read, write);
      } else if (!isLive(write)) {
        explanations.abortedRead(read, write);
      }
    }
  }
}
