package dev.orrery.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.states.Move;
import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Start;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * All the states and moves of a system, numbered breadth first, as the search for loops needs them.
 */
final class Graph {
  /** A list of numbers that grows. */
  private static final class Ints {
    int[] values = new int[1024];
    int size;

    void add(int value) {
      if (size == values.length) {
        values = Arrays.copyOf(values, size + size / 2);
      }
      values[size++] = value;
    }
  }

  /** The task of a move that nothing forces. */
  static final int UNFAIR = -1;

  /** The task of a fault, which can come before a loop and not in it. */
  static final int FAULT = -2;

  final List<Start> starts = new ArrayList<>();

  /** The states beyond which the bounds allow no search. Nothing is known of their future. */
  final BitSet outOfBounds = new BitSet();

  /**
   * For each liveness property, the states in which its cause holds, and those in which its effect
   * does.
   */
  final List<BitSet> causes = new ArrayList<>();

  final List<BitSet> effects = new ArrayList<>();

  private final Ints firstEdges = new Ints();
  private final Ints targets = new Ints();
  private final Ints tasks = new Ints();

  /** Empty if the allowance ran out first. */
  static Optional<Graph> of(Probe probe, List<Start> starts, int properties, Allowance allowance) {
    Graph graph = new Graph();
    for (int property = 0; property < properties; property++) {
      graph.causes.add(new BitSet());
      graph.effects.add(new BitSet());
    }
    Map<Long, Integer> numbers = new HashMap<>();
    Map<Long, Integer> taskNumbers = new HashMap<>();
    Deque<int[]> queue = new ArrayDeque<>();
    for (Start start : starts) {
      if (numbers.putIfAbsent(start.print, numbers.size()) == null) {
        graph.starts.add(start);
        queue.add(start.state);
      }
    }
    while (!queue.isEmpty() && !allowance.isSpent()) {
      for (Move move : graph.addState(probe, queue.poll())) {
        if (numbers.putIfAbsent(move.print, numbers.size()) == null) {
          queue.add(move.target);
        }
        graph.targets.add(requireNonNull(numbers.get(move.print)));
        graph.tasks.add(
            move.isFair()
                ? taskNumbers.computeIfAbsent(move.task(), task -> taskNumbers.size())
                : move.isFault() ? FAULT : UNFAIR);
      }
    }
    graph.firstEdges.add(graph.targets.size);
    return queue.isEmpty() ? Optional.of(graph) : Optional.empty();
  }

  private List<Move> addState(Probe probe, int[] state) {
    int number = firstEdges.size;
    firstEdges.add(targets.size);
    for (int property = 0; property < causes.size(); property++) {
      causes.get(property).set(number, probe.holds(property, true, state));
      effects.get(property).set(number, probe.holds(property, false, state));
    }
    Probe.View view = probe.view(state);
    outOfBounds.set(number, view.outOfBounds());
    return view.moves();
  }

  int size() {
    return firstEdges.size - 1;
  }

  /**
   * A state's edges are those from its first up to the next state's first, in the order of its
   * moves.
   */
  int firstEdge(int state) {
    return firstEdges.values[state];
  }

  int target(int edge) {
    return targets.values[edge];
  }

  int task(int edge) {
    return tasks.values[edge];
  }

  /** The fair tasks that are enabled in a state. */
  Set<Integer> enabled(int state) {
    return IntStream.range(firstEdge(state), firstEdge(state + 1))
        .map(this::task)
        .filter(task -> task >= 0)
        .boxed()
        .collect(Collectors.toSet());
  }
}
