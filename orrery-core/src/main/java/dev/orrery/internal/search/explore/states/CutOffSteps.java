package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.engine.ConnectionEvent;
import dev.orrery.internal.util.values.Shape;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The timers, actions and types of message that {@code bounds().within} keeps out of a search: each
 * is possible only outside the bound, or always sends messages and leaves the bound as it does so.
 * Workers share an instance.
 */
final class CutOffSteps {
  /** Timers are here without their numbers, since a bound may well end a series of them. */
  private final Set<String> searched = ConcurrentHashMap.newKeySet();

  private final Set<String> cutOff = ConcurrentHashMap.newKeySet();

  /** What a result calls a step, or null if it is a fault or a recovery. */
  static @Nullable String nameOf(@Nullable InternedMessage message, Step.@Nullable OnNode step) {
    if (message != null) {
      Object payload = message.payload();
      return payload instanceof ConnectionEvent ? null : "message " + Shape.of(payload).name();
    } else if (step instanceof Step.Act act) {
      return "action " + act.action();
    }
    return step instanceof Step.Fire fire ? "timer " + fire.timer() : null;
  }

  boolean isSearched(String name) {
    return searched.contains(seriesOf(name));
  }

  void searched(String name) {
    searched.add(seriesOf(name));
  }

  void cutOff(@Nullable String name) {
    if (name != null) {
      cutOff.add(name);
    }
  }

  void addAll(CutOffSteps other) {
    searched.addAll(other.searched);
    cutOff.addAll(other.cutOff);
  }

  List<String> neverSearched() {
    return cutOff.stream().filter(name -> !isSearched(name)).sorted().toList();
  }

  private static String seriesOf(String name) {
    return name.startsWith("timer ") ? name.replaceAll("\\d+", "") : name;
  }
}
