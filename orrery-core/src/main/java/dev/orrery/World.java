package dev.orrery;

import dev.orrery.evidence.Check;
import dev.orrery.trace.Decoder;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The builder on which a system declares its nodes, network, faults and properties. Nothing runs
 * until the definition returns or asks for the {@link #script()}.
 *
 * <p>Conditions are evaluated between steps. They must change nothing, and keep no state of their
 * own: {@link #remember} is for that.
 *
 * <p>A test takes one as its parameter. This declares two hosts, their faults and a property:
 *
 * <pre>{@code
 * world.host("server", FirstHostTest::serve);
 * NodeRef<Host> client = world.host("client", FirstHostTest::ask);
 * world.allow(Fault.partition(), Fault.restart());
 * world.eventually("the client has its answer", () -> client.state().has("answer", 42));
 * }</pre>
 */
public interface World {
  // Parameters

  /** A parameter that {@code --set name=value} overrides. */
  String parameter(String name, String fallback, String help);

  /** A whole-number parameter in a range. */
  int parameter(String name, int fallback, int min, int max, String help);

  /** A parameter that takes one of the options. The first is the default. */
  String option(String name, String help, String... options);

  /**
   * A whole-number parameter that, unless it is set, each run of a simulation draws from the range.
   * An exhaustive search tries every value, and other drivers take {@code min}.
   */
  int vary(String name, int min, int max, String help);

  /**
   * Gives a parameter this value, unless the user has set it. Call it before the parameter is read.
   */
  void preset(String name, String value);

  // Nodes

  /** Declares a node. The factory makes a new one for each start. */
  <N extends Node<?>> NodeRef<N> node(String name, Supplier<N> factory);

  /** Declares a group of nodes named {@code prefix-1}, {@code prefix-2} and so on. */
  default <N extends Node<?>> NodeGroup<N> nodes(String prefix, int count, Supplier<N> factory) {
    List<String> names = IntStream.rangeClosed(1, count).mapToObj(i -> prefix + "-" + i).toList();
    return nodes(names, id -> factory.get());
  }

  /** Declares a group of nodes with these names. */
  <N extends Node<?>> NodeGroup<N> nodes(List<String> names, Function<NodeId, N> factory);

  /** Declares something these nodes may do unprompted. */
  <M, N extends Node<M>> Action<N> action(
      String name, NodeGroup<N> nodes, BiConsumer<N, Context<M>> body);

  // Hosts

  /** Declares a host that runs the {@code main} method of a class. */
  default NodeRef<Host> host(String name, Class<?> main, String... arguments) {
    return host(name, Program.of(main, arguments));
  }

  /** Declares a host that runs a lambda. */
  default NodeRef<Host> host(String name, Program.Main main) {
    return host(name, Program.of(main));
  }

  /** Declares a host. Other hosts reach it by this name. */
  default NodeRef<Host> host(String name, Program program) {
    return hosts(List.of(name), program).get(0);
  }

  /** Declares a group of hosts named {@code prefix-1}, {@code prefix-2} and so on. */
  default NodeGroup<Host> hosts(String prefix, int count, Program program) {
    return hosts(IntStream.rangeClosed(1, count).mapToObj(i -> prefix + "-" + i).toList(), program);
  }

  /** Declares a group of hosts with these names. */
  NodeGroup<Host> hosts(List<String> names, Program program);

  /**
   * Declares a host that starts when the healed phase is over, for a last look at the system, such
   * as a query of its database. The run goes on until the host exits, and checks come after that.
   * It is a violation if the host exits with an error, or not within five minutes.
   */
  NodeRef<Host> finalHost(String name, Program program);

  /**
   * Declares a node that a simulation starts as it does a {@link #finalHost}. The run goes on until
   * it calls {@link Context#exit}.
   */
  <N extends Node<?>> NodeRef<N> finalNode(String name, Supplier<N> factory);

  // Starting up

  /** Waits for a condition as the system starts, for up to two minutes of simulated time. */
  default void awaitReady(String what, BooleanSupplier condition) {
    awaitReady(what, condition, Duration.ofMinutes(2));
  }

  /**
   * Waits for a condition as the system starts. The nodes and hosts that are declared after this
   * call start once it has held, and the fault phase begins once all such conditions have. It is an
   * error if that takes longer than the limit. A script starts its nodes itself, and does not wait.
   */
  void awaitReady(String what, BooleanSupplier condition, Duration limit);

  // Network and faults

  /** Sets the link between every two nodes that have none of their own. */
  void network(Link link);

  /** Sets the links from each of some nodes to each of some others, in that direction only. */
  void linkOneWay(Addresses from, Addresses to, Link link);

  /** Sets the links between some nodes and some others, in both directions. */
  default void link(Addresses a, Addresses b, Link link) {
    linkOneWay(a, b, link);
    linkOneWay(b, a, link);
  }

  /** Allows kinds of faults. */
  void allow(Fault... faults);

  /**
   * Keeps faults away from some nodes or hosts, such as the test's own clients, unless {@link
   * Fault#on} names them. No partition cuts their links.
   */
  void spare(Addresses nodes);

  // Properties

  /** A property that must hold after every step. */
  void always(String name, BooleanSupplier condition);

  /** A property that must hold after some step of some run, which shows that runs get there. */
  void sometimes(String name, BooleanSupplier condition);

  /** A {@code sometimes} property that handlers mark with {@link Context#sometimes}. */
  void sometimes(String name);

  /**
   * The number of runs within which every {@code sometimes} should be reached, for one that is
   * rare. A shorter search then passes without it. By default any finished search that misses one
   * is inconclusive.
   */
  void reachWithin(long runs);

  /**
   * A property that must come to hold, and keep coming back, once faults stop. A simulation asks
   * that it hold at some moment in the second half of the healed phase.
   */
  void eventually(String name, BooleanSupplier condition);

  /** A property that whenever the cause holds, the effect holds then or later. */
  void leadsTo(String name, BooleanSupplier cause, BooleanSupplier effect);

  /** A property of a run's evidence, such as that its history is linearizable. */
  void check(String name, Check check);

  /**
   * A history variable, which only properties see. After each step, before properties are checked,
   * it becomes {@code update} of its former value. Values must be immutable.
   */
  <T> Supplier<T> remember(T initial, UnaryOperator<T> update);

  /**
   * Has traces put a protocol of the hosts into words. It is tried on each connection, before the
   * built-in decoders.
   *
   * @param decoder makes a decoder for one connection
   */
  void decoder(Supplier<Decoder> decoder);

  /** The messages in flight, each link's in the order sent. For properties and scripts. */
  List<Message> inFlight();

  /** The names of the timers that a node has set. For properties and scripts. */
  List<String> timers(NodeId node);

  /** Whether the connection between two nodes is open. For properties and scripts. */
  boolean isConnected(NodeId a, NodeId b);

  /** The true simulated time since the start of the run. For properties and scripts. */
  Duration now();

  // Drivers

  /**
   * How long a simulated run injects faults and takes actions; by default 30 s. Where there is an
   * {@code eventually} or a {@link #finalHost}, a healed phase follows, by default 30 s too.
   */
  void phases(Duration faults, Duration healed);

  /** Ends a simulated run's first phase after this many steps, if its time has not run out. */
  void stopAfter(long steps);

  /** The rule, in an exhaustive search, for timers whose names start with a prefix. */
  void timerRule(String prefix, TimerRule rule);

  /** The limits of an exhaustive search. */
  Bounds bounds();

  /**
   * Ends the declarations and takes control, with every node still down. Under a search, the search
   * goes on from where the script stops.
   */
  Script script();
}
