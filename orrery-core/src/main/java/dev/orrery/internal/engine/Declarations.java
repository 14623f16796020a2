package dev.orrery.internal.engine;

import dev.orrery.Action;
import dev.orrery.Addresses;
import dev.orrery.BadInputException;
import dev.orrery.Bounds;
import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.Link;
import dev.orrery.Message;
import dev.orrery.Node;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Script;
import dev.orrery.TimerRule;
import dev.orrery.World;
import dev.orrery.evidence.Check;
import dev.orrery.internal.api.ProgramTerms;
import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.api.Terms;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.Participant;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.internal.spi.ParticipantRuntime;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.spi.Runtimes;
import dev.orrery.internal.util.code.ConditionCode;
import dev.orrery.trace.Decoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link World} that a definition writes to. Sealing it makes the {@link Simulator}. */
public final class Declarations implements World {
  /** The most nodes in one world. The table of links grows with its square. */
  public static final int MAX_NODES = 10_000;

  public final Parameters parameters;
  private final List<NodeState> declaredNodes = new ArrayList<>();
  private final List<ActionRule<?>> declaredActions = new ArrayList<>();
  private final List<FaultRule> allowedFaults = new ArrayList<>();
  private final List<Function<NodeId, ?>> factories = new ArrayList<>();
  private final List<ParticipantRuntime> runtimes = new ArrayList<>(0);

  public final List<NodeState> nodes = Collections.unmodifiableList(declaredNodes);
  public final List<ActionRule<?>> actions = Collections.unmodifiableList(declaredActions);
  public final List<FaultRule> faults = Collections.unmodifiableList(allowedFaults);
  public final PropertyMonitor properties = new PropertyMonitor();
  public final StartUp startUp = new StartUp(this);
  final List<NodeState> finalHosts = new ArrayList<>(0);
  public final LinkTable links = new LinkTable();
  public final TimerRules timerRules = new TimerRules();
  public final SearchBounds bounds = new SearchBounds();
  long faultPhase = Duration.ofSeconds(30).toNanos();
  long healedPhase = faultPhase;
  long stepLimit = Long.MAX_VALUE;
  private boolean runsUntilQuiet;
  private boolean sparesSome;
  long reachWithin;

  /** Whether anything has looked at the messages in flight, so that they matter to properties. */
  boolean inFlightWasRead;

  private @Nullable Supplier<List<Message>> inFlightSource;

  /** Set where one node runs with no others around it, so that a look at them would mislead. */
  private boolean hidden;

  private @Nullable Consumer<NodeState> readListener;

  private final Map<String, NodeState> byName = new HashMap<>();
  private final @Nullable NodeState[] recent = new NodeState[32];

  private final Consumer<Simulator> whenSealed;
  private final Function<Simulator, Script> scripts;

  private @Nullable Simulator simulator;
  private @Nullable Script script;
  private final List<Supplier<Decoder>> decoders = new ArrayList<>(0);

  /** Whether observers are told which nodes are looked at between steps. */
  boolean tellsOfLooks;

  /**
   * Starts an empty world.
   *
   * @param whenSealed prepares the simulator before its first step
   * @param scripts makes the script, if the definition asks for one
   */
  public Declarations(
      Parameters parameters, Consumer<Simulator> whenSealed, Function<Simulator, Script> scripts) {
    this.parameters = parameters;
    this.whenSealed = whenSealed;
    this.scripts = scripts;
  }

  /** Ends the declarations, if that has not happened yet. */
  public Simulator seal() {
    if (simulator == null) {
      parameters.rejectUnknown();
      rejectUnknownNodes();
      simulator = new Simulator(this);
      whenSealed.accept(simulator);
    }
    return simulator;
  }

  /** A misspelt name would otherwise switch a fault or a link's loss off. */
  private void rejectUnknownNodes() {
    faults.forEach(this::targets);
    links.named().forEach(this::node);
  }

  /** From now on, refuses every query that is meant for properties. */
  public void hide() {
    hidden = true;
  }

  /** Says where {@link #inFlight()} is to look, for a driver that keeps the messages elsewhere. */
  public void readInFlightFrom(Supplier<List<Message>> source) {
    inFlightSource = source;
  }

  /** Tells a listener of each node whose state a property, or any other condition, reads. */
  public void reportReadsTo(Consumer<NodeState> listener) {
    readListener = listener;
  }

