package dev.orrery.internal.states;

import dev.orrery.evidence.Event;
import dev.orrery.internal.values.Fingerprint;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Journal;
import dev.orrery.trace.Step;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way in which a step at a node can turn out. */
final class Outcome {
  /** What a step does to the nodes, the network and the evidence. */
  record Effects(
      List<Local> locals,
      List<Letter> sent,
      List<Lane> emptied,
      List<Journal.Mark> marks,
      List<Event> events,
      @Nullable Failure failure) {}

  /**
   * What it takes to get this outcome and not another.
   *
   * @param draws the random choices, and with a clock the timers' jitter
   * @param crash a crash to arm first
   * @param faults the faults that strike inside the step
   */
  record Luck(List<Long> draws, Step.@Nullable Crash crash, List<Injected> faults) {}

  /** A fault inside a step: the index of its rule, and of the node that it strikes. */
  record Injected(int rule, int node) {}

  final Effects effects;
  final Luck luck;

  /** The {@code sometimes} properties that handlers marked, and whether they held. */
  final Map<String, Boolean> marked;

  // The same in the form that the hot path wants.
  final int node;
  final int local;
  final int[] sent;

  /** Whether it only changes one node and sends. */
  final boolean isPlain;

  /** Whether it changes nothing at all. */
  final boolean isIdle;

  /** Whether it has been counted as covered. A race only counts it twice. */
  boolean covered;

  Outcome(Local before, Effects effects, Luck luck, Map<String, Boolean> marked) {
    this.effects = effects;
    this.luck = luck;
    this.marked = marked;
    this.node = before.index;
    this.local = effects.locals.get(0).id;
    this.sent = effects.sent.stream().mapToInt(letter -> letter.id).toArray();
    this.isPlain =
        effects.locals.size() == 1
            && effects.emptied.isEmpty()
            && !addsEvidence()
            && effects.failure == null
            && luck.faults.isEmpty();
    this.isIdle = isPlain && local == before.id && sent.length == 0;
  }

  /** That of a step in which a node becomes another and does nothing. */
  static Outcome becoming(Local before, Local after) {
    Effects effects = new Effects(List.of(after), List.of(), List.of(), List.of(), List.of(), null);
    return new Outcome(before, effects, new Luck(List.of(), null, List.of()), Map.of());
  }

  boolean addsEvidence() {
    return !effects.marks.isEmpty() || !effects.events.isEmpty();
  }

  /** The same for outcomes that nothing can tell apart. */
  long print() {
    long print = Fingerprint.of(List.of(effects.marks, effects.events, luck.faults, marked));
    for (Item item : Stream.concat(effects.locals.stream(), effects.sent.stream()).toList()) {
      print = Mix.of(print, item.print);
    }
    return effects.failure == null ? print : Mix.of(print, effects.failure.signature());
  }
}
