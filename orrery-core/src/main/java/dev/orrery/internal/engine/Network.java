package dev.orrery.internal.engine;

import dev.orrery.Link;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.Frame;
import dev.orrery.internal.spi.Machine;
import dev.orrery.internal.util.values.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The messages in flight and the state of the links.
 *
 * <p>A link's state is consulted when a message arrives. An unordered message is lost at a cut
 * link, and an ordered one waits. Any message waits at a clog or a paused node, and is lost at a
 * node that is down. A host's {@link Frame} is lost at a cut too, and its {@link Machine} takes
 * what comes for as long as it has power. Bandwidth and corruption are not modelled.
 */
public final class Network {
  /** What would happen to a message if it arrived now. */
  public enum Fate {
    DELIVERED,
    LOST,
    WAITS
  }

  private final Simulator simulator;
  private final Declarations declarations;
  private final List<Channel> channels = new ArrayList<>();
  final LinkSet cut;
  final LinkSet clogged;
  private final LinkSet closed;
  long sent;
  private int inFlight;
  private Shape lastShape = Shape.of("");

  Network(Simulator simulator, Declarations declarations) {
    this.simulator = simulator;
    this.declarations = declarations;
    int nodes = declarations.nodes.size();
    this.cut = new LinkSet(nodes);
    this.clogged = new LinkSet(nodes);
    this.closed = new LinkSet(nodes);
  }

  /** Channels are made on first use, since most of the links among many nodes carry nothing. */
  public Channel channel(NodeState from, NodeState to) {
    if (from.outgoing.length == 0) {
      from.outgoing = new Channel[declarations.nodes.size()];
    }
    Channel channel = from.outgoing[to.index];
    if (channel == null) {
      channel = new Channel(from, to, declarations.links.between(from, to));
      from.outgoing[to.index] = channel;
      channels.add(channel);
    }
    return channel;
  }

  public int size() {
    return inFlight;
  }

  /** Every message in flight, channel by channel, each channel's in order. */
  public List<Envelope> messages() {
    List<Envelope> messages = new ArrayList<>(inFlight);
    for (Channel channel : channels) {
      for (Envelope message = channel.oldest; message != null; message = message.later) {
        messages.add(message);
      }
    }
    return messages;
  }

  public Fate fate(Envelope message) {
    NodeState from = message.channel.from;
    NodeState to = message.channel.to;
    if (clogged.has(from, to) || message.ahead() != null) {
      return Fate.WAITS;
    } else if (cut.has(from, to)) {
      return message.ordered && !from.can(Ability.MANAGE_CONNECTIONS) ? Fate.WAITS : Fate.LOST;
    }
    Machine machine = to.participant.machine();
    if (machine != null) {
      return machine.isAddressee(message.payload()) ? Fate.DELIVERED : Fate.LOST;
    }
    return !to.isUp() ? Fate.LOST : to.paused ? Fate.WAITS : Fate.DELIVERED;
  }

  /** Whether chance may lose a message. A connection's own signals and byte streams are exempt. */
  public boolean isLossy(Envelope message) {
    return message.channel.wire.link().loss() > 0 && isExposed(message);
  }

  /** Whether chance may duplicate a message. */
  public boolean isDuplicating(Envelope message) {
    return message.channel.wire.link().duplication() > 0 && isExposed(message);
  }

  private static boolean isExposed(Envelope message) {
    boolean stream = message.ordered && message.channel.from.can(Ability.MANAGE_CONNECTIONS);
    return !stream && !(message.payload() instanceof ConnectionEvent);
  }

  public boolean isCut(NodeState from, NodeState to, boolean clog) {
    return (clog ? clogged : cut).has(from, to);
  }

  /** Whether a link is neither cut nor clogged. */
  boolean isOpen(NodeState from, NodeState to) {
    return !cut.has(from, to) && !clogged.has(from, to);
  }

