package dev.orrery.internal.states;

import dev.orrery.Node;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.values.Shape;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Journal;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Signal;
import dev.orrery.internal.world.Slot;
import dev.orrery.trace.Step;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a search has seen happen, and so what it has not. */
public final class Coverage {
  private static final List<String> HANDLERS =
      List.of("onTimer", "onTimeout", "onDisconnect", "onConnect");

  private final Declarations world;
  private final Map<String, Boolean> reached = new ConcurrentHashMap<>();
  private final Map<String, Boolean> checked = new ConcurrentHashMap<>();
  private final Map<String, String> gaveUp = new ConcurrentHashMap<>();
  private final Set<String> possible = ConcurrentHashMap.newKeySet();
  private final Set<String> taken = ConcurrentHashMap.newKeySet();

  private volatile boolean wrote;

  Coverage(Machine start) {
    this.world = start.world;
    reached.putAll(start.properties.reached);
    start.properties.checks.keySet().forEach(name -> checked.put(name, false));
    world.actions.forEach(action -> possible.add("action " + action.name));
    for (Slot slot : world.slots) {
      Stream.of(slot.node().getClass().getMethods())
          .filter(
              method ->
                  HANDLERS.contains(method.getName()) && method.getDeclaringClass() != Node.class)
          .forEach(method -> possible.add(handler(slot, method.getName())));
    }
  }

  void mark(String property, boolean holds) {
    reached.merge(property, holds, Boolean::logicalOr);
  }

  void checked(String name, Finding finding) {
    checked.merge(name, finding.kind() == Finding.Kind.PASSED, Boolean::logicalOr);
    if (finding.kind() == Finding.Kind.INCONCLUSIVE) {
      gaveUp.merge(name, finding.reason(), BinaryOperator.minBy(Comparator.naturalOrder()));
    }
  }

  void cover(Outcome outcome, @Nullable Letter letter, Step.@Nullable OnNode step) {
    outcome.covered = true;
    outcome.marked.forEach(this::mark);
    outcome.effects.sent().forEach(sent -> expect(sent.payload().getClass()));
    for (Local local : outcome.effects.locals()) {
      Slot slot = world.slots.get(local.index);
      if (local.surroundings.hasWritten) {
        wrote = true;
      }
      local.surroundings.alarms.stream()
          .filter(alarm -> alarm.setting().operation() == 0)
          .forEach(alarm -> possible.add("timer " + alarm.name()));
      if (letter != null) {
        coverDelivery(slot, letter.payload());
      } else {
        coverStep(slot, step);
      }
    }
  }

  private void coverDelivery(Slot slot, Object payload) {
    taken.add("message " + payload.getClass().getSimpleName());
    if (payload instanceof Signal) {
      taken.add(handler(slot, "onDisconnect"));
    }
    if (payload instanceof Signal.Reopened) {
      taken.add(handler(slot, "onConnect"));
    }
  }

  private void coverStep(Slot slot, Step.@Nullable OnNode step) {
    if (step instanceof Step.Act act) {
      taken.add("action " + act.action());
    } else if (step instanceof Step.Fire fire) {
      taken.add("timer " + fire.timer());
      taken.add(handler(slot, fire.timer().startsWith(Journal.TIMEOUT) ? "onTimeout" : "onTimer"));
    } else if (step instanceof Step.Disconnect || step instanceof Step.Reconnect) {
      taken.add(handler(slot, step instanceof Step.Disconnect ? "onDisconnect" : "onConnect"));
    }
  }

  /** Once one member of a sealed interface has been sent, the others are expected too. */
  private void expect(Class<?> message) {
    if (!Signal.class.isAssignableFrom(message)
        && possible.add("message " + message.getSimpleName())) {
      Stream.of(message.getInterfaces())
          .filter(Class::isSealed)
          .flatMap(type -> Stream.of(type.getPermittedSubclasses()))
          .filter(sibling -> !sibling.isInterface())
          .forEach(sibling -> possible.add("message " + sibling.getSimpleName()));
    }
  }

  private static String handler(Slot slot, String method) {
    return Shape.of(slot.node()).name() + "." + method;
  }

  /** Each {@code sometimes}, and whether it was reached. */
  public SortedMap<String, Boolean> reached() {
    return new TreeMap<>(reached);
  }

  /** Each check, and whether it ever had anything to pass. */
  public SortedMap<String, Boolean> checks() {
    return new TreeMap<>(checked);
  }

  /** The checks that gave up on some evidence, and why. */
  public SortedMap<String, String> gaveUp() {
    return new TreeMap<>(gaveUp);
  }

  /** Whether the system has done anything but start and be struck by faults. */
  public boolean hasWorked() {
    return wrote || !taken.isEmpty();
  }

  /** The actions, timers, types of message and handlers that no step used. */
  public List<String> neverTaken() {
    return possible.stream().filter(name -> !taken.contains(name)).sorted().toList();
  }
}
