package dev.orrery.check.history;

import static java.util.Objects.requireNonNull;

import dev.orrery.check.history.RegisterSemantics.Access;
import dev.orrery.check.history.RegisterSemantics.Kind;
import dev.orrery.check.internal.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides a register in O(n log n) when no value is written twice.
 *
 * <p>Each read then names its write. A write, its reads, the compare-and-set that replaces it, that
 * one's reads and so on form a chain, which any order must keep together. The history is
 * linearizable if each chain agrees with real time, and no two chains must each precede the other.
 * This is Gibbons and Korach's test of zones, with chains in place of single writes.
 */
final class UniqueWrites {
  /** One value, and what happened to it. */
  private static final class Version {
    /** Null for the initial value. */
    final @Nullable Op<Access> writer;

    /** A done operation which proves that the writer took effect. */
    @Nullable Op<Access> proof;

    @Nullable Version previous;
    @Nullable Version next;
    @Nullable Op<Access> firstEndedRead;
    @Nullable Op<Access> lastInvokedRead;
    boolean chained;

    Version(@Nullable Op<Access> writer) {
      this.writer = writer;
    }
  }

  /** The two operations of a chain that bind it most in real time. */
  private static final class Chain {
    long firstEnd = Long.MAX_VALUE;
    long lastStart = Long.MIN_VALUE;
    @Nullable Op<Access> firstEnded;
    @Nullable Op<Access> lastInvoked;

    void add(Op<Access> op) {
      if (op.ended() < firstEnd) {
        firstEnd = op.ended();
        firstEnded = op;
      }
      if (op.invoked() > lastStart) {
        lastStart = op.invoked();
        lastInvoked = op;
      }
    }
  }

  private final Map<@Nullable Object, Version> byValue;
  private final List<Version> versions = new ArrayList<>();
  private final List<Chain> chains = new ArrayList<>();

  private UniqueWrites(int size) {
    byValue = new HashMap<>(size);
  }

  /** Null if a value is written twice, or a compare-and-set found another value. */
  static @Nullable FastPathResult<Access> decide(@Nullable Object initial, List<Op<Access>> ops) {
    UniqueWrites register = new UniqueWrites(ops.size());
    register.addVersion(initial, null);
    for (Op<Access> op : ops) {
      Access access = op.effect();
      if (access.kind() == Kind.MISMATCH
          || (access.writes() && !register.addVersion(access.written(), op))) {
        return null;
      }
    }
    return new FastPathResult<>(register.findConflict(ops));
  }

  private boolean addVersion(@Nullable Object value, @Nullable Op<Access> writer) {
    Version version = new Version(writer);
    versions.add(version);
    return byValue.put(value, version) == null;
  }

  private @Nullable Conflict<Access> findConflict(List<Op<Access>> ops) {
    Conflict<Access> conflict = null;
    for (int i = 0; conflict == null && i < ops.size(); i++) {
      if (ops.get(i).effect().kind() == Kind.READ) {
        conflict = addRead(ops.get(i));
      }
    }
    for (int i = 0; conflict == null && i < versions.size(); i++) {
      Op<Access> writer = versions.get(i).writer;
      if (writer != null && writer.done()) {
        conflict = prove(versions.get(i), writer);
      }
    }
    for (int i = 0; conflict == null && i < versions.size(); i++) {
      Version version = versions.get(i);
      if (version.writer == null || (version.proof != null && version.previous == null)) {
        conflict = addChain(version);
      }
    }
    if (conflict == null) {
      conflict = findLoop();
    }
    return conflict != null ? conflict : findEntangledChains();
  }

  private @Nullable Conflict<Access> addRead(Op<Access> read) {
    Version version = byValue.get(read.effect().seen());
    if (version == null) {
      return neverWritten(read, read);
    }
    if (version.firstEndedRead == null || read.ended() < version.firstEndedRead.ended()) {
      version.firstEndedRead = read;
    }
    if (version.lastInvokedRead == null || read.invoked() > version.lastInvokedRead.invoked()) {
      version.lastInvokedRead = read;
    }
    return prove(version, read);
  }

