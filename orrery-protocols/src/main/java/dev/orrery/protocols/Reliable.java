package dev.orrery.protocols;

import static java.util.Objects.requireNonNull;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.Untracked;
import dev.orrery.World;
import dev.orrery.codec.Codec;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives a node channels that deliver each message once and in order, over a network that loses,
 * duplicates, delays and reorders. Both ends need the layer, and packets must be able to travel
 * both ways.
 *
 * <p>The promise holds between two restarts. When a peer turns out to have restarted, what it had
 * not acknowledged is given up, and the node is told by {@link Node#onDisconnect} and then {@link
 * Node#onConnect}. Restarts are counted on the disk, under {@code lives/}.
 *
 * @param <M> the wrapped node's messages
 * @param <N> its class
 */
public final class Reliable<M, N extends Node<M>> implements Node<Packet<M>> {
  /** Starts the names of this layer's timers, for {@link World#timerRule}. */
  public static final String TIMERS = "resend to ";

  /**
   * The limits of each link.
   *
   * @param window how many messages may be on their way unacknowledged, or held back on arrival
   * @param backlog how many more may queue behind those before {@code send} throws
   * @param firstDelay the silence after which the oldest message is sent again; it doubles each
   *     time
   * @param longestDelay where the doubling stops
   */
  public record Settings(int window, int backlog, Duration firstDelay, Duration longestDelay) {
    /** A window of 64, a backlog of 4,096, and delays from 20 ms to 1 s. */
    public static final Settings DEFAULT =
        new Settings(64, 4096, Duration.ofMillis(20), Duration.ofSeconds(1));

    public Settings {
      if (window < 1 || backlog < 0) {
        throw new IllegalArgumentException(
            "the window must be positive, and the backlog not negative");
      } else if (firstDelay.compareTo(Duration.ZERO) <= 0
          || firstDelay.compareTo(longestDelay) > 0) {
        throw new IllegalArgumentException("the delays need 0 < first <= longest");
      }
    }
  }

  /** Both directions between this node and one life of a peer. */
  private static final class Peer<M> {
    final Outbox<M> outbox = new Outbox<>();
    final Inbox<M> inbox = new Inbox<>();
    Duration delay;

    /** Zero until the peer has answered this life. Until then no message is transmitted. */
    int life;

    Peer(Duration delay, int life) {
      this.delay = delay;
      this.life = life;
    }
  }

  private final N node;
  @Untracked private final Settings settings;
  private final Map<NodeId, Peer<M>> peers = new TreeMap<>();
  private int life;

  /** Wraps a node, with the default settings. */
  public Reliable(N node) {
    this(node, Settings.DEFAULT);
  }

  /** Wraps a node. */
  public Reliable(N node, Settings settings) {
    this.node = node;
    this.settings = settings;
  }

  /**
   * Whether a wrapped node may send to a peer without the message having to queue. If not, a {@link
   * Paced} node is told when it may. Always true for a node that is not wrapped.
   */
  public static boolean hasRoom(Context<?> context, NodeId to) {
    return LayerContext.roomOf(context, to) == LayerContext.Room.FREE;
  }

  /** Turns an action or call on the wrapped node into one on this layer. */
  public static <M, N extends Node<M>> BiConsumer<Reliable<M, N>, Context<Packet<M>>> action(
      BiConsumer<N, Context<M>> body) {
    return (layer, context) -> body.accept(layer.node, layer.inside(context));
  }

  /** The codec of this layer's packets, for a live run. */
  public static <M> Codec<Packet<M>> codec(Codec<M> messages) {
    return Codec.generic(Packet.class, messages);
  }

  /** The wrapped node. */
  public N node() {
    return node;
  }

  /** Whether everything sent has been acknowledged or given up. */
  public boolean isIdle() {
    return peers.values().stream().allMatch(peer -> peer.outbox.isEmpty());
  }

  @Override
  public void onStart(Context<Packet<M>> context) {
    life = LifeCounter.next(context.disk(), "reliable");
    node.onStart(inside(context));
  }

  @Override
  public void onMessage(Context<Packet<M>> context, NodeId from, Packet<M> packet) {
    Peer<M> peer = peer(from);
    if (packet.life() < Math.max(1, peer.life)) {
      return;
    } else if (peer.life != 0 && packet.life() > peer.life) {
      peer = reset(context, from, packet.life());
    }
    if (packet.forLife() != life) {
      // It may be left over from before both ends restarted, so nothing is learnt from it.
      if (!(packet instanceof Packet.Ack)) {
        context.send(from, new Packet.Ack<>(life, packet.life(), 0, 0, false));
      }
      return;
    }
    if (peer.life == 0) {
      peer.life = packet.life();
      madeProgress(context, from, peer);
    }
    if (packet instanceof Packet.Data<M> data) {
      receive(context, from, peer, data);
    } else if (packet instanceof Packet.Ack<M> ack) {
      acknowledge(context, from, peer, ack);
    }
  }

  @Override
  public void onTimer(Context<Packet<M>> context, String timer) {
    if (!timer.startsWith(TIMERS)) {
      node.onTimer(inside(context), timer);
      return;
    }
    NodeId to = new NodeId(timer.substring(TIMERS.length()));
    Peer<M> peer = peer(to);
    if (peer.life == 0) {
      context.send(to, new Packet.Hello<>(life));
    } else {
      peer.outbox.probe(wire(context, to, peer));
    }
    Duration doubled = peer.delay.plus(peer.delay);
    peer.delay = doubled.compareTo(settings.longestDelay) < 0 ? doubled : settings.longestDelay;
    context.setTimer(timer, peer.delay);
  }

  @Override
  public void onTimeout(Context<Packet<M>> context, Operation operation) {
    node.onTimeout(inside(context), operation);
  }

  @Override
  public @Nullable Record view() {
    return node.view();
  }

  private void send(Context<Packet<M>> context, NodeId to, M message) {
    requireNonNull(message, "a message cannot be null");
    Peer<M> peer = peer(to);
    if (room(peer) == LayerContext.Room.FULL) {
      throw new IllegalStateException(
          peer.outbox.span()
              + " messages from "
              + context.self()
              + " to "
              + to
              + " are unacknowledged; ask Reliable.hasRoom before sending, or raise the backlog");
    }
    boolean first = peer.outbox.isEmpty();
    peer.outbox.add(message);
    if (peer.life != 0) {
      peer.outbox.transmitNew(settings.window, wire(context, to, peer));
    } else if (first) {
      context.send(to, new Packet.Hello<>(life));
    }
    if (first) {
      context.setTimer(TIMERS + to, peer.delay);
    }
  }

  private void receive(Context<Packet<M>> context, NodeId from, Peer<M> peer, Packet.Data<M> data) {
    if (peer.inbox.accept(data.number(), data.message(), settings.window)) {
      Context<M> inside = inside(context);
      for (M next = peer.inbox.poll(); next != null; next = peer.inbox.poll()) {
        node.onMessage(inside, from, next);
      }
      long through = peer.inbox.delivered();
      context.send(
          from,
          new Packet.Ack<>(
              life, peer.life, through, Math.max(through, data.number()), data.probe()));
    }
  }

  private void acknowledge(
      Context<Packet<M>> context, NodeId from, Peer<M> peer, Packet.Ack<M> ack) {
    boolean waited = room(peer) != LayerContext.Room.FREE;
    if (peer.outbox.acknowledge(ack, wire(context, from, peer))) {
      madeProgress(context, from, peer);
      offerRoom(context, from, waited);
    }
  }

  private void madeProgress(Context<Packet<M>> context, NodeId to, Peer<M> peer) {
    peer.delay = settings.firstDelay;
    peer.outbox.transmitNew(settings.window, wire(context, to, peer));
    if (peer.outbox.isEmpty()) {
      context.cancelTimer(TIMERS + to);
    } else {
      context.setTimer(TIMERS + to, peer.delay);
    }
  }

  private Peer<M> reset(Context<Packet<M>> context, NodeId id, int newLife) {
    boolean waited = room(peer(id)) != LayerContext.Room.FREE;
    Peer<M> peer = new Peer<>(settings.firstDelay, newLife);
    peers.put(id, peer);
    context.cancelTimer(TIMERS + id);
    node.onDisconnect(inside(context), id);
    node.onConnect(inside(context), id);
    offerRoom(context, id, waited);
    return peer;
  }

  private void offerRoom(Context<Packet<M>> context, NodeId to, boolean waited) {
    if (waited && room(peer(to)) == LayerContext.Room.FREE && node instanceof Paced<M> paced) {
      paced.onRoom(inside(context), to);
    }
  }

  private LayerContext.Room room(@Nullable Peer<M> peer) {
    long beyondWindow = (peer == null ? 0 : peer.outbox.span()) - settings.window;
    if (beyondWindow < 0) {
      return LayerContext.Room.FREE;
    }
    return beyondWindow < settings.backlog ? LayerContext.Room.WAIT : LayerContext.Room.FULL;
  }

  private Peer<M> peer(NodeId id) {
    return peers.computeIfAbsent(id, unused -> new Peer<>(settings.firstDelay, 0));
  }

  private Outbox.Wire<M> wire(Context<Packet<M>> context, NodeId to, Peer<M> peer) {
    return (number, probe, message) ->
        context.send(to, new Packet.Data<>(life, peer.life, number, probe, message));
  }

  private Context<M> inside(Context<Packet<M>> context) {
    return new LayerContext<M, Packet<M>>(context, TIMERS) {
      @Override
      public void send(NodeId to, M message) {
        Reliable.this.send(outer, to, message);
      }

      @Override
      Room room(NodeId to) {
        return Reliable.this.room(peers.get(to));
      }
    };
  }
}
