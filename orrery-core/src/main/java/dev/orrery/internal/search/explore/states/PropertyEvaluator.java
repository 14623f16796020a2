package dev.orrery.internal.search.explore.states;

import dev.orrery.Message;
import dev.orrery.NodeId;
import dev.orrery.TimerRule;
import dev.orrery.evidence.Evidence;
import dev.orrery.internal.engine.CheckRunner;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.PropertyMonitor;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.RefusedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates properties, bounds and rules on one state at a time, which it loads into a worker's
 * machine. No handler runs here.
 */
final class PropertyEvaluator {
  final Simulator simulator;
  private final StateSpace space;
  private final SearchConfig config;
  private final ComponentTable components;
  private final NodeState[] nodes;
  private final PropertyMonitor properties;
  private final PropertyMonitor.Named[] always;
  private final List<PropertyMonitor.Named> unreached;
  private final Map<String, Optional<TimerRule>> timerRules = new HashMap<>();

  /** The ids of what is in place, so that only differences need be loaded. */
  private final int[] locals;

  private final int[] environment;
  private final HistoryCache historyCache = new HistoryCache();

  /** Whether anything has read the messages in flight since this was last cleared. */
  private boolean readMessages;

  /** Whether the condition that is being evaluated matters only where nothing can happen. */
  private boolean atRest;

  private int memories = -1;

  private int[] data = {};
  private int from;
  private int to;

  PropertyEvaluator(StateSpace space) {
    this.space = space;
    this.config = space.config;
    this.components = space.components;
    this.simulator = space.newSimulatorAfterScript();
    this.nodes = simulator.world.nodes.toArray(NodeState[]::new);
    this.properties = simulator.properties;
    this.always = properties.alwaysProperties().toArray(PropertyMonitor.Named[]::new);
    this.unreached = new ArrayList<>(properties.sometimesProperties());
    this.locals = IntStream.range(0, config.nodes).map(node -> -1).toArray();
    this.environment = locals.clone();
    simulator.world.readInFlightFrom(this::inFlight);
    PartialOrderReduction reduction = space.reduction;
    if (reduction != null) {
      simulator.world.reportReadsTo(
          node -> {
            if (!atRest) {
              reduction.seen.watch(node.index);
            }
          });
    }
  }

  /** Loads the state in a range of an array, which must not change while it is loaded. */
  @SuppressWarnings("ReferenceEquality")
  void load(int[] array, int start, int end) {
    if (data != array) {
      data = array;
    }
    from = start;
    to = end;
    for (int node = 0; node < locals.length; node++) {
      if (locals[node] != array[start + node]) {
        load(components.local(array[start + node]));
      }
    }
    if (memories != array[start + config.historyAt]) {
      memories = array[start + config.historyAt];
      List<Object> values = ((HistoryValues) components.get(memories)).values;
      for (int i = 0; i < values.size(); i++) {
        properties.memories().get(i).restore(values.get(i));
      }
    }
  }

  private void load(LocalState local) {
    locals[local.index] = local.id;
    nodes[local.index].show(local.node);
    simulator.setTime(local.time);
    if (environment[local.index] != local.environment.id) {
      environment[local.index] = local.environment.id;
      local.environment.load(simulator, nodes[local.index], false);
    }
  }

  private List<Message> inFlight() {
    if (!config.tracksLosses || space.reduction != null) {
      throw new StateSpace.InFlightMessagesRead("a history variable or the condition of a fault");
    }
    readMessages = true;
    List<Message> messages = new ArrayList<>(to - from - config.messagesAt);
    for (int i = from + config.messagesAt; i < to; i++) {
      messages.add(components.message(data[i]));
    }
    return messages;
  }

  /** The first property that this state breaks, if any. */
  @Nullable Failure judge() {
    String current = "";
    try {
      for (PropertyMonitor.Named property : always) {
        current = property.name();
        if (!property.condition().getAsBoolean()) {
          return Failure.violation(current, "");
        }
      }
      for (int i = unreached.size() - 1; i >= 0; i--) {
        current = unreached.get(i).name();
        if (unreached.get(i).condition().getAsBoolean()) {
          space.coverage.mark(unreached.remove(i).name(), true);
        }
      }
    } catch (StateSpace.InFlightMessagesRead e) {
      throw new StateSpace.InFlightMessagesRead("the property '" + current + "'");
    } catch (RefusedException e) {
      throw e;
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      return violationOnly(PropertyMonitor.thrownBy(current, e));
    }
    return config.evidence.isEmpty()
        ? null
        : judge((EvidenceState) components.get(data[from + config.evidenceAt]));
  }

