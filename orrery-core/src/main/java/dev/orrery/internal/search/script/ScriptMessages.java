package dev.orrery.internal.search.script;

import dev.orrery.Message;
import dev.orrery.Messages;
import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.engine.Network;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Step;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A script's dealings with the messages in flight. */
final class ScriptMessages {
  private static final int MAX_ROUNDS = 1000;

  private final ScriptRunner runner;
  private final Network network;
  private final IdleSelectors selectors;
  private final Set<Envelope> held = new HashSet<>();

  ScriptMessages(ScriptRunner runner, IdleSelectors selectors) {
    this.selectors = selectors;
    this.runner = runner;
    this.network = runner.simulator.network;
  }

  List<Envelope> pending(Predicate<Message> which) {
    return network.messages().stream()
        .filter(which)
        .sorted(Comparator.comparingLong(message -> message.serial))
        .toList();
  }

  /** The messages for a call that takes any number of them. */
  private List<Envelope> select(String verb, Predicate<Message> which) {
    List<Envelope> selected = pending(which);
    selectors.selected(verb, which, !selected.isEmpty());
    return selected;
  }

  boolean isHeld(Envelope message) {
    return held.contains(message);
  }

  void deliver(Predicate<Message> which) {
    Envelope message =
        pending(which).stream()
            .filter(candidate -> !isHeld(candidate))
            .findFirst()
            .orElseThrow(() -> missing("deliver", which));
    arrive(message);
  }

  int deliverAll(Predicate<Message> which) {
    return deliverRound(select("deliverAll", which));
  }

  private int deliverRound(List<Envelope> round) {
    int moved = 0;
    // A copy stands ahead of older messages on its link, so each pass may free the way for another.
    for (int before = -1; before != moved; ) {
      before = moved;
      for (Envelope message : round) {
        if (message.isPending()
            && !isHeld(message)
            && network.fate(message) != Network.Fate.WAITS) {
          arrive(message);
          moved++;
        }
      }
    }
    return moved;
  }

  void deliverUntilQuiet(Predicate<Message> which) {
    for (int round = 0; deliverRound(select("deliverUntilQuiet", which)) > 0; round++) {
      if (round == MAX_ROUNDS) {
        throw runner.disappointed(
            "the network goes quiet",
            "messages still flow after " + Text.count(MAX_ROUNDS, "round"));
      }
    }
  }

  void drop(Predicate<Message> which) {
    runner.take(new Step.Drop(oldest("drop", which).id()));
  }

  int dropAll(Predicate<Message> which) {
    List<Envelope> selected = select("dropAll", which);
    selected.forEach(message -> runner.take(new Step.Drop(message.id())));
    return selected.size();
  }

  void duplicate(Predicate<Message> which) {
    runner.take(new Step.Duplicate(oldest("duplicate", which).id()));
  }

  int hold(Predicate<Message> which) {
    List<Envelope> selected = select("hold", which);
    held.addAll(selected);
    return selected.size();
  }

  void release(Predicate<Message> which) {
    select("release", which).forEach(held::remove);
  }

  private void arrive(Envelope message) {
    boolean lost = network.fate(message) == Network.Fate.LOST;
    runner.take(lost ? new Step.Drop(message.id()) : new Step.Deliver(message.id()));
  }

  private Envelope oldest(String verb, Predicate<Message> which) {
    return pending(which).stream().findFirst().orElseThrow(() -> missing(verb, which));
  }

  private ScriptStop missing(String verb, Predicate<Message> which) {
    String selection = which instanceof Messages ? which.toString() : "selected message";
    String why =
        pending(which).isEmpty() ? "no such message is in flight" : "every such message is held";
    return runner.impossible(verb + " " + selection, why);
  }
}