  /** Tells the sender of a frame that has arrived if its acknowledgement cannot get back. */
  void acknowledge(Channel channel, Frame frame) {
    if (frame.missedBy() == Frame.End.SENDER && !isOpen(channel.to, channel.from)) {
      unacknowledged(channel.from, channel.to, frame);
    }
  }

  /** Deals with a frame that has not arrived. A host that has yet to start refuses it. */
  void lose(Channel channel, Frame frame) {
    boolean refuses = !channel.to.everStarted && !cut.has(channel.from, channel.to);
    Frame refusal = refuses ? frame.refusal() : null;
    if (refusal != null) {
      send(channel.to, channel.from, refusal, refusal.isOrdered());
    } else if (frame.missedBy() == Frame.End.SENDER) {
      unacknowledged(channel.from, channel.to, frame);
    } else if (frame.missedBy() == Frame.End.RECEIVER) {
      unacknowledged(channel.to, channel.from, frame);
    }
  }

  private void unacknowledged(NodeState waiting, NodeState peer, Frame frame) {
    simulator.runMachine(waiting, machine -> machine.unacknowledged(peer.id(), frame));
  }

  public boolean isClosed(NodeState a, NodeState b) {
    return closed.has(a, b);
  }

  /** Whether two nodes have a connection: a FIFO link in each direction, or TCP. */
  public boolean hasConnection(NodeState a, NodeState b) {
    Ability own = Ability.MANAGE_CONNECTIONS;
    if (a.can(own) || b.can(own)) {
      return a.index != b.index && a.can(own) && b.can(own);
    }
    return a.index != b.index
        && declarations.links.between(a, b).link().isFifo()
        && declarations.links.between(b, a).link().isFifo();
  }

  public void setClosed(NodeState a, NodeState b, boolean isClosed) {
    closed.set(a, b, isClosed);
    closed.set(b, a, isClosed);
  }

  /** Puts a message in flight, unless its connection is closed. */
  public @Nullable Envelope send(NodeState from, NodeState to, Object payload, boolean forceOrder) {
    // A disconnect resets the connections that two hosts have, and they may open new ones at once.
    if (closed.has(from, to) && !from.can(Ability.MANAGE_CONNECTIONS)) {
      return null;
    }
    Channel channel = channel(from, to);
    boolean ordered = forceOrder || channel.isFifo;
    Envelope message = new Envelope(simulator, channel, payload, ordered, null);
    channel.append(message);
    channel.carriedLosable |= !forceOrder;
    launched(message);
    return message;
  }

  /** Messages of one type tend to come together, and a comparison is cheaper than a look-up. */
  Shape shapeOf(Object payload) {
    if (!lastShape.describes(payload)) {
      lastShape = Shape.of(payload);
    }
    return lastShape;
  }

  /** A copy travels just behind its original. */
  void duplicate(Envelope original) {
    Channel channel = original.channel;
    Envelope copy =
        new Envelope(simulator, channel, original.payload(), original.ordered, original);
    channel.insertAfter(original, copy);
    launched(copy);
  }

  public void remove(Envelope message) {
    message.channel.remove(message);
    inFlight--;
  }

  void empty(NodeState from, NodeState to) {
    for (Envelope message : channel(from, to).messages()) {
      remove(message);
      if (simulator.recorder != null) {
        simulator.recorder.discarded(message);
      }
    }
  }

  private void launched(Envelope message) {
    inFlight++;
    simulator.mix(message.hash + message.channel.key);
    if (simulator.recorder != null) {
      simulator.recorder.sent(message);
    }
    simulator.scheduler.sent(message);
    for (RunObserver observer : simulator.observers) {
      observer.sent(message);
    }
  }

  /** Whether a link of some kind has carried a message that chance could lose or duplicate. */
  public boolean hasExposed(Predicate<Link> kind) {
    return channels.stream()
        .anyMatch(channel -> channel.carriedLosable && kind.test(channel.wire.link()));
  }

  /** The links that are clogged, or else those that are cut. */
  LinkSet links(boolean clog) {
    return clog ? clogged : cut;
  }
}
