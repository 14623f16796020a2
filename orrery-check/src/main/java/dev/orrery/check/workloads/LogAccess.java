package dev.orrery.check.workloads;

import dev.orrery.check.internal.Values;
import dev.orrery.check.workloads.Workload.Op;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One record that an operation sent or polled.
 *
 * @param key as text, since JSON makes text of the keys in a poll's map
 * @param offset null for a send that did not return it
 */
record LogAccess(Op op, boolean polled, String key, @Nullable Long offset, @Nullable Object value) {
  /** The records of a send, poll, drain or transaction, in plain calls or in Jepsen's lists. */
  static List<LogAccess> of(Workload workload, Op op) {
    List<LogAccess> accesses = new ArrayList<>();
    Object value = Values.normal(op.entry().value());
    Object result = op.done() ? Values.normal(op.entry().result()) : null;
    if (op.is("txn") || (op.entry().key() == null && (areSteps(value) || areSteps(result)))) {
      addSteps(workload, op, value, result, accesses);
    } else if (op.is("send")) {
      Long offset = result == null ? null : workload.whole(op, result);
      accesses.add(new LogAccess(op, false, key(op.entry().key()), offset, value));
    } else {
      addPolled(workload, op, result, accesses);
    }
    return accesses;
  }

  static String key(@Nullable Object key) {
    return key instanceof String text ? text : Values.text(Values.normal(key));
  }

  private static boolean areSteps(@Nullable Object value) {
    return value instanceof List<?> steps
        && !steps.isEmpty()
        && steps.stream().allMatch(step -> is(step, "send") || is(step, "poll"));
  }

  private static boolean is(@Nullable Object step, String function) {
    return step instanceof List<?> parts
        && !parts.isEmpty()
        && function.equals(parts.get(0))
        && (function.equals("send") ? parts.size() == 3 : parts.size() <= 2);
  }

  /**
   * A send is invoked as {@code [send key value]}, and returns {@code [send key [offset value]]}.
   */
  private static void addSteps(
      Workload workload,
      Op op,
      @Nullable Object value,
      @Nullable Object result,
      List<LogAccess> accesses) {
    Collection<?> steps = workload.items(op, result == null ? value : result);
    if (value instanceof List<?> asked && asked.size() != steps.size()) {
      throw workload.misfit(op, "it returns other steps than it was invoked with");
    }
    int place = 0;
    for (Object step : steps) {
      if (step instanceof List<?> poll && is(step, "poll")) {
        addPolled(workload, op, result == null || poll.size() < 2 ? null : poll.get(1), accesses);
      } else if (step instanceof List<?> send && is(step, "send")) {
        boolean asInvoked = value instanceof List<?> asked && step.equals(asked.get(place));
        // A file without invocations has the completion in their place.
        boolean hasOffset =
            result != null
                && send.get(2) instanceof List<?>
                && (!asInvoked || result.equals(value));
        accesses.add(
            hasOffset
                ? record(workload, op, false, key(send.get(1)), send.get(2))
                : new LogAccess(op, false, key(send.get(1)), null, send.get(2)));
      } else {
        throw workload.misfit(op, "a step is [send key value] or [poll], not " + Values.text(step));
      }
      place++;
    }
  }

  private static void addPolled(
      Workload workload, Op op, @Nullable Object result, List<LogAccess> accesses) {
    if (result instanceof Map<?, ?> byKey) {
      // A map's own order may differ from one JVM to the next, and the finding must not.
      byKey.keySet().stream()
          .sorted(Comparator.comparing(key -> key(key)))
          .forEach(key -> addPairs(workload, op, key(key), byKey.get(key), accesses));
    } else {
      addPairs(workload, op, key(op.entry().key()), result, accesses);
    }
  }

  private static void addPairs(
      Workload workload, Op op, String key, @Nullable Object pairs, List<LogAccess> accesses) {
    workload.items(op, pairs).forEach(pair -> accesses.add(record(workload, op, true, key, pair)));
  }

  private static LogAccess record(
      Workload workload, Op op, boolean polled, String key, @Nullable Object given) {
    if (!(given instanceof List<?> pair) || pair.size() != 2) {
      throw workload.misfit(op, "a record is [offset value], not " + Values.text(given));
    }
    Long offset = !polled && pair.get(0) == null ? null : workload.whole(op, pair.get(0));
    return new LogAccess(op, polled, key, offset, pair.get(1));
  }

  @Override
  public String toString() {
    return op
        + (polled ? " polled " : " sent ")
        + Values.text(value)
        + (offset == null ? "" : " at offset " + offset)
        + (key.equals("null") ? "" : " of key " + key);
  }
}