  /** Notes that a version existed, and so did all those that it replaced by compare-and-set. */
  private @Nullable Conflict<Access> prove(Version latest, Op<Access> proof) {
    Version version = latest;
    while (version.proof == null) {
      version.proof = proof;
      if (version.writer == null || version.writer.effect().kind() != Kind.CAS) {
        break;
      }
      Version previous = byValue.get(version.writer.effect().seen());
      if (previous == null) {
        return neverWritten(proof, version.writer);
      }
      version.previous = previous;
      if (previous.next != null) {
        return conflict(version.writer, previous.next.writer);
      }
      previous.next = version;
      version = previous;
    }
    return null;
  }

  private @Nullable Conflict<Access> addChain(Version root) {
    Chain chain = new Chain();
    if (root.writer == null) {
      chain.firstEnd = Long.MIN_VALUE;
    }
    for (Version version = root; version != null; version = version.next) {
      version.chained = true;
      if (version.writer != null) {
        if (version.writer.ended() < chain.lastStart) {
          return conflict(version.writer, chain.lastInvoked);
        }
        chain.add(version.writer);
      }
      if (version.firstEndedRead != null) {
        if (version.firstEndedRead.ended() < chain.lastStart) {
          return conflict(version.firstEndedRead, chain.lastInvoked);
        }
        chain.add(version.firstEndedRead);
        chain.add(requireNonNull(version.lastInvokedRead));
      }
    }
    chains.add(chain);
    return null;
  }

  /** Compare-and-sets that each need another's value, with no write to start them. */
  private @Nullable Conflict<Access> findLoop() {
    for (Version version : versions) {
      if (version.proof != null && !version.chained) {
        return conflict(version.writer, null);
      }
    }
    return null;
  }

  /**
   * A chain must precede another if one of its operations ends before one of the other's begins.
   */
  private @Nullable Conflict<Access> findEntangledChains() {
    chains.sort(Comparator.comparingLong(chain -> chain.firstEnd));
    long[] ends = new long[chains.size()];
    int[] latestStarting = new int[chains.size()];
    for (int i = 0; i < chains.size(); i++) {
      Chain chain = chains.get(i);
      int before = Sorted.countBelow(ends, i, chain.lastStart);
      Chain rival = before == 0 ? null : chains.get(latestStarting[before - 1]);
      if (rival != null && chain.firstEnd < rival.lastStart) {
        return conflictAmong(
            Arrays.asList(
                rival.firstEnded, rival.lastInvoked, chain.firstEnded, chain.lastInvoked));
      }
      ends[i] = chain.firstEnd;
      boolean latest = i == 0 || chain.lastStart > chains.get(latestStarting[i - 1]).lastStart;
      latestStarting[i] = latest ? i : latestStarting[i - 1];
    }
    return null;
  }

  private static Conflict<Access> neverWritten(Op<Access> proof, Op<Access> observer) {
    String why =
        "No operation that may have taken effect writes "
            + Values.text(observer.effect().seen())
            + ".";
    return Conflict.exact(why, List.of(proof), List.of(observer));
  }

  private Conflict<Access> conflict(@Nullable Op<Access> one, @Nullable Op<Access> other) {
    return conflictAmong(Arrays.asList(one, other));
  }

  /** Adds the proofs of these operations, and the writers that they depend on. */
  private Conflict<Access> conflictAmong(List<@Nullable Op<Access>> culprits) {
    Map<Integer, Op<Access>> suspects = new TreeMap<>();
    for (Op<Access> op : culprits) {
      if (op != null && op.done()) {
        suspects.put(op.index(), op);
      }
      Op<Access> proof = op != null && op.effect().writes() ? versionOf(op).proof : null;
      if (proof != null) {
        suspects.put(proof.index(), proof);
      }
    }
    Map<Integer, Op<Access>> scope = new TreeMap<>();
    for (Op<Access> suspect : suspects.values()) {
      Op<Access> writer = versionOf(suspect).writer;
      while (writer != null && scope.put(writer.index(), writer) == null) {
        Version source = writer.effect().observes() ? byValue.get(writer.effect().seen()) : null;
        writer = source == null ? null : source.writer;
      }
    }
    scope.putAll(suspects);
    return new Conflict<>(List.copyOf(suspects.values()), List.copyOf(scope.values()), null, false);
  }

  private Version versionOf(Op<Access> op) {
    Access access = op.effect();
    return requireNonNull(byValue.get(access.writes() ? access.written() : access.seen()));
  }
}