  /** Lets a condition read a node. */
  void read(NodeState node) {
    checkVisible();
    if (readListener != null) {
      readListener.accept(node);
    }
  }

  private void checkVisible() {
    if (hidden) {
      throw new RefusedException(
          "a handler, or the condition of an action, looks at the world beyond its own node. An"
              + " exhaustive search runs each node by itself; use bounds().within for conditions on"
              + " the whole");
    }
  }

  /** Every factory, action, condition, rule and check that the definition has handed over. */
  public List<Object> userCode() {
    List<Object> code = new ArrayList<>(factories);
    actions.forEach(action -> code.addAll(List.of(action.body, action.condition)));
    faults.forEach(fault -> Stream.ofNullable(fault.when()).forEach(code::add));
    properties.always.forEach(property -> code.add(property.condition()));
    properties.sometimes.forEach(property -> code.add(property.condition()));
    for (PropertyMonitor.Liveness property : properties.liveness) {
      Stream.ofNullable(property.cause()).forEach(code::add);
      code.add(property.effect());
    }
    properties.memories.forEach(memory -> code.add(memory.update));
    code.addAll(properties.checks.values());
    code.addAll(timerRules.all());
    code.addAll(bounds.within);
    Stream.ofNullable(bounds.finished).forEach(code::add);
    return code;
  }

  public boolean isScripted() {
    return script != null;
  }

  Simulator simulator() {
    if (simulator == null) {
      throw new IllegalStateException(
          "nothing has run yet: ask this inside a property or a script");
    }
    return simulator;
  }

  public @Nullable NodeState find(String name) {
    return byName.get(name);
  }

  public NodeState node(String name) {
    NodeState nodeState = byName.get(name);
    if (nodeState == null) {
      throw new IllegalArgumentException(
          BadInputException.unknown("node", name, byName.keySet()).getMessage());
    }
    return nodeState;
  }

  @SuppressWarnings("ReferenceEquality")
  public NodeState node(NodeId id) {
    // Nodes nearly always send to an id that the engine gave them.
    int slot = id.name().hashCode() & (recent.length - 1);
    NodeState node = recent[slot];
    if (node == null || node.id() != id) {
      node = node(id.name());
      recent[slot] = node;
    }
    return node;
  }

  public List<NodeState> nodes(Addresses nodes) {
    List<NodeState> found = new ArrayList<>();
    for (NodeId id : nodes.ids()) {
      found.add(node(id));
    }
    return found;
  }

  /** The nodes that a fault may strike. */
  public List<NodeState> targets(FaultRule fault) {
    List<NodeId> on = fault.on();
    return on == null ? exposed() : nodes(() -> on);
  }

  /** The nodes that faults strike without naming them. */
  public List<NodeState> exposed() {
    return sparesSome ? nodes.stream().filter(node -> !node.spared).toList() : nodes;
  }

  /** Whether a participant starts only when the healed phase is over. */
  public boolean isFinal(NodeState node) {
    return finalHosts.contains(node);
  }

  /** Whether a random run ends with a healed phase. */
  public boolean hasHealedPhase() {
    return !properties.liveness.isEmpty() || !finalHosts.isEmpty();
  }

  public boolean allows(StandardFault kind, NodeState nodeState) {
    return faults.stream().anyMatch(fault -> fault.kind() == kind && fault.covers(nodeState));
  }

  public @Nullable ActionRule<?> action(String name, NodeState nodeState) {
    for (ActionRule<?> action : declaredActions) {
      if (action.name.equals(name) && action.nodes.contains(nodeState)) {
        return action;
      }
    }
    return null;
  }

  @Override
  public <M, N extends Node<M>> Action<N> action(
      String name, NodeGroup<N> nodes, BiConsumer<N, Context<M>> body) {
    checkOpen();
    List<NodeState> takers = nodes(nodes);
    if (takers.stream().anyMatch(nodeState -> action(name, nodeState) != null)) {
      throw new IllegalArgumentException("a node has two actions named '" + name + "'");
    }
    ActionRule<N> action = new ActionRule<>(name, takers, body);
    declaredActions.add(action);
    return action;
  }

  @Override
  public String parameter(String name, String fallback, String help) {
    return parameters.text(name, fallback, help);
  }

  @Override
  public int parameter(String name, int fallback, int min, int max, String help) {
    return parameters.number(name, fallback, min, max, help);
  }

  @Override
  public String option(String name, String help, String... options) {
    return parameters.option(name, help, List.of(options));
  }

