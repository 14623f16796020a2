package dev.orrery.examples.raft;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A log as an immutable value. Indices start at 1, and index 0 is the empty prefix. */
public record Log(List<LogEntry> entries) {
  /** The log of a new node. */
  public static final Log EMPTY = new Log(List.of());

  public Log {
    entries = List.copyOf(entries);
  }

  /** The index of the last entry. */
  public int last() {
    return entries.size();
  }

  /** The entry at an index from 1 to {@link #last()}. */
  public LogEntry get(int index) {
    return entries.get(index - 1);
  }

  /** The term of an entry, or 0 where there is none. */
  public int termAt(int index) {
    return index == 0 || index > last() ? 0 : get(index).term();
  }

  /** The highest index of a signature that is not above a limit, or 0. */
  public int signatureUpTo(int limit) {
    int index = Math.min(limit, last());
    while (index > 0 && !(get(index) instanceof LogEntry.Signature)) {
      index--;
    }
    return index;
  }

  /** The index of the last signature, or 0. */
  public int lastSignature() {
    return signatureUpTo(last());
  }

  /** Whether a candidate's last signature is at least as recent as this log's. */
  boolean isNoNewerThan(int signatureTerm, int signatureIndex) {
    int ownIndex = lastSignature();
    int ownTerm = termAt(ownIndex);
    return signatureTerm != ownTerm ? signatureTerm > ownTerm : signatureIndex >= ownIndex;
  }

  /** The highest index at which this log can agree with one that has this term at this index. */
  int highestPossibleMatch(int term, int index) {
    int match = Math.min(index, last());
    while (termAt(match) > term) {
      match--;
    }
    return match;
  }

  /** Whether both logs reach an index and are equal up to it. */
  public boolean agreesWith(Log other, int upTo) {
    if (upTo > last() || upTo > other.last()) {
      return false;
    }
    for (int i = upTo - 1; i >= 0; i--) {
      if (!Objects.equals(entries.get(i), other.entries.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** The entries after one index, up to and including another. */
  List<LogEntry> between(int after, int upTo) {
    return after == upTo ? List.of() : List.copyOf(entries.subList(after, upTo));
  }

  Log upTo(int index) {
    return new Log(between(0, index));
  }

  Log plus(List<LogEntry> more) {
    List<LogEntry> longer = new ArrayList<>(last() + more.size());
    longer.addAll(entries);
    longer.addAll(more);
    return new Log(longer);
  }

  @Override
  public String toString() {
    return entries.toString();
  }
}
