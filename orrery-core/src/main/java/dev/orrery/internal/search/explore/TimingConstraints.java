package dev.orrery.internal.search.explore;

import static java.util.stream.Collectors.joining;

import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.result.RequiredTiming;
import dev.orrery.internal.search.explore.states.PathReplayer;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Difference constraints on the times of a counterexample's steps, from the real lengths of its
 * timers.
 *
 * <p>Every constraint has the form "step b comes at least w after step a". A timer gives two, one
 * for each end of its range, and a message gives one, in which w is minus the delay allowed. Times
 * exist unless the constraints form a cycle of positive length. The least delay is the one at which
 * the last such cycle goes, and that cycle is the explanation.
 */
final class TimingConstraints {
  /** Nothing is delayed for longer than this, which is 36 years, and sums of it do not overflow. */
  private static final long LONGEST = Long.MAX_VALUE / 8;

  /** A timer that a step set. */
  static final class TimerSpan {
    private final String node;
    private final String name;
    private final int setIn;
    private final long min;
    private final long max;
    private final boolean mayBeLate;
    private int firedIn = -1;

    TimerSpan(String node, String name, int setIn, long min, long max, boolean mayBeLate) {
      this.node = node;
      this.name = name;
      this.setIn = setIn;
      this.min = Math.min(min, LONGEST);
      this.max = Math.min(max, LONGEST);
      this.mayBeLate = mayBeLate;
    }

    int setIn() {
      return setIn;
    }
  }

  private record Constraint(
      int after, int step, long gap, @Nullable TimerSpan span, @Nullable MessageId message) {}

  private final long start;
  private final List<Constraint> constraints = new ArrayList<>();

  /** The messages that are constants of an enum, whose type says little. */
  private final Map<MessageId, String> constants = new HashMap<>();

  /** The constraints of the messages that were delivered, the last first. */
  private final List<Constraint> deliveries = new ArrayList<>();

  private final List<TimerSpan> jittered = new ArrayList<>();
  private long[] times = {};
  private long delay;
  private boolean possible;

  /** The constraints that rule out any shorter delay, or any timing at all. */
  private List<Constraint> cycle = List.of();

  TimingConstraints(long start) {
    this.start = start;
  }

  void set(TimerSpan span) {
    if (span.min < span.max) {
      jittered.add(span);
    }
  }

  /**
   * Notes that a timer fired in a step, or had not yet fired when that step cancelled it or ended
   * the run.
   */
  void ended(TimerSpan span, int step, boolean fired) {
    if (fired) {
      span.firedIn = step;
      constraints.add(new Constraint(span.setIn, step, span.min, span, null));
    }
    if (!span.mayBeLate) {
      constraints.add(new Constraint(step, span.setIn, -span.max, span, null));
    }
  }

  void travelled(Envelope message, int sent, int arrived) {
    constraints.add(new Constraint(arrived, sent, 0, null, message.id()));
    if (message.payload() instanceof Enum<?> constant) {
      constants.put(message.id(), constant.name());
    }
  }

  /** Like {@link #travelled}, for a message that its receiver then acted on. */
  void delivered(Envelope message, int sent, int arrived) {
    travelled(message, sent, arrived);
    deliveries.add(0, constraints.get(constraints.size() - 1));
  }

  TimingConstraints solve(int steps) {
    IntStream.range(0, steps)
        .forEach(step -> constraints.add(new Constraint(step, step + 1, 0, null, null)));
    constraints.sort(Comparator.comparingInt(Constraint::after));
    times = new long[steps + 1];
    List<Constraint> obstacle = findCycle(constraints, delay, times);
    while (!obstacle.isEmpty()) {
      cycle = obstacle;
      long messages = cycle.stream().filter(constraint -> constraint.message != null).count();
      if (messages == 0) {
        return this;
      }
      delay = (cycle.stream().mapToLong(Constraint::gap).sum() + messages - 1) / messages;
      obstacle = findCycle(constraints, delay, times);
    }
    possible = true;
    attributeToDelivery();
    return this;
  }