  @Override
  public int vary(String name, int min, int max, String help) {
    return parameters.vary(name, min, max, help);
  }

  @Override
  public void preset(String name, String value) {
    parameters.preset(name, value);
  }

  @Override
  public <N extends Node<?>> NodeRef<N> node(String name, Supplier<N> factory) {
    return this.<N>nodes(List.of(name), id -> factory.get()).get(0);
  }

  @Override
  public <N extends Node<?>> NodeGroup<N> nodes(List<String> names, Function<NodeId, N> factory) {
    factories.add(factory);
    return participants(names, (id, context) -> new NodeParticipant(id, factory, context));
  }

  private <N> NodeGroup<N> participants(
      List<String> names, BiFunction<NodeId, ParticipantContext, Participant> factory) {
    checkOpen();
    if (nodes.size() + names.size() > MAX_NODES) {
      throw new IllegalArgumentException("a world holds at most " + MAX_NODES + " nodes");
    }
    List<NodeId> ids = names.stream().map(NodeId::new).toList();
    NodeId[] group = ids.toArray(NodeId[]::new);
    List<NodeRef<N>> members = new ArrayList<>();
    for (NodeId id : ids) {
      NodeState nodeState = new NodeState(this, nodes.size(), group, members.size(), factory);
      if (byName.put(id.name(), nodeState) != null) {
        throw new IllegalArgumentException("two nodes are named '" + id + "'");
      }
      declaredNodes.add(nodeState);
      members.add(new NodeHandle<>(this, nodeState));
    }
    return new NodeHandle.Group<>(this, List.copyOf(members), ids);
  }

  @Override
  public NodeGroup<Host> hosts(List<String> names, Program program) {
    return hosts(names, Terms.of(program));
  }

  /** Declares hosts by the settings of their program. */
  public NodeGroup<Host> hosts(List<String> names, ProgramTerms program) {
    ParticipantRuntime runtime = Runtimes.of(program);
    Function<NodeId, Participant> factory = runtime.declare(List.copyOf(names), program);
    if (!runtimes.contains(runtime)) {
      runtimes.add(runtime);
    }
    NodeGroup<Host> hosts = participants(names, (id, context) -> factory.apply(id));
    if (program.options().contains(Program.Option.SPARED_BY_FAULTS)) {
      spare(hosts);
    }
    return hosts;
  }

  @Override
  public void spare(Addresses spared) {
    checkOpen();
    sparesSome = true;
    nodes(spared).forEach(node -> node.spared = true);
  }

  @Override
  public <N extends Node<?>> NodeRef<N> finalNode(String name, Supplier<N> factory) {
    NodeRef<N> last = node(name, factory);
    spare(last);
    finalHosts.add(node(name));
    return last;
  }

  @Override
  public NodeRef<Host> finalHost(String name, Program program) {
    NodeRef<Host> host = host(name, program.with(Program.Option.SPARED_BY_FAULTS));
    finalHosts.add(node(name));
    return host;
  }

  @Override
  public void awaitReady(String what, BooleanSupplier condition, Duration limit) {
    checkOpen();
    startUp.add(what, condition, limit);
  }

  /** The runtimes of the programs that have been declared. */
  public List<ParticipantRuntime> runtimes() {
    return List.copyOf(runtimes);
  }

  /** Whether every participant has an ability. */
  public boolean allCan(Ability ability) {
    return nodes.stream().allMatch(node -> node.can(ability));
  }

  @Override
  public void network(Link link) {
    checkOpen();
    links.setAll(link);
  }

  @Override
  public void linkOneWay(Addresses from, Addresses to, Link link) {
    checkOpen();
    links.set(from, to, link);
  }

  @Override
  public void allow(Fault... allowed) {
    Stream.of(allowed).map(FaultRule::of).forEach(this::allow);
  }

  /** Allows a kind of fault, which need not be one that users can name. */
  public void allow(FaultRule rule) {
    checkOpen();
    allowedFaults.add(rule);
  }

  @Override
  public void always(String name, BooleanSupplier condition) {
    checkOpen();
    properties.always(name, condition);
  }

  @Override
  public void sometimes(String name, BooleanSupplier condition) {
    checkOpen();
    properties.sometimes(name, condition);
  }

  @Override
  public void sometimes(String name) {
    checkOpen();
    properties.sometimes(name, null);
  }

