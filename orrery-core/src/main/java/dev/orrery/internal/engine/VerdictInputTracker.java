package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import dev.orrery.internal.engine.PropertyMonitor.Memory;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.HostState;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Finds out what the verdict on a recorded run rests on. The broken property is evaluated once
 * more, and watched only then, so that no search pays for it.
 */
public final class VerdictInputTracker implements RunObserver {
  private static final int LONGEST_VALUE = 400;

  /** For each node that was looked at, the keys that had been asked of it before. */
  private final Map<NodeState, Set<String>> looked = new HashMap<>();

  private final List<Memory<?>> recalled;

  private VerdictInputTracker(List<Memory<?>> recalled) {
    this.recalled = recalled;
  }

  /** Those of a run that has ended with this failure. */
  public static Trace.VerdictInputs of(Simulator simulator, Failure failure) {
    // After a hang, the run's own thread may still be inside the user's code.
    if (!failure.isViolation() || simulator.isBusy()) {
      return Trace.VerdictInputs.NONE;
    }
    Finding finding = simulator.findings.get(failure.property());
    if (finding != null) {
      List<Long> operations = finding.operations().stream().map(History.Entry::invoked).toList();
      return new Trace.VerdictInputs(List.of(), List.of(), stepsOf(finding, simulator), operations);
    }
    return conditionOf(failure.property(), simulator.properties)
        .findFirst()
        .map(condition -> inputsOf(condition, simulator))
        .orElse(Trace.VerdictInputs.NONE);
  }

  /** A history variable stands for what its update reads, which may be other such variables. */
  private static Trace.VerdictInputs inputsOf(BooleanSupplier condition, Simulator simulator) {
    List<Memory<?>> recalled = new ArrayList<>();
    List<Trace.Read> reads = new VerdictInputTracker(recalled).readsOf(condition, simulator);
    List<Trace.Remembered> remembered = new ArrayList<>();
    for (int i = 0; i < recalled.size(); i++) {
      Memory<?> memory = recalled.get(i);
      List<Trace.Read> from =
          new VerdictInputTracker(recalled).readsOf(memory::wouldChange, simulator);
      remembered.add(new Trace.Remembered(Text.clip(Text.of(memory.get()), LONGEST_VALUE), from));
    }
    return new Trace.VerdictInputs(reads, remembered, List.of(), List.of());
  }

  private static Stream<BooleanSupplier> conditionOf(String name, PropertyMonitor properties) {
    return Stream.concat(
        properties.alwaysProperties().stream()
            .filter(always -> always.name().equals(name))
            .map(PropertyMonitor.Named::condition),
        properties.livenessProperties().stream()
            .filter(liveness -> liveness.name().equals(name))
            .map(PropertyMonitor.Liveness::effect));
  }

  /** The positions of a history count the beginnings and ends of its operations. */
  private static List<Long> stepsOf(Finding finding, Simulator simulator) {
    List<Long> byPosition =
        requireNonNull(simulator.recorder()).entries().stream()
            .flatMap(entry -> entry.operations().stream().map(mark -> entry.number()))
            .toList();
    SortedSet<Long> steps = new TreeSet<>();
    finding.events().forEach(event -> steps.add(event.step()));
    for (History.Entry operation : finding.operations()) {
      Stream.of(operation.invoked(), operation.ended())
          .filter(position -> position >= 0 && position < byPosition.size())
          .forEach(position -> steps.add(byPosition.get(position.intValue())));
    }
    return List.copyOf(steps);
  }

  private List<Trace.Read> readsOf(BooleanSupplier condition, Simulator simulator) {
    simulator.world.tellsOfLooks = true;
    simulator.observe(this);
    try {
      boolean unused = condition.getAsBoolean();
    } catch (RuntimeException | AssertionError | StackOverflowError itsWayOfSayingNo) {
      // What it read until then is what it went by.
    } finally {
      simulator.stopObserving(this);
    }
    List<Trace.Read> reads = new ArrayList<>();
    for (NodeState node : simulator.world.nodes) {
      if (looked.containsKey(node) && node.isPresent()) {
        fieldsRead(node).forEach(field -> reads.add(new Trace.Read(node.name(), field)));
      }
    }
    return reads;
  }

  @Override
  public void lookedAt(NodeState node) {
    if (!looked.containsKey(node)) {
      Set<String> asked = askedOf(node);
      looked.put(node, Set.copyOf(asked));
      asked.clear();
    }
  }

  @Override
  public void recalled(Memory<?> memory) {
    if (!recalled.contains(memory)) {
      recalled.add(memory);
    }
  }

  private List<String> fieldsRead(NodeState node) {
    Set<String> asked = askedOf(node);
    List<String> keys = asked.stream().sorted().toList();
    asked.addAll(requireNonNull(looked.get(node)));
    return keys.isEmpty() ? List.of("") : keys;
  }

  private static Set<String> askedOf(NodeState node) {
    return node.isPresent() && node.node() instanceof HostState host
        ? host.values().asked
        : new TreeSet<>();
  }
}
