package dev.orrery.examples.routes;

import dev.orrery.Context;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The dead hops that a relay remembers and the nodes that it doubts, with their timers. */
final class Suspicions {
  static final String DOUBT_TIMER = "doubt-";
  static final String HOP_TIMER = "hop-";
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Set<Hop> dead = new HashSet<>();

  /** The dead hops whose timers still run. */
  private final Set<Hop> timed = new HashSet<>();

  private final Set<Integer> doubted = new TreeSet<>();

  static String doubtTimer(int node) {
    return DOUBT_TIMER + node;
  }

  Set<Hop> dead() {
    return Collections.unmodifiableSet(dead);
  }

  List<Integer> doubted() {
    return List.copyOf(doubted);
  }

  int runningTimers() {
    return timed.size() + doubted.size();
  }

  boolean isDead(Route path) {
    return !dead.isEmpty() && path.any(dead::contains);
  }

  boolean isDoubtful(Route path) {
    return path.any(hop -> doubted.contains(hop.node()));
  }

  /** Remembers a dead hop, and says whether that is news. */
  boolean remember(Context<RouteMessage> context, Hop hop) {
    if (!dead.add(hop)) {
      return false;
    }
    timed.add(hop);
    context.setTimer(hop.timer(), PATIENCE);
    return true;
  }

  void doubt(Context<RouteMessage> context, int node) {
    doubted.add(node);
    context.setTimer(doubtTimer(node), PATIENCE);
  }

  /**
   * Expires one hop's timer, or lifts a doubt and with it the timers of the hops from that node.
   */
  void onTimer(Context<RouteMessage> context, String timer) {
    doubted.removeIf(node -> doubtTimer(node).equals(timer));
    List<String> over =
        timed.stream()
            .filter(hop -> hop.timer().equals(timer) || doubtTimer(hop.from()).equals(timer))
            .map(Hop::timer)
            .sorted()
            .toList();
    over.forEach(context::cancelTimer);
    timed.removeIf(hop -> over.contains(hop.timer()));
  }

  /** Forgets the hops whose timers are over, except those that a stored offer contains. */
  void forget(Predicate<Hop> stored) {
    dead.removeIf(hop -> !timed.contains(hop) && !stored.test(hop));
  }
}
