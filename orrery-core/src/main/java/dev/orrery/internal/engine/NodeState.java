package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.Call;
import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Step;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A place in the world where a node runs: all about it that outlives the node object, and that. */
public final class NodeState {
  private static final Channel[] NO_CHANNELS = {};

  /** A group without one member. A copy for each member would cost the square of its size. */
  private static final class Others extends AbstractList<NodeId> {
    private final List<NodeId> group;
    private final int without;

    Others(List<NodeId> group, int without) {
      this.group = group;
      this.without = without;
    }

    @Override
    public NodeId get(int index) {
      return group.get(Objects.checkIndex(index, size()) < without ? index : index + 1);
    }

    @Override
    public int size() {
      return group.size() - 1;
    }
  }

  public final int index;

  /** Identifies the node in random streams and in the hash. */
  public final long key;

  public final Storage storage;

  /** The timers that are set, by name. */
  public final TreeMap<String, Timer> timers = new TreeMap<>();

  /** The operations that have not ended, by number. */
  public final TreeMap<Long, Call> operations = new TreeMap<>();

  /** The peers that this node has been told are disconnected. */
  public final TreeSet<NodeId> toldClosed = new TreeSet<>();

  /** What happened to connections during a pause, to be told when it ends. */
  final List<Runnable> untold = new ArrayList<>();

  public final Function<NodeId, ? extends Node<?>> factory;
  final NodeContext context;
  final Rng random = new Rng(0);
  final Rng schedule = new Rng(0);
  private final NodeId id;
  private final List<NodeId> peers;

  /** Null while a node that is down has not been asked for its state. */
  public @Nullable Node<?> node;

  /** The object of the latest life, which the next must not be. */
  @Nullable Node<?> lastStarted;

  public NodeClock clock;
  public boolean up;
  public boolean everStarted;
  public boolean paused;
  public boolean timersPaused;
  public long operationsInvoked;
  public OptionalInt exitStatus = OptionalInt.empty();
  boolean lost;
  boolean isHost;

  // What it takes to tell whether it ever got to work.
  boolean exitStatusWasRead;
  boolean exitedWithError;
  long startedAt;
  long longestLife;

  public boolean stopping;
  @Nullable Channel[] outgoing = NO_CHANNELS;

  /** An armed crash, and how many more points pass before it strikes. */
  Step.@Nullable Crash armedCrash;

  long pointsToCrash;

  /** An armed clock step, and how many more reads pass before it strikes. */
  Step.@Nullable StepClock armedStep;

  long readsToStep;

  /** How many crash points this node has passed in the run, for sweeps. */
  public long crashPoints;

  /** Set by a sweep that wants to know which of those are alike. */
  public @Nullable EquivalentCrashPoints equivalentPoints;

  /** Where the last crash inside a handler struck, such as {@code after sync log}. */
  public String crashedAt = "";

  /** How often this node has read its wall clock in the run, for sweeps. */
  public long clockReads;

  /** Whether a property or a script has looked at this node's wall clock, for sweeps. */
  public boolean wallClockWatched;

  NodeState(
      Declarations world,
      int index,
      List<NodeId> group,
      int place,
      Function<NodeId, ? extends Node<?>> factory) {
    this.index = index;
    this.id = group.get(place);
    this.key = Mix.text(id.name());
    this.peers = new Others(group, place);
    this.factory = factory;
    this.clock = NodeClock.ofNode(index);
    this.context = new NodeContext(world, this);
    this.storage = new Storage(context);
  }

  public NodeId id() {
    return id;
  }

  public String name() {
    return id.name();
  }

  public boolean isUp() {
    return up;
  }

  /** Whether it has exited by itself, and its machine has had power ever since. */
  public boolean hasEnded() {
    return !up && exitStatus.isPresent();
  }

  boolean isPresent() {
    return up || (exitStatus.isPresent() && isHost());
  }

  public boolean isLost() {
    return lost;
  }

  public boolean isHost() {
    return isHost;
  }

  /** Whether a handler could run here now. */
  public boolean isRunning() {
    return up && !paused;
  }

  /** Forgets an armed crash that did not strike. */
  public void disarm() {
    armedCrash = null;
  }

  public Context<?> context() {
    return context;
  }

  public boolean isCrashArmed() {
    return armedCrash != null;
  }

  /** The node object, or while it is down one that has not started. */
  public Node<?> node() {
    if (node == null) {
      node = requireNonNull(factory.apply(id), "a node's factory returned null");
    }
    return node;
  }

  /** The fields that traces show. */
  public Map<String, String> view() {
    if (!isPresent()) {
      return Map.of();
    }
    Record view = node().view();
    return Text.fields(view == null ? node() : view);
  }

  List<NodeId> peers() {
    return peers;
  }

  /** Messages are not typed by receiver, so one of the wrong type fails in its handler. */
  @SuppressWarnings("unchecked")
  Node<Object> handlers() {
    return (Node<Object>) node();
  }
}
