package dev.orrery.examples.raft;

import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The history that the safety properties need, and their verdicts on the present state. Most steps
 * change nothing that matters to them, and then the audit stays the same object.
 *
 * @param replicas each node as last seen; one that is down is seen through its disk
 * @param leaders the first node that was seen to lead each term
 * @param committed the longest prefix that any node has committed
 * @param committedIn for each entry of that prefix, the term of the first node seen to commit it
 */
record Audit(
    List<Replica> replicas,
    Map<Integer, NodeId> leaders,
    Log committed,
    List<Integer> committedIn,
    Set<Safety> broken) {

  static final Audit START = new Audit(List.of(), Map.of(), Log.EMPTY, List.of(), Set.of());

  /**
   * What matters of one node.
   *
   * @param deciders its newest committed configuration, if it has one
   */
  record Replica(
      NodeId id,
      boolean up,
      boolean leads,
      int term,
      Log log,
      int commit,
      @Nullable Configuration deciders) {

    static Replica of(NodeRef<RaftNode> ref) {
      if (!ref.isUp()) {
        Storage disk = Storage.read(ref.disk());
        return new Replica(ref.id(), false, false, disk.term(), disk.log(), disk.commit(), null);
      }
      RaftNode node = ref.state();
      List<Configuration> active = node.membership().active();
      boolean settled = !active.isEmpty() && active.getFirst().index() <= node.commit();
      return new Replica(
          ref.id(),
          true,
          node.isLeader(),
          node.term(),
          node.log(),
          node.commit(),
          settled ? active.getFirst() : null);
    }

    boolean stillDescribes(NodeRef<RaftNode> ref) {
      if (!ref.isUp()) {
        return !up;
      }
      RaftNode node = ref.state();
      return up
          && leads == node.isLeader()
          && term == node.term()
          && commit == node.commit()
          && log.equals(node.log());
    }
  }

  /** This audit after a step. */
  Audit after(List<NodeRef<RaftNode>> nodes) {
    if (replicas.isEmpty()) {
      return seeing(nodes.stream().map(Replica::of).toList());
    }
    List<Replica> seen = null;
    for (int i = 0; i < nodes.size(); i++) {
      if (!replicas.get(i).stillDescribes(nodes.get(i))) {
        seen = seen == null ? new ArrayList<>(replicas) : seen;
        seen.set(i, Replica.of(nodes.get(i)));
      }
    }
    return seen == null ? this : seeing(List.copyOf(seen));
  }

  /** This audit once the nodes are in these states. */
  Audit seeing(List<Replica> seen) {
    Map<Integer, NodeId> allLeaders = leaders;
    Log prefix = committed;
    List<Integer> terms = committedIn;
    for (Replica replica : seen) {
      if (replica.leads() && !allLeaders.containsKey(replica.term())) {
        allLeaders = new TreeMap<>(allLeaders);
        allLeaders.put(replica.term(), replica.id());
      }
      if (replica.commit() > prefix.last() && replica.commit() <= replica.log().last()) {
        List<LogEntry> added = replica.log().between(prefix.last(), replica.commit());
        prefix = prefix.plus(added);
        terms = new ArrayList<>(terms);
        terms.addAll(Collections.nCopies(added.size(), replica.term()));
      }
    }
    Audit next = new Audit(seen, allLeaders, prefix, terms, Set.of());
    Set<Safety> failed = EnumSet.noneOf(Safety.class);
    for (Safety property : Safety.values()) {
      if (!property.holds(next)) {
        failed.add(property);
      }
    }
    return failed.isEmpty() ? next : new Audit(seen, allLeaders, prefix, terms, failed);
  }
}