  /**
   * Picks the message that explains the delay: the last one delivered that alone needs all of it.
   * Others in flight are late too, but play no part.
   */
  private void attributeToDelivery() {
    deliveries.stream()
        .filter(late -> delay > 0 && times[late.after] - times[late.step] == delay)
        .map(late -> constraints.stream().filter(d -> d.message == null || d.equals(late)).toList())
        .map(alone -> findCycle(alone, delay - 1, new long[times.length]))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .ifPresent(found -> cycle = found);
  }

  /**
   * Pushes each step as late as the constraints force it (Bellman and Ford), and gives a cycle if
   * that never ends.
   */
  private static List<Constraint> findCycle(
      List<Constraint> constraints, long delay, long[] times) {
    Arrays.fill(times, 0);
    @Nullable Constraint[] cause = new Constraint[times.length];
    while (true) {
      int pushed = -1;
      for (Constraint constraint : constraints) {
        long earliest =
            times[constraint.after] + constraint.gap - (constraint.message == null ? 0 : delay);
        if (earliest > times[constraint.step]) {
          times[constraint.step] = earliest;
          cause[constraint.step] = constraint;
          pushed = constraint.step;
        }
      }
      List<Constraint> found = pushed < 0 ? List.of() : cycleBehind(pushed, cause);
      if (pushed < 0 || !found.isEmpty()) {
        return found;
      }
    }
  }

  private static List<Constraint> cycleBehind(int step, @Nullable Constraint[] cause) {
    List<Constraint> chain = new ArrayList<>();
    Map<Integer, Integer> places = new HashMap<>();
    for (Constraint constraint = cause[step];
        constraint != null;
        constraint = cause[constraint.after]) {
      Integer first = places.putIfAbsent(constraint.step, chain.size());
      if (first != null) {
        return chain.subList(first, chain.size());
      }
      chain.add(constraint);
    }
    return List.of();
  }

  boolean isPossible() {
    return possible;
  }

  long delay() {
    return delay;
  }

  /** The timing that takes the steps at the times found. */
  PathReplayer.StepTiming timing() {
    Iterator<TimerSpan> spans = jittered.iterator();
    return !possible
        ? PathReplayer.StepTiming.EARLIEST
        : new PathReplayer.StepTiming() {
          private int step = 1;

          @Override
          public long nextTime() {
            return start + times[Math.min(step, times.length - 1)] - times[0];
          }

          @Override
          public long nextJitter() {
            TimerSpan span = spans.next();
            long lasted = span.firedIn < 0 ? span.max : times[span.firedIn] - times[span.setIn];
            return Math.min(lasted, span.max) - span.min;
          }

          @Override
          public void took(Step taken) {
            step++;
          }
        };
  }

  /**
   * Describes the timing, such as {@code needs Offer 5 -> 2 delayed for more than 1s (timer
   * doubt)}.
   */
  String describe() {
    if (!possible) {
      return "no timing makes this possible: "
          + timers(false)
          + " would fire first, before "
          + timers(true);
    } else if (delay == 0) {
      return "possible with no delay";
    }
    String late =
        messages().stream()
            .map(id -> constants.getOrDefault(id, id.type()) + " " + id.from() + " -> " + id.to())
            .distinct()
            .collect(joining(" or "));
    return "needs "
        + late
        + " delayed for more than "
        + Text.duration(delay)
        + " ("
        + timers(true)
        + ")";
  }

  /** The timing as a result and a trace keep it. */
  RequiredTiming required() {
    return new RequiredTiming(
        possible,
        describe(),
        delay,
        messages(),
        spans(true).map(span -> new RequiredTiming.Timer(span.node, span.name)).toList());
  }

  private List<MessageId> messages() {
    return cycle.stream()
        .sorted(Comparator.comparingInt(Constraint::step))
        .flatMap(constraint -> Stream.ofNullable(constraint.message))
        .toList();
  }

  private Stream<TimerSpan> spans(boolean fired) {
    return cycle.stream()
        .filter(constraint -> (constraint.after < constraint.step) == fired)
        .flatMap(constraint -> Stream.ofNullable(constraint.span));
  }

  private String timers(boolean fired) {
    return spans(fired)
        .map(span -> "timer " + span.name + (possible ? "" : " of " + span.node))
        .distinct()
        .sorted()
        .collect(joining(" and "));
  }
}
