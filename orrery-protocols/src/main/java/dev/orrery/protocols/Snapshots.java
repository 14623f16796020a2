package dev.orrery.protocols;

import static java.util.Objects.requireNonNull;

import dev.orrery.Context;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.Untracked;
import dev.orrery.World;
import dev.orrery.codec.Codec;
import dev.orrery.codec.DecodingException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes exact global snapshots of running nodes, by the algorithm of Chandy and Lamport. That needs
 * channels which lose nothing and keep order, so wrap this layer in {@link Reliable}.
 *
 * <p>Any node {@link #start starts} a snapshot at any time. Each node records its state and its
 * incoming channels, and sends that part to the initiator, which stores the whole. Once a channel
 * has lost messages, as when a peer restarts alone, no snapshot can be exact: all are reported
 * incomplete until the system is {@link SnapshotSettings#resumingFrom resumed} as a whole.
 *
 * @param <S> the wrapped node's state
 * @param <M> its messages
 * @param <N> its class
 */
public final class Snapshots<S, M, N extends Recordable<S, M>> implements Paced<Signal<M>> {
  /** Starts the names of this layer's timers, for {@link World#timerRule}. */
  public static final String TIMERS = "time-out of snapshot ";

  private record View(Object state, List<String> recording) {}

  private record Incomplete(SnapshotId id, String reason) {}

  private final N node;
  @Untracked private final SnapshotSettings<S, M> settings;
  private final SortedMap<SnapshotId, Recording<S, M>> recordings = new TreeMap<>();
  private final SortedMap<SnapshotId, Assembly> assemblies = new TreeMap<>();

  /** One initiator's markers first arrive in order, so its newest tells which are old. */
  private final Map<NodeId, SnapshotId> newest = new TreeMap<>();

  /** What has arrived behind a marker during a critical section, by sender. */
  private final Map<NodeId, Deque<Signal<M>>> held = new TreeMap<>();

  /** What the wrapped node will be told once its running handler has returned. */
  private final Deque<Incomplete> untold = new ArrayDeque<>();

  private final Map<NodeId, Long> sent = new TreeMap<>();
  private int life;
  private boolean hasStored;

  /** Why no snapshot can be exact any more, or null if they can. */
  private @Nullable String broken;

  /** Wraps a node. */
  public Snapshots(N node, SnapshotSettings<S, M> settings) {
    this.node = node;
    this.settings = settings;
  }

  /**
   * Starts a snapshot, from a handler or action of a wrapped node. The node's own cut falls when
   * the handler has returned. It later gets {@link Recordable#onSnapshot} or {@link
   * Recordable#onIncomplete}.
   */
  public static SnapshotId start(Context<?> context) {
    if (context instanceof Snapshots<?, ?, ?>.Inside inside) {
      return inside.start();
    }
    throw new IllegalStateException(context.self() + " is not wrapped in Snapshots");
  }

  /** Turns an action or call on the wrapped node into one on this layer. */
  public static <S, M, N extends Recordable<S, M>>
      BiConsumer<Snapshots<S, M, N>, Context<Signal<M>>> action(BiConsumer<N, Context<M>> body) {
    return (layer, context) -> layer.run(context, inside -> body.accept(layer.node, inside));
  }

  /** The codec of this layer's signals, for a live run. */
  public static <M> Codec<Signal<M>> codec(Codec<M> messages) {
    return Codec.generic(Signal.class, messages);
  }

  /** The wrapped node. */
  public N node() {
    return node;
  }

  /** The snapshots that this node is recording, or waiting to. */
  public Set<SnapshotId> recording() {
    return Collections.unmodifiableSet(recordings.keySet());
  }

  /** Whether this node is neither recording a snapshot nor waiting for the parts of one. */
  public boolean isIdle() {
    return recordings.isEmpty() && assemblies.isEmpty();
  }

  @Override
  public void onStart(Context<Signal<M>> context) {
    NodeId self = context.self();
    Topology topology = settings.topology;
    Snapshot<S, M> origin = settings.origin;
    life = LifeCounter.next(context.disk(), "snapshots");
    Map<NodeId, List<M>> inFlight = new TreeMap<>();
    if (origin != null) {
      Snapshot.Part<S, M> part = requireNonNull(origin.parts().get(self));
      node.restore(copy(part.state()));
      inFlight.putAll(part.inFlight());
    }
    context.emit(
        new Logged.SnapshotsBegan<>(
            Logged.VERSION,
            life,
            topology.nodes(),
            topology.incoming(self),
            topology.outgoing(self),
            settings.transition,
            origin == null ? null : origin.id().toString(),
            copy(node.state()),
            inFlight));
    run(
        context,
        inside -> {
          node.onStart(inside);
          inFlight.forEach((from, messages) -> redeliver(inside, from, messages));
        });
  }

  @Override
  public void onMessage(Context<Signal<M>> context, NodeId from, Signal<M> signal) {
    if (!settings.topology.incoming(context.self()).contains(from)) {
      return;
    }
    if (signal instanceof Signal.Report<M> report) {
      route(context, report);
    } else if (held.containsKey(from) || isBlocked(from)) {
      held.computeIfAbsent(from, unused -> new ArrayDeque<>()).add(signal);
      if (signal instanceof Signal.Payload<M> payload && node.cannotWait(from, payload.message())) {
        forceThrough(context, from);
      }
    } else {
      handle(context, from, signal);
    }
    settle(context);
  }

  @Override
  public void onTimer(Context<Signal<M>> context, String timer) {
    if (!timer.startsWith(TIMERS)) {
      run(context, inside -> node.onTimer(inside, timer));
      return;
    }
    for (SnapshotId id : unfinished()) {
      if (timer.equals(TIMERS + id)) {
        giveUp(context, id, context.self() + " timed out waiting for " + waitsFor(id));
      }
    }
    settle(context);
  }

  @Override
  public void onTimeout(Context<Signal<M>> context, Operation operation) {
    run(context, inside -> node.onTimeout(inside, operation));
  }

  @Override
  public void onDisconnect(Context<Signal<M>> context, NodeId peer) {
    NodeId self = context.self();
    if (settings.topology.incoming(self).contains(peer)
        || settings.topology.outgoing(self).contains(peer)) {
      String reason =
          "messages between "
              + self
              + " and "
              + peer
              + " may have been lost in a restart or a disconnection";
      broken = reason;
      unfinished().forEach(id -> giveUp(context, id, reason));
      settle(context);
    }
    run(context, inside -> node.onDisconnect(inside, peer));
  }

  @Override
  public void onConnect(Context<Signal<M>> context, NodeId peer) {
    run(context, inside -> node.onConnect(inside, peer));
  }

  @Override
  public void onRoom(Context<Signal<M>> context, NodeId to) {
    if (node instanceof Paced<?>) {
      @SuppressWarnings("unchecked") // a class implements Node for one type of message
      Paced<M> paced = (Paced<M>) node;
      run(context, inside -> paced.onRoom(inside, to));
    }
  }

  @Override
  public Record view() {
    Record own = node.view();
    return new View(
        own == null ? node.state() : own,
        recordings.keySet().stream().map(SnapshotId::toString).toList());
  }

  private void run(Context<Signal<M>> context, Consumer<Context<M>> handler) {
    handler.accept(new Inside(context));
    settle(context);
  }

  /** Does what had to wait for a handler to return, or for a critical section to end. */
  private void settle(Context<Signal<M>> context) {
    boolean busy = true;
    while (busy) {
      busy = cutOne(context) || tellOne(context) || releaseOne(context);
    }
  }

  private boolean cutOne(Context<Signal<M>> context) {
    for (Map.Entry<SnapshotId, Recording<S, M>> entry : recordings.entrySet()) {
      if (!entry.getValue().isCut() && !node.inCriticalSection()) {
        cut(context, entry.getKey(), entry.getValue());
        return true;
      }
    }
    return false;
  }

  private boolean tellOne(Context<Signal<M>> context) {
    Incomplete next = untold.poll();
    if (next != null) {
      node.onIncomplete(new Inside(context), next.id, next.reason);
    }
    return next != null;
  }

  private boolean releaseOne(Context<Signal<M>> context) {
    NodeId from =
        held.isEmpty()
            ? null
            : held.keySet().stream().filter(sender -> !isBlocked(sender)).findFirst().orElse(null);
    if (from == null) {
      return false;
    }
    Deque<Signal<M>> queue = requireNonNull(held.get(from));
    Signal<M> next = queue.remove();
    if (queue.isEmpty()) {
      held.remove(from);
    }
    handle(context, from, next);
    return true;
  }

  /** Delivers all that is held from one sender, at the cost of the snapshots in the way. */
  private void forceThrough(Context<Signal<M>> context, NodeId from) {
    String reason =
        "the critical section of "
            + context.self()
            + " needed a message sent after the cut of "
            + from;
    while (held.containsKey(from)) {
      for (Map.Entry<SnapshotId, Recording<S, M>> entry : new TreeMap<>(recordings).entrySet()) {
        if (entry.getValue().blocks(from)) {
          giveUp(context, entry.getKey(), reason);
        }
      }
      settle(context);
    }
  }

  private boolean isBlocked(NodeId from) {
    for (Recording<S, M> recording : recordings.values()) {
      if (recording.blocks(from)) {
        return true;
      }
    }
    return false;
  }

  private void handle(Context<Signal<M>> context, NodeId from, Signal<M> signal) {
    if (signal instanceof Signal.Payload<M> payload) {
      M message = payload.message();
      context.emit(new Logged.ChannelReceived<>(from, payload.life(), payload.number(), message));
      recordings.values().forEach(recording -> recording.record(from, message));
      node.onMessage(new Inside(context), from, message);
    } else if (signal instanceof Signal.Marker<M> marker) {
      mark(context, from, marker);
    }
  }

  private void redeliver(Context<M> inside, NodeId from, List<M> messages) {
    for (M message : messages) {
      inside.emit(new Logged.ChannelRedelivered<>(from, message));
      node.onMessage(inside, from, message);
    }
  }

  private void mark(Context<Signal<M>> context, NodeId from, Signal.Marker<M> marker) {
    SnapshotId id = marker.id();
    SnapshotId last = newest.get(id.initiator());
    boolean isNew = last == null || id.compareTo(last) > 0;
    if (isNew
        && !id.initiator().equals(context.self())
        && settings.topology.nodes().contains(id.initiator())) {
      join(context, id);
    }
    Recording<S, M> recording = recordings.get(id);
    List<M> log = recording == null ? null : recording.close(from, marker.life());
    if (recording != null && log != null && recording.isCut()) {
      context.emit(
          new Logged.ChannelRecorded<>(id.toString(), from, marker.life(), List.copyOf(log)));
      reportIfFinished(context, id, recording);
    }
  }

  private void join(Context<Signal<M>> context, SnapshotId id) {
    newest.put(id.initiator(), id);
    if (broken != null) {
      giveUp(context, id, broken);
      return;
    }
    recordings.put(id, new Recording<>(settings.topology.incoming(context.self())));
    if (settings.timeout != null) {
      context.setTimer(TIMERS + id, settings.timeout);
    }
  }

  private void cut(Context<Signal<M>> context, SnapshotId id, Recording<S, M> recording) {
    List<NodeId> outgoing = settings.topology.outgoing(context.self());
    for (NodeId to : outgoing) {
      if (LayerContext.roomOf(context, to) == LayerContext.Room.FULL) {
        giveUp(context, id, "the channel from " + context.self() + " to " + to + " is full");
        return;
      }
    }
    S state = copy(node.state());
    Map<NodeId, Integer> earlyMarkers = recording.cut(state);
    context.emit(new Logged.CutTaken<>(id.toString(), state));
    outgoing.forEach(to -> context.send(to, new Signal.Marker<>(life, id)));
    earlyMarkers.forEach(
        (from, itsLife) ->
            context.emit(new Logged.ChannelRecorded<M>(id.toString(), from, itsLife, List.of())));
    reportIfFinished(context, id, recording);
  }

  private void reportIfFinished(
      Context<Signal<M>> context, SnapshotId id, Recording<S, M> recording) {
    Snapshot.Part<S, M> part = recording.part();
    if (part != null) {
      recordings.remove(id);
      if (!assemblies.containsKey(id)) {
        context.cancelTimer(TIMERS + id);
      }
      String text =
          settings.store.shares.encode(new SnapshotStore.Share<>(settings.originId(), part));
      Assembly.<M>split(id, context.self(), text).forEach(piece -> route(context, piece));
    }
  }

  /** A report that meets a full channel is dropped, and its snapshot times out. */
  private void route(Context<Signal<M>> context, Signal.Report<M> report) {
    NodeId initiator = report.id().initiator();
    Assembly assembly = assemblies.get(report.id());
    if (assembly != null && report instanceof Signal.GaveUp<M> gaveUp) {
      giveUp(context, report.id(), gaveUp.reason());
    } else if (assembly != null && report instanceof Signal.Piece<M> piece) {
      assembly.add(piece);
      if (assembly.missing(settings.topology.nodes()).isEmpty()) {
        complete(context, report.id(), assembly);
      }
    } else if (!initiator.equals(context.self()) && settings.topology.nodes().contains(initiator)) {
      NodeId next = settings.topology.nextHop(context.self(), initiator);
      if (LayerContext.roomOf(context, next) != LayerContext.Room.FULL) {
        context.send(next, report);
      }
    }
  }

  private void complete(Context<Signal<M>> context, SnapshotId id, Assembly assembly) {
    Map<NodeId, Snapshot.Part<S, M>> parts = new TreeMap<>();
    Snapshot<S, M> snapshot = new Snapshot<>(id, Collections.unmodifiableMap(parts));
    try {
      for (Map.Entry<NodeId, String> encoded : assembly.parts().entrySet()) {
        SnapshotStore.Share<S, M> share = settings.store.shares.decode(encoded.getValue());
        if (!Objects.equals(share.resumedFrom(), settings.originId())) {
          giveUp(
              context,
              id,
              encoded.getKey()
                  + " and "
                  + context.self()
                  + " did not start from the same snapshot");
          return;
        }
        parts.put(encoded.getKey(), share.part());
      }
      settings.store.write(context.disk(), snapshot, settings.keep, !hasStored);
      hasStored = true;
    } catch (DecodingException | UncheckedIOException e) {
      giveUp(context, id, "it could not be stored: " + e.getMessage());
      return;
    }
    assemblies.remove(id);
    context.cancelTimer(TIMERS + id);
    context.emit(new Logged.SnapshotCompleted<>(id.toString(), snapshot.parts()));
    node.onSnapshot(new Inside(context), snapshot);
  }

  private void giveUp(Context<Signal<M>> context, SnapshotId id, String reason) {
    recordings.remove(id);
    context.cancelTimer(TIMERS + id);
    context.emit(new Logged.SnapshotAbandoned(id.toString(), reason));
    if (assemblies.remove(id) != null) {
      untold.add(new Incomplete(id, reason));
    } else {
      route(context, new Signal.GaveUp<>(id, reason));
    }
  }

  private Set<SnapshotId> unfinished() {
    Set<SnapshotId> ids = new TreeSet<>(recordings.keySet());
    ids.addAll(assemblies.keySet());
    return ids;
  }

  private String waitsFor(SnapshotId id) {
    Recording<S, M> recording = recordings.get(id);
    return recording != null
        ? recording.waitsFor()
        : "the parts of " + requireNonNull(assemblies.get(id)).missing(settings.topology.nodes());
  }

  private S copy(S state) {
    return settings.store.states.decode(settings.store.states.encode(state));
  }

  private final class Inside extends LayerContext<M, Signal<M>> {
    Inside(Context<Signal<M>> outer) {
      super(outer, TIMERS);
    }

    @Override
    public List<NodeId> peers() {
      List<NodeId> outgoing = settings.topology.outgoing(self());
      return outgoing.contains(self())
          ? outgoing.stream().filter(to -> !to.equals(self())).toList()
          : outgoing;
    }

    @Override
    public void send(NodeId to, M message) {
      requireNonNull(message, "a message cannot be null");
      if (!settings.topology.outgoing(self()).contains(to)) {
        throw new IllegalArgumentException(
            "the topology has no channel from " + self() + " to " + to);
      }
      long number = sent.getOrDefault(to, 0L) + 1;
      // The log comes first, in case of a crash between the two; but a full channel throws.
      if (room(to) != Room.FULL) {
        sent.put(to, number);
        outer.emit(new Logged.ChannelSent<>(to, number, message));
      }
      outer.send(to, new Signal.Payload<>(life, number, message));
    }

    SnapshotId start() {
      SnapshotId last = newest.get(self());
      SnapshotId id = new SnapshotId(self(), life, last == null ? 1 : last.number() + 1);
      assemblies.put(id, new Assembly());
      join(outer, id);
      return id;
    }
  }
}