  @Override
  public void reachWithin(long runs) {
    reachWithin = runs;
  }

  @Override
  public void eventually(String name, BooleanSupplier condition) {
    checkOpen();
    properties.liveness(name, null, condition);
  }

  @Override
  public void leadsTo(String name, BooleanSupplier cause, BooleanSupplier effect) {
    checkOpen();
    properties.liveness(name, cause, effect);
  }

  @Override
  public void check(String name, Check check) {
    checkOpen();
    properties.check(name, check);
  }

  @Override
  public void decoder(Supplier<Decoder> decoder) {
    checkOpen();
    decoders.add(decoder);
  }

  public List<Supplier<Decoder>> decoders() {
    return List.copyOf(decoders);
  }

  @Override
  public <T> Supplier<T> remember(T initial, UnaryOperator<T> update) {
    checkOpen();
    ConditionCode.register(update);
    PropertyMonitor.Memory<T> memory = new PropertyMonitor.Memory<>(initial, update);
    properties.remember(memory);
    return () -> {
      checkVisible();
      if (tellsOfLooks) {
        for (RunObserver observer : simulator().observers) {
          observer.recalled(memory);
        }
      }
      return memory.get();
    };
  }

  @Override
  public List<Message> inFlight() {
    checkVisible();
    inFlightWasRead = true;
    return inFlightSource != null
        ? inFlightSource.get()
        : List.copyOf(simulator().network.messages());
  }

  @Override
  public List<String> timers(NodeId node) {
    read(node(node));
    return List.copyOf(node(node).timers.keySet());
  }

  @Override
  public boolean isConnected(NodeId a, NodeId b) {
    read(node(a));
    read(node(b));
    return simulator == null || !simulator.network.isClosed(node(a), node(b));
  }

  @Override
  public Duration now() {
    if (!nodes.isEmpty()) {
      simulator().scheduler.clockRead(nodes.get(0));
    }
    return Duration.ofNanos(simulator().now());
  }

  @Override
  public void phases(Duration faults, Duration healed) {
    if (faults.isNegative() || healed.isNegative()) {
      throw new IllegalArgumentException("a phase cannot have a negative length");
    }
    faultPhase = faults.toNanos();
    healedPhase = healed.toNanos();
  }

  /** Has a run last until nothing is left to happen, whatever its plan says. It has no faults. */
  public void runUntilQuiet() {
    runsUntilQuiet = true;
    faultPhase = 0;
  }

  public boolean runsUntilQuiet() {
    return runsUntilQuiet;
  }

  @Override
  public void stopAfter(long steps) {
    stepLimit = steps;
  }

  @Override
  public void timerRule(String prefix, TimerRule rule) {
    timerRules.put(prefix, rule);
  }

  @Override
  public Bounds bounds() {
    return bounds;
  }

  @Override
  public Script script() {
    if (script == null) {
      script = scripts.apply(seal());
      tellsOfLooks = true;
    }
    return script;
  }

  void noteLookAt(NodeState node) {
    if (tellsOfLooks && !simulator().busy) {
      for (RunObserver observer : simulator().observers) {
        observer.lookedAt(node);
      }
    }
  }

  private void checkOpen() {
    if (simulator != null) {
      throw new IllegalStateException("declare everything before asking for the script");
    }
  }

  /** A liveness property of all of a group holds for want of members once they have all exited. */
  void noteAskedOfAll(List<NodeId> group) {
    if (simulator != null && properties.isWatching() && !group.isEmpty()) {
      String name = "members of " + group.get(0);
      if (group.stream().map(this::node).anyMatch(NodeState::isPresent)) {
        simulator.requirements.meet(name);
      } else {
        simulator.requirements.miss(
            name,
            "a property asks about all of the group of "
                + group.get(0)
                + " when none of it is up, and so holds of nobody. A node that exits takes its"
                + " state with it: keep what matters with world.remember");
      }
    }
  }

  public long reachWithin() {
    return reachWithin;
  }

  public long faultPhase() {
    return faultPhase;
  }

  public long stepLimit() {
    return stepLimit;
  }

  public long healedPhase() {
    return healedPhase;
  }

  public boolean inFlightWasRead() {
    return inFlightWasRead;
  }

  /** The nodes of these names. */
  public List<NodeState> nodes(List<String> names) {
    List<NodeState> found = new ArrayList<>(names.size());
    for (String name : names) {
      found.add(node(name));
    }
    return found;
  }
}
