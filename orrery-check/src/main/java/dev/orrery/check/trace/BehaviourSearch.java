package dev.orrery.check.trace;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Texts;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.util.spec.Parts;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Searches for a behaviour of a spec that takes every event.
 *
 * <p>It goes on from wherever the most events are explained, less the unlogged actions just taken.
 * So it runs straight through a log that leaves little open, and cannot be lost in an endless run
 * of unlogged actions.
 */
final class BehaviourSearch<S> {
  /** The most dead ends that are compared for the most telling mismatch. */
  private static final int MOST_DEAD_ENDS = 200;

  /** The last link of a behaviour: an event or, if that is null, an unlogged action. */
  record Link<S>(
      @Nullable Link<S> before, EventSequences.@Nullable Item<S> item, List<Object> actions) {}

  /** A place in the log together with a state of the spec. */
  private final class Point {
    final int[] cursor;
    final int explained;
    final S state;
    final int unloggedRun;
    final @Nullable Link<S> behaviour;
    final long serial = serials++;

    Point(int[] cursor, int explained, S state, int unloggedRun, @Nullable Link<S> behaviour) {
      this.cursor = cursor;
      this.explained = explained;
      this.state = state;
      this.unloggedRun = unloggedRun;
      this.behaviour = behaviour;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof BehaviourSearch<?>.Point that
          && Arrays.equals(cursor, that.cursor)
          && state.equals(that.state);
    }

    @Override
    public int hashCode() {
      return 1_000_003 * Arrays.hashCode(cursor) + state.hashCode();
    }
  }

  private final Parts<S> spec;
  private final SpecStepper<S> stepper;
  private final EventSequences<S> lanes;
  private final List<String> unlogged;
  private final int mostUnlogged;
  private final PriorityQueue<Point> open =
      new PriorityQueue<>(
          Comparator.comparingInt((Point p) -> p.unloggedRun - p.explained)
              .thenComparingLong(p -> -p.serial));

  /** The shortest unlogged run with which each point was reached. */
  private Map<Point, Integer> seen = new HashMap<>();

  private final List<Point> furthest = new ArrayList<>();
  private boolean hitUnloggedLimit;
  private long serials;

  BehaviourSearch(Parts<S> spec, EventSequences<S> lanes, List<String> unlogged, int mostUnlogged) {
    this.spec = spec;
    this.stepper = new SpecStepper<>(spec);
    this.lanes = lanes;
    this.unlogged = unlogged;
    this.mostUnlogged = mostUnlogged;
  }

  Finding run(long budget) {
    for (S initial : spec.initial()) {
      if (!stepper.isAllowed(initial, "")) {
        throw new BadInputException(
            "an initial state of the spec breaks one of its own conditions: "
                + Texts.shortened(Text.of(initial)));
      }
      offer(new Point(new int[lanes.count()], 0, initial, 0, null));
    }
    while (!open.isEmpty()) {
      Point point = open.remove();
      if (point.explained == lanes.events()) {
        return Finding.passed();
      }
      noteProgress(point);
      if (stepper.work() > budget) {
        return Finding.inconclusive(
            "the budget of "
                + budget
                + " states ran out with "
                + furthest.get(0).explained
                + " of "
                + Text.count(lanes.events(), "event")
                + " explained; raise it, or log more of the state or of causality");
      }
      expand(point);
    }
    return rejection().toFinding();
  }

  private void noteProgress(Point point) {
    if (!furthest.isEmpty() && point.explained > furthest.get(0).explained) {
      furthest.clear();
    }
    if (furthest.isEmpty()
        || (point.explained == furthest.get(0).explained && furthest.size() < MOST_DEAD_ENDS)) {
      furthest.add(point);
    }
  }

  private void expand(Point point) {
    List<Point> next = new ArrayList<>();
    addUnlogged(point, next);
    for (int lane = lanes.count() - 1; lane >= 0; lane--) {
      EventSequences.Item<S> item = lanes.next(point.cursor, lane);
      if (item != null && item.claim() != null) {
        if (!item.counts()) {
          // It fits every state and changes none, so there is no point in trying it anywhere else.
          next.clear();
          addEvent(point, lane, item, item.claim(), next);
          break;
        }
        addEvent(point, lane, item, item.claim(), next);
      }
    }
    if (open.isEmpty() && next.size() == 1 && next.get(0).explained > point.explained) {
      // The only way on: nothing behind it can be met again, so nothing need be kept or hashed.
      seen = new HashMap<>();
      open.add(next.get(0));
    } else {
      next.forEach(this::offer);
    }
  }

  private void addEvent(
      Point point, int lane, EventSequences.Item<S> item, Claim<S> claim, List<Point> next) {
    int[] cursor = point.cursor.clone();
    cursor[lane]++;
    for (SpecStepper.Reached<S> reached : stepper.follow(point.state, claim)) {
      // An event that says nothing does not end a run of unlogged actions.
      int run = item.counts() ? 0 : point.unloggedRun;
      next.add(
          new Point(
              cursor,
              point.explained + 1,
              reached.state(),
              run,
              new Link<>(point.behaviour, item, reached.actions())));
    }
  }

  private void addUnlogged(Point point, List<Point> next) {
    for (SpecStepper.Reached<S> reached : stepper.successors(point.state, unlogged)) {
      Link<S> link = new Link<>(point.behaviour, null, reached.actions());
      Point after =
          new Point(point.cursor, point.explained, reached.state(), point.unloggedRun + 1, link);
      if (after.unloggedRun <= mostUnlogged) {
        next.add(after);
      } else if (!seen.containsKey(after)) {
        hitUnloggedLimit = true;
      }
    }
  }

  private void offer(Point point) {
    Integer known = seen.get(point);
    if (known == null || (mostUnlogged != Integer.MAX_VALUE && point.unloggedRun < known)) {
      seen.put(point, point.unloggedRun);
      open.add(point);
    }
  }

  private Rejection<S> rejection() {
    Rejection<S> best = null;
    for (Point point : furthest) {
      for (int lane = 0; lane < lanes.count(); lane++) {
        EventSequences.Item<S> item = lanes.next(point.cursor, lane);
        if (item != null) {
          Mismatch mismatch =
              item.claim() == null
                  ? new Mismatch.NoRule(Text.of(point.state))
                  : stepper.diagnose(point.state, item.claim());
          if (best == null || mismatch.distance() < best.mismatch().distance()) {
            best =
                new Rejection<>(
                    point.explained,
                    lanes.events(),
                    point.behaviour,
                    item,
                    mismatch,
                    othersWaiting(point, item),
                    hitUnloggedLimit ? mostUnlogged : -1);
          }
        }
      }
    }
    return requireNonNull(best);
  }

  private List<LoggedEvent> othersWaiting(Point point, EventSequences.Item<S> blamed) {
    List<LoggedEvent> others = new ArrayList<>();
    for (int lane = 0; lane < lanes.count(); lane++) {
      EventSequences.Item<S> item = lanes.next(point.cursor, lane);
      if (item != null && item.index() != blamed.index()) {
        others.add(item.event());
      }
    }
    return others;
  }
}
