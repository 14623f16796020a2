package dev.orrery.internal.explore;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.states.Enactment;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.values.Text;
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
 * When the steps of a counterexample can happen, given how long its timers really last.
 *
 * <p>Every demand has the form "step b comes at least w after step a". A timer gives two, one for
 * each end of its range, and a message gives one, in which w is minus the delay allowed. Times
 * exist unless the demands form a cycle of positive length. The least delay is the one at which the
 * last such cycle goes, and that cycle is the explanation.
 */
final class Timetable {
  /** Nothing is delayed for longer than this, which is 36 years, and sums of it do not overflow. */
  private static final long LONGEST = Long.MAX_VALUE / 8;

  /** A timer that a step set. */
  static final class Alarm {
    private final String node;
    private final String name;
    private final int setIn;
    private final long min;
    private final long max;
    private final boolean mayBeLate;
    private int firedIn = -1;

    Alarm(String node, String name, int setIn, long min, long max, boolean mayBeLate) {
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

  private record Demand(
      int after, int step, long gap, @Nullable Alarm alarm, @Nullable MessageId message) {}

  private final long start;
  private final List<Demand> demands = new ArrayList<>();

  /** The demands of the messages that were delivered, the last first. */
  private final List<Demand> deliveries = new ArrayList<>();

  private final List<Alarm> jittered = new ArrayList<>();
  private long[] times = {};
  private long delay;
  private boolean possible;

  /** The demands that rule out any shorter delay, or any timing at all. */
  private List<Demand> cycle = List.of();

  Timetable(long start) {
    this.start = start;
  }

  void set(Alarm alarm) {
    if (alarm.min < alarm.max) {
      jittered.add(alarm);
    }
  }

  /** A timer fired in a step, or else had not yet when that step cancelled it or ended the run. */
  void ended(Alarm alarm, int step, boolean fired) {
    if (fired) {
      alarm.firedIn = step;
      demands.add(new Demand(alarm.setIn, step, alarm.min, alarm, null));
    }
    if (!alarm.mayBeLate) {
      demands.add(new Demand(step, alarm.setIn, -alarm.max, alarm, null));
    }
  }

  void travelled(MessageId message, int sent, int arrived) {
    demands.add(new Demand(arrived, sent, 0, null, message));
  }

  /** Like {@link #travelled}, for a message that its receiver then acted on. */
  void delivered(MessageId message, int sent, int arrived) {
    travelled(message, sent, arrived);
    deliveries.add(0, demands.get(demands.size() - 1));
  }

  Timetable solve(int steps) {
    IntStream.range(0, steps)
        .forEach(step -> demands.add(new Demand(step, step + 1, 0, null, null)));
    demands.sort(Comparator.comparingInt(Demand::after));
    times = new long[steps + 1];
    List<Demand> obstacle = findCycle(demands, delay, times);
    while (!obstacle.isEmpty()) {
      cycle = obstacle;
      long messages = cycle.stream().filter(demand -> demand.message != null).count();
      if (messages == 0) {
        return this;
      }
      delay = (cycle.stream().mapToLong(Demand::gap).sum() + messages - 1) / messages;
      obstacle = findCycle(demands, delay, times);
    }
    possible = true;
    blameADelivery();
    return this;
  }

  /**
   * Whatever is in flight while a timer runs is late, though most of it plays no part. So the blame
   * goes to the last message that was delivered and that alone needs the whole delay, if any does.
   */
  private void blameADelivery() {
    deliveries.stream()
        .filter(late -> delay > 0 && times[late.after] - times[late.step] == delay)
        .map(late -> demands.stream().filter(d -> d.message == null || d.equals(late)).toList())
        .map(alone -> findCycle(alone, delay - 1, new long[times.length]))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .ifPresent(found -> cycle = found);
  }

  /**
   * Pushes each step as late as the demands force it (Bellman and Ford), and gives a cycle if that
   * never ends.
   */
  private static List<Demand> findCycle(List<Demand> demands, long delay, long[] times) {
    Arrays.fill(times, 0);
    @Nullable Demand[] cause = new Demand[times.length];
    while (true) {
      int pushed = -1;
      for (Demand demand : demands) {
        long earliest = times[demand.after] + demand.gap - (demand.message == null ? 0 : delay);
        if (earliest > times[demand.step]) {
          times[demand.step] = earliest;
          cause[demand.step] = demand;
          pushed = demand.step;
        }
      }
      List<Demand> found = pushed < 0 ? List.of() : cycleBehind(pushed, cause);
      if (pushed < 0 || !found.isEmpty()) {
        return found;
      }
    }
  }

  private static List<Demand> cycleBehind(int step, @Nullable Demand[] cause) {
    List<Demand> chain = new ArrayList<>();
    Map<Integer, Integer> places = new HashMap<>();
    for (Demand demand = cause[step]; demand != null; demand = cause[demand.after]) {
      Integer first = places.putIfAbsent(demand.step, chain.size());
      if (first != null) {
        return chain.subList(first, chain.size());
      }
      chain.add(demand);
    }
    return List.of();
  }

  boolean isPossible() {
    return possible;
  }

  long delay() {
    return delay;
  }

  /** Takes the steps at the times found. */
  Enactment.Pace pace() {
    Iterator<Alarm> alarms = jittered.iterator();
    return !possible
        ? Enactment.Pace.HURRIED
        : new Enactment.Pace() {
          private int step = 1;

          @Override
          public long nextTime() {
            return start + times[Math.min(step, times.length - 1)] - times[0];
          }

          @Override
          public long nextJitter() {
            Alarm alarm = alarms.next();
            long lasted = alarm.firedIn < 0 ? alarm.max : times[alarm.firedIn] - times[alarm.setIn];
            return Math.min(lasted, alarm.max) - alarm.min;
          }

          @Override
          public void took(Step taken) {
            step++;
          }
        };
  }

  /** Such as {@code needs Offer 5 -> 2 delayed for more than 1s (timer doubt)}. */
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
            .map(id -> id.type() + " " + id.from() + " -> " + id.to())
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

  /** What a report needs to draw the same. */
  ObjectNode toJson() {
    ObjectNode json =
        Json.object().put("possible", possible).put("text", describe()).put("nanos", delay);
    json.set("messages", Json.of(messages()));
    return json.set(
        "timers",
        Json.of(
            alarms(true).map(alarm -> Map.of("node", alarm.node, "timer", alarm.name)).toList()));
  }

  private List<MessageId> messages() {
    return cycle.stream()
        .sorted(Comparator.comparingInt(Demand::step))
        .flatMap(demand -> Stream.ofNullable(demand.message))
        .toList();
  }

  private Stream<Alarm> alarms(boolean fired) {
    return cycle.stream()
        .filter(demand -> (demand.after < demand.step) == fired)
        .flatMap(demand -> Stream.ofNullable(demand.alarm));
  }

  private String timers(boolean fired) {
    return alarms(fired)
        .map(alarm -> "timer " + alarm.name + (possible ? "" : " of " + alarm.node))
        .distinct()
        .sorted()
        .collect(joining(" and "));
  }
}
