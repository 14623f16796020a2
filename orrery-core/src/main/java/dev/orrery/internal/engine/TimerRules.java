package dev.orrery.internal.engine;

import dev.orrery.TimerRule;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rules that say when timers may fire in an exhaustive search, by the prefixes of their names.
 */
public final class TimerRules {
  private final NavigableMap<String, TimerRule> byPrefix = new TreeMap<>();

  TimerRules() {}

  void put(String prefix, TimerRule rule) {
    byPrefix.put(prefix, rule);
  }

  Collection<TimerRule> all() {
    return byPrefix.values();
  }

  public boolean exist() {
    return !byPrefix.isEmpty();
  }

  public Set<String> prefixes() {
    return Set.copyOf(byPrefix.keySet());
  }

  /** The rule with the longest prefix of a timer's name, or null if it may fire at any time. */
  public @Nullable TimerRule of(String timer) {
    for (Map.Entry<String, TimerRule> rule : byPrefix.descendingMap().entrySet()) {
      if (timer.startsWith(rule.getKey())) {
        return rule.getValue();
      }
    }
    return null;
  }
}