  /** Evaluates each {@code sometimes}, reached or not, only for the nodes that it reads. */
  void readSometimes() {
    for (PropertyMonitor.Named property : properties.sometimesProperties()) {
      try {
        boolean unused = property.condition().getAsBoolean();
      } catch (StateSpace.InFlightMessagesRead e) {
        throw new StateSpace.InFlightMessagesRead("the property '" + property.name() + "'");
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        // It has been reached, or judging the state would have reported this.
      }
    }
  }

  /** Whether every check passes the evidence of this state. */
  boolean passesChecks() {
    return config.evidence.isEmpty()
        || judge((EvidenceState) components.get(data[from + config.evidenceAt])) == null;
  }

  private @Nullable Failure judge(EvidenceState evidenceState) {
    List<Failure> known = evidenceState.failures;
    if (known == null) {
      List<Failure> failures = new ArrayList<>();
      Evidence evidence = evidenceState.evidence();
      properties
          .checks()
          .forEach(
              (name, check) ->
                  space.coverage.checked(
                      name, CheckRunner.run(name, check, evidence, failures::add)));
      known = List.copyOf(failures);
      evidenceState.failures = known;
    }
    return known.isEmpty() ? null : violationOnly(known.get(0));
  }

  private static Failure violationOnly(Failure failure) {
    if (!failure.isViolation()) {
      throw new RefusedException(failure.reason());
    }
    return failure;
  }

  boolean isWithinBounds() {
    List<BooleanSupplier> within = simulator.world.bounds.conditions();
    try {
      for (int i = 0; i < within.size(); i++) {
        if (!within.get(i).getAsBoolean()) {
          return false;
        }
      }
    } catch (StateSpace.InFlightMessagesRead e) {
      throw new StateSpace.InFlightMessagesRead("the condition of bounds().within");
    }
    return true;
  }

  boolean mayStop() {
    BooleanSupplier finished = simulator.world.bounds.finished();
    atRest = true;
    try {
      return finished == null || finished.getAsBoolean();
    } catch (StateSpace.InFlightMessagesRead e) {
      throw new StateSpace.InFlightMessagesRead("the condition of noDeadlockUntil");
    } finally {
      atRest = false;
    }
  }

  /** Whether a rule covers a node, and its condition holds for it. */
  boolean permits(int rule, int node) {
    return simulator.world.faults.get(rule).permits(nodes[node]);
  }

  /** Whether a timer's rule makes it wait for a message in flight. */
  boolean waits(NodeId owner, String timer) {
    TimerRule rule =
        timerRules
            .computeIfAbsent(
                timer, name -> Optional.ofNullable(simulator.world.timerRules.of(name)))
            .orElse(null);
    for (int i = from + config.messagesAt; rule != null && i < to; i++) {
      if (rule.waitsFor(owner, timer, components.message(data[i]))) {
        return true;
      }
    }
    return false;
  }

  /** Whether another update would leave the loaded state's history variables as they are. */
  boolean isHistorySettled() {
    return properties.memories().isEmpty()
        || remember(data, from, to) == data[from + config.historyAt];
  }

  /**
   * The id of the history variables' values after an update for the state in a range of an array.
   * It can leave that state loaded. Most states have the same nodes as an earlier one and differ in
   * their messages, so an update that read none is not made again.
   */
  int remember(int[] array, int start, int end) {
    long[] fingerprints = components.fingerprints();
    long key = fingerprints[array[start + config.historyAt]];
    for (int node = 0; node < locals.length; node++) {
      key += fingerprints[array[start + node]];
    }
    int known = historyCache.get(key);
    if (known == HistoryCache.ABSENT) {
      load(array, start, end);
      readMessages = false;
      known = remember();
      if (!readMessages) {
        historyCache.put(key, known);
      }
    }
    return known;
  }

  /** Updates the history variables for the loaded state, and returns the id of their new values. */
  int remember() {
    List<Object> before = ((HistoryValues) components.get(memories)).values;
    boolean changed = false;
    for (int i = 0; i < before.size(); i++) {
      PropertyMonitor.Memory<?> memory = properties.memories().get(i);
      memory.update();
      changed |= !before.get(i).equals(memory.get());
    }
    memories = changed ? space.capture.memories(simulator).id : memories;
    return memories;
  }
}
