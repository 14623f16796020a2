package dev.orrery.examples.raft;

import dev.orrery.NodeId;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * What a node's log and commit index say about who belongs to the cluster. It is worked out afresh
 * when either changes, so truncations and restarts need no code to undo anything.
 *
 * @param active the newest committed configuration and all later ones, oldest first
 * @param former nodes that only earlier configurations list, and that await their cleanup
 */
public record Membership(List<Configuration> active, List<NodeId> former, Retirement retirement) {
  static final Membership NONE = new Membership(List.of(), List.of(), Retirement.ACTIVE);

  static Membership of(NodeId self, List<NodeId> founders, Log log, int commit) {
    List<Configuration> all = configurations(founders, log);
    int oldest = 0;
    while (oldest + 1 < all.size() && all.get(oldest + 1).index() <= commit) {
      oldest++;
    }
    List<Configuration> active = List.copyOf(all.subList(oldest, all.size()));
    List<NodeId> cleanedUp = cleanedUp(log, 0, commit);
    List<NodeId> former = List.of();
    if (oldest > 0) {
      NavigableSet<NodeId> left = membersOf(all);
      left.removeAll(membersOf(active));
      cleanedUp.forEach(left::remove);
      former = List.copyOf(left);
    }
    Retirement retirement =
        cleanedUp.contains(self)
            ? Retirement.RETIRED_COMMITTED
            : retirement(removalOf(self, all), log, commit);
    return new Membership(active, former, retirement);
  }

  /** Every configuration that a log has known, oldest first. A repeated one does not count. */
  static List<Configuration> configurations(List<NodeId> founders, Log log) {
    List<Configuration> all = new ArrayList<>();
    if (!founders.isEmpty()) {
      all.add(new Configuration(0, founders));
    }
    for (int index = 1; index <= log.last(); index++) {
      if (log.get(index) instanceof LogEntry.Reconfiguration entry
          && (all.isEmpty() || !all.getLast().members().equals(entry.members()))) {
        all.add(new Configuration(index, entry.members()));
      }
    }
    return all;
  }

  /** The nodes that cleanup entries name, after one index and up to another, in order. */
  static List<NodeId> cleanedUp(Log log, int after, int upTo) {
    List<NodeId> nodes = new ArrayList<>();
    for (int index = after + 1; index <= upTo; index++) {
      if (log.get(index) instanceof LogEntry.Cleanup cleanup) {
        nodes.addAll(cleanup.nodes());
      }
    }
    return nodes;
  }

  static NavigableSet<NodeId> membersOf(List<Configuration> configurations) {
    NavigableSet<NodeId> members = new TreeSet<>();
    configurations.forEach(configuration -> members.addAll(configuration.members()));
    return members;
  }

  /** The index of the first configuration that removes a node, or 0. */
  private static int removalOf(NodeId node, List<Configuration> all) {
    for (int i = 1; i < all.size(); i++) {
      if (all.get(i - 1).members().contains(node) && !all.get(i).members().contains(node)) {
        return all.get(i).index();
      }
    }
    return 0;
  }

  private static Retirement retirement(int removal, Log log, int commit) {
    if (removal == 0) {
      return Retirement.ACTIVE;
    }
    // The commit index rests on a signature, so passing the removal means covering one.
    if (commit > removal) {
      return Retirement.COMPLETED;
    }
    return log.lastSignature() > removal ? Retirement.SIGNED : Retirement.ORDERED;
  }

  /** The members of all the active configurations, in ascending order. */
  public List<NodeId> members() {
    return active.size() == 1 ? active.getFirst().members() : List.copyOf(membersOf(active));
  }

  /** The index of the newest active configuration that lists a node, or 0. */
  int newestListing(NodeId node) {
    for (Configuration configuration : active.reversed()) {
      if (configuration.members().contains(node)) {
        return configuration.index();
      }
    }
    return 0;
  }
}
