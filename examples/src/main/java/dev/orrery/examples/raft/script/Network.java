package dev.orrery.examples.raft.script;

import dev.orrery.Choices;
import dev.orrery.Message;
import dev.orrery.Messages;
import dev.orrery.NodeId;
import dev.orrery.Script;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;

/**
 * The network as CCF's scenarios see it. Each node has one outbox for all destinations, and a link
 * is consulted only at delivery.
 */
public final class Network {
  /** CCF's scenarios depend on this number: some need messages to be left over. */
  private static final int MOST_ROUNDS = 5;

  private record Key(NodeId from, NodeId to, long number) {
    static Key of(Message message) {
      return new Key(message.from(), message.to(), message.number());
    }
  }

  private final Script script;
  private final NavigableSet<NodeId> nodes;
  private final Set<Set<NodeId>> cut = new HashSet<>();

  /** The places of shuffled messages in their outboxes. Later messages queue behind them. */
  private final Map<Key, Integer> shuffled = new HashMap<>();

  /** A network of these nodes, to which the caller adds as it creates more. */
  Network(Script script, NavigableSet<NodeId> nodes) {
    this.script = script;
    this.nodes = nodes;
  }

  // Links

  /** Restores the link between two nodes. */
  public void connect(NodeId a, NodeId b) {
    if (!a.equals(b) && cut.remove(Set.of(a, b))) {
      script.heal(a, b);
    }
  }

  /** Cuts the link between two nodes. What is queued stays queued. */
  public void disconnect(NodeId a, NodeId b) {
    if (!a.equals(b) && cut.add(Set.of(a, b))) {
      script.cut(a, b);
    }
  }

  /** Restores every link of a node. */
  public void reconnectNode(NodeId node) {
    nodes.forEach(other -> connect(node, other));
  }

  /** Cuts the links between a node and all that exist now. */
  public void disconnectNode(NodeId node) {
    nodes.forEach(other -> disconnect(node, other));
  }

  // Outboxes

  /** What a node has sent that is still on its way, in order. */
  public List<Message> outbox(NodeId node) {
    List<Message> outbox = new ArrayList<>(script.pending(Messages.any().from(node)));
    outbox.sort(Comparator.comparingInt(m -> shuffled.getOrDefault(Key.of(m), Integer.MAX_VALUE)));
    return outbox;
  }

  /** Delivers the first message from one node to another, if there is one. */
  public void dispatchSingle(NodeId from, NodeId to) {
    outbox(from).stream().filter(m -> m.to().equals(to)).findFirst().ifPresent(this::dispatch);
  }

  /** Delivers a node's whole outbox. */
  public void dispatchOne(NodeId node) {
    outbox(node).forEach(this::dispatch);
  }

  /**
   * One round: each node in turn delivers as many messages as it held when the round began. Those
   * lost on a cut link do not count.
   */
  public void dispatchAllOnce() {
    Map<NodeId, Integer> quotas = new TreeMap<>();
    nodes.forEach(node -> quotas.put(node, outbox(node).size()));
    quotas.forEach(this::dispatchUpTo);
  }

  /** Delivers in rounds until nothing is left, or for five rounds. */
  public void dispatchAll() {
    for (int round = 0; round < MOST_ROUNDS; round++) {
      dispatchAllOnce();
    }
  }

  /** Loses all the messages from one node to another. */
  public void dropPendingTo(NodeId from, NodeId to) {
    script.dropAll(Messages.link(from, to));
  }

  /** Empties a node's outbox. */
  public void dropPending(NodeId node) {
    script.dropAll(Messages.any().from(node));
  }

  /** Puts a node's outbox in a random order. */
  public void shuffle(NodeId node, Choices choices) {
    List<Message> left = outbox(node);
    for (int place = 0; !left.isEmpty(); place++) {
      shuffled.put(Key.of(left.remove(choices.nextInt(left.size()))), place);
    }
  }

  private void dispatchUpTo(NodeId node, int quota) {
    Iterator<Message> outbox = outbox(node).iterator();
    int delivered = 0;
    while (delivered < quota && outbox.hasNext()) {
      Message message = outbox.next();
      dispatch(message);
      if (!cut.contains(Set.of(message.from(), message.to()))) {
        delivered++;
      }
    }
  }

  private void dispatch(Message message) {
    script.deliver(Messages.link(message.from(), message.to()).number(message.number()));
  }
}
