package dev.orrery.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.states.Move;
import dev.orrery.internal.states.Probe;
import dev.orrery.internal.states.Start;
import dev.orrery.internal.states.Trail;
import dev.orrery.internal.world.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a behaviour that breaks one liveness property: a way to a state where its cause holds,
 * and from there, without its effect ever holding, into a fair loop.
 *
 * <p>A loop is fair if every task that is enabled in all its states is taken in it. Staying in one
 * state for ever is a loop too. Going round a whole component gives each task its best chance, so a
 * component holds a fair loop exactly when that tour is one.
 */
final class Lasso {
  /** A search's place: a state, and whether the effect is owed there. */
  private record Place(int state, boolean owed) {}

  private record Arrival(@Nullable Arrival from, int edge, Place place) {}

  private final Graph graph;
  private final BitSet cause;
  private final BitSet effect;
  private final int[] component;
  private final BitSet inFairLoop = new BitSet();

  Lasso(Graph graph, int property) {
    this.graph = graph;
    this.cause = graph.causes.get(property);
    this.effect = graph.effects.get(property);
    this.component = new int[graph.size()];
    BitSet inside = new BitSet();
    inside.set(0, graph.size());
    inside.andNot(effect);
    inside.andNot(graph.outOfBounds);
    Components.find(graph, inside, component, this::judge);
  }

  private void judge(List<Integer> members) {
    Set<Integer> starved = new HashSet<>(graph.enabled(members.get(0)));
    for (int state : members) {
      starved.retainAll(graph.enabled(state));
      edges(state)
          .filter(edge -> staysIn(state, edge))
          .forEach(edge -> starved.remove(graph.task(edge)));
    }
    if (starved.isEmpty()) {
      members.forEach(inFairLoop::set);
    }
  }

  /**
   * Offers lassos, each into another component and the nearest first, until one is accepted.
   *
   * @param owed whether a script has left the effect owing
   */
  void find(Probe probe, boolean owed, Failure failure, Predicate<Trail> accepts) {
    List<Place> origins =
        IntStream.range(0, graph.starts.size()).mapToObj(state -> after(owed, state)).toList();
    Set<Integer> tried = new HashSet<>();
    search(
        origins,
        edge -> true,
        arrival -> {
          int state = arrival.place.state;
          return arrival.place.owed
              && inFairLoop.get(state)
              && tried.add(component[state])
              && accepts.test(trail(probe, failure, arrival));
        });
  }

  private Trail trail(Probe probe, Failure failure, Arrival entry) {
    List<Arrival> stem = way(entry);
    List<Integer> edges = new ArrayList<>(stem.stream().skip(1).map(Arrival::edge).toList());
    int loopsFrom = edges.size();
    edges.addAll(loop(entry.place.state));
    int state = stem.get(0).place.state;
    Start start = graph.starts.get(state);
    List<Move> moves = new ArrayList<>();
    for (int edge : edges) {
      int[] here = moves.isEmpty() ? start.state : moves.get(moves.size() - 1).target;
      moves.add(probe.view(here).moves().get(edge - graph.firstEdge(state)));
      state = graph.target(edge);
    }
    return new Trail(start, moves, failure, loopsFrom);
  }

  /**
   * Goes to the nearest place that excuses or serves a task still starved, until none is, and then
   * home.
   */
  private List<Integer> loop(int home) {
    List<Integer> edges = new ArrayList<>();
    Set<Integer> starved = new HashSet<>(graph.enabled(home));
    int state = home;
    while (!starved.isEmpty() || state != home) {
      Predicate<Arrival> helps =
          arrival ->
              arrival.from != null
                  && (starved.isEmpty()
                      ? arrival.place.state == home
                      : starved.contains(graph.task(arrival.edge))
                          || !graph.enabled(arrival.place.state).containsAll(starved));
      Arrival found =
          requireNonNull(
              search(List.of(new Place(state, true)), edge -> staysIn(home, edge), helps));
      for (Arrival arrival : way(found).stream().skip(1).toList()) {
        edges.add(arrival.edge);
        state = arrival.place.state;
        starved.remove(graph.task(arrival.edge));
        starved.retainAll(graph.enabled(state));
      }
    }
    return edges;
  }

  /**
   * Breadth first. The goal sees every edge, also one into a place that has been reached before.
   */
  private @Nullable Arrival search(
      List<Place> origins, IntPredicate mayTake, Predicate<Arrival> goal) {
    Deque<Arrival> queue = new ArrayDeque<>();
    origins.forEach(origin -> queue.add(new Arrival(null, -1, origin)));
    Set<Place> reached = new HashSet<>();
    for (Arrival here = queue.poll(); here != null; here = queue.poll()) {
      Arrival from = here;
      if (goal.test(here)) {
        return here;
      } else if (reached.add(here.place)) {
        edges(here.place.state)
            .filter(mayTake)
            .forEach(
                edge ->
                    queue.add(new Arrival(from, edge, after(from.place.owed, graph.target(edge)))));
      }
    }
    return null;
  }

  private Place after(boolean owed, int state) {
    return new Place(state, (owed || cause.get(state)) && !effect.get(state));
  }

  private static List<Arrival> way(Arrival last) {
    List<Arrival> way = new ArrayList<>();
    for (Arrival arrival = last; arrival != null; arrival = arrival.from) {
      way.add(arrival);
    }
    Collections.reverse(way);
    return way;
  }

  private IntStream edges(int state) {
    return IntStream.range(graph.firstEdge(state), graph.firstEdge(state + 1));
  }

  private boolean staysIn(int member, int edge) {
    return graph.task(edge) != Graph.FAULT && component[graph.target(edge)] == component[member];
  }
}
