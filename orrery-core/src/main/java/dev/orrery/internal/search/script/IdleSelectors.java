package dev.orrery.internal.search.script;

import dev.orrery.Message;
import dev.orrery.Messages;
import dev.orrery.Script;
import dev.orrery.World;
import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.engine.RunObserver;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.util.code.CallResults;
import dev.orrery.internal.util.code.SourceLine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the calls of a script, such as {@code dropAll}, that may select any number of messages and
 * never select one. The story that such a script tells is not the one that was meant.
 */
final class IdleSelectors implements RunObserver {
  /** A script that sends more is not judged, since its messages would fill the heap. */
  private static final int MOST_KEPT = 100_000;

  private static final String EVERY_MESSAGE = Messages.any().toString();

  private record Call(String verb, SourceLine at) {
    String requirement() {
      return verb + " in " + at.type().getName() + ":" + at.line();
    }
  }

  private final Simulator simulator;
  private final List<Message> sent = new ArrayList<>();
  private final Set<Call> effective = new HashSet<>();
  private final Map<Call, Set<Predicate<Message>>> idle = new LinkedHashMap<>();

  IdleSelectors(Simulator simulator) {
    this.simulator = simulator;
  }

  @Override
  public void sent(Envelope message) {
    if (sent.size() < MOST_KEPT) {
      sent.add(message);
    }
  }

  /** Notes a call of the script's, and whether it found any message. */
  void selected(String verb, Predicate<Message> which, boolean any) {
    if (!(which instanceof Messages && which.toString().equals(EVERY_MESSAGE))) {
      SourceLine.ofCaller().ifPresent(at -> selected(new Call(verb, at), which, any));
    }
  }

  private void selected(Call call, Predicate<Message> which, boolean any) {
    if (any) {
      effective.add(call);
      idle.remove(call);
    } else if (!effective.contains(call)) {
      idle.computeIfAbsent(call, key -> new LinkedHashSet<>()).add(which);
    }
  }

  void scriptEnded() {
    simulator.stopObserving(this);
    effective.forEach(call -> simulator.requirements.meet(call.requirement()));
    idle.forEach(this::judge);
  }

  private void judge(Call call, Set<Predicate<Message>> selectors) {
    // A script that reads the count knows that it was zero.
    if (CallResults.isUsed(call.at, call.verb)) {
      return;
    }
    Predicate<Message> first = selectors.iterator().next();
    String name =
        call.verb + (first instanceof Messages ? "(" + first + ")" : "") + " at " + call.at;
    boolean matchesNone =
        sent.size() < MOST_KEPT && selectors.stream().noneMatch(this::matchesAnySent);
    boolean shared = isVocabulary(call.at.type());
    if (matchesNone && !shared) {
      simulator.requirements.miss(
          call.requirement(),
          name
              + " matches no message in the whole script. Correct its direction or its type; or,"
              + " if there may be none, ask script.pending first");
      return;
    }
    simulator.requirements.meet(call.requirement());
    if (matchesNone) {
      simulator.notice(name + " matches no message in the whole script");
    } else if (!shared && (call.verb.equals("dropAll") || call.verb.equals("hold"))) {
      simulator.notice(name + " did nothing: no such message was in flight just then");
    }
  }

  /**
   * Whether a class wraps a script and defines no system. Its calls serve many scenarios, and need
   * not all find a message in each.
   */
  private static boolean isVocabulary(Class<?> type) {
    return Stream.of(type.getDeclaredFields()).anyMatch(field -> field.getType() == Script.class)
        && Stream.of(type.getDeclaredMethods())
            .filter(method -> method.getReturnType() == void.class)
            .noneMatch(method -> List.of(method.getParameterTypes()).contains(World.class));
  }

  private boolean matchesAnySent(Predicate<Message> which) {
    try {
      return sent.stream().anyMatch(which);
    } catch (RuntimeException e) {
      // It was written for other messages than these, so nothing can be said against it.
      return true;
    }
  }
}
