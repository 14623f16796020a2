package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The plain search that most checkers use, as a baseline: Wing and Gong's backtracking over a
 * linked list of calls and returns, with Lowe's cache of (operations taken, state) and a split by
 * key.
 */
final class WingGongLowe {
  private static final class Link {
    final int operation;
    final long position;

    /** Of a call, its return. */
    final @Nullable Link end;

    Link previous = this;
    Link next = this;

    Link(int operation, long position, @Nullable Link end) {
      this.operation = operation;
      this.position = position;
      this.end = end;
    }

    void lift() {
      previous.next = next;
      next.previous = previous;
    }

    void restore() {
      previous.next = this;
      next.previous = this;
    }
  }

  private record Tried(BitSet taken, Object state) {}

  private record Frame(Link call, Object state) {}

  private WingGongLowe() {}

  /** For registers and key-value stores that start empty. */
  static boolean isLinearizable(History history) {
    return history.entries().stream()
        .filter(entry -> entry.ending() != Ending.FAILED)
        .collect(Collectors.groupingBy(entry -> String.valueOf(entry.key())))
        .values()
        .stream()
        .allMatch(WingGongLowe::search);
  }

  private static boolean search(List<Entry> operations) {
    Link head = list(operations);
    Set<Tried> cache = new HashSet<>();
    Deque<Frame> stack = new ArrayDeque<>();
    BitSet taken = new BitSet();
    Object state = "";
    Link at = head.next;
    while (at.operation >= 0) {
      if (at.end != null) {
        Object next = step(state, operations.get(at.operation));
        taken.set(at.operation);
        if (next != null && cache.add(new Tried((BitSet) taken.clone(), next))) {
          stack.push(new Frame(at, state));
          state = next;
          at.lift();
          at.end.lift();
          at = head;
        } else {
          taken.clear(at.operation);
        }
      } else if (stack.isEmpty()) {
        return false;
      } else {
        state = stack.element().state;
        at = stack.pop().call;
        taken.clear(at.operation);
        requireNonNull(at.end).restore();
        at.restore();
      }
      at = at.next;
    }
    return true;
  }

  private static Link list(List<Entry> operations) {
    List<Link> links = new ArrayList<>();
    for (int i = 0; i < operations.size(); i++) {
      Entry entry = operations.get(i);
      Link end = new Link(i, entry.ending() == Ending.DONE ? entry.ended() : Long.MAX_VALUE, null);
      links.add(new Link(i, entry.invoked(), end));
      links.add(end);
    }
    links.sort(Comparator.comparingLong(link -> link.position));
    Link head = new Link(-1, 0, null);
    for (Link link : links) {
      link.previous = head.previous;
      link.next = head;
      link.restore();
    }
    return head;
  }

  private static @Nullable Object step(Object state, Entry entry) {
    boolean unknown = entry.ending() != Ending.DONE;
    return switch (entry.function()) {
      case "read", "get" ->
          unknown || state.equals(Objects.requireNonNullElse(entry.result(), "")) ? state : null;
      case "append" -> state.toString() + entry.value();
      case "cas" -> {
        List<?> pair = (List<?>) requireNonNull(entry.value());
        boolean matches = state.equals(pair.get(0));
        boolean fits = unknown || matches != Boolean.FALSE.equals(entry.result());
        yield !fits ? null : matches ? pair.get(1) : state;
      }
      default -> entry.value();
    };
  }
}
