package dev.orrery.examples.microraft;

import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.World;
import dev.orrery.check.history.Linearizability;
import dev.orrery.check.history.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** What any Raft cluster promises. */
final class RaftProperties {
  static final String ONE_LEADER = "one leader per term";
  static final String ENTRIES_AGREE = "applied entries agree";
  static final String LINEARIZABLE = "reads and writes are linearizable";
  static final String ELECTS = "a connected majority elects a leader";
  static final String CONVERGES = "replicas converge after healing";

  private final NodeGroup<Server> servers;

  private RaftProperties(NodeGroup<Server> servers) {
    this.servers = servers;
  }

  static void declare(World world, NodeGroup<Server> servers) {
    RaftProperties raft = new RaftProperties(servers);
    Supplier<Map<Integer, NodeId>> leaders = world.remember(Map.of(), raft::withNewLeaders);
    Supplier<List<Long>> digests = world.remember(List.of(Server.UNSEEN), raft::withNewEntries);

    world.always(ONE_LEADER, () -> raft.leadersAre(leaders.get()));
    world.always(ENTRIES_AGREE, () -> servers.all(server -> agrees(server, digests.get())));
    // LIN
    world.check(LINEARIZABLE, Linearizability.of(Model.register()));
    String help = "safety leaves out liveness, whose bugs in old releases hide the rarer ones";
    if (world.option("properties", help, "all", "safety").equals("all")) {
      world.eventually(ELECTS, raft::hasLeader);
      world.eventually(CONVERGES, raft::hasConverged);
    }
  }

  /** Adds the first leader seen in each term. */
  private Map<Integer, NodeId> withNewLeaders(Map<Integer, NodeId> known) {
    Map<Integer, NodeId> leaders = known;
    for (NodeRef<Server> server : servers.members()) {
      if (leads(server) && !leaders.containsKey(term(server))) {
        leaders = new TreeMap<>(leaders);
        leaders.put(term(server), server.id());
      }
    }
    return leaders;
  }

  private boolean leadersAre(Map<Integer, NodeId> leaders) {
    for (NodeRef<Server> server : servers.members()) {
      if (leads(server) && !server.id().equals(leaders.get(term(server)))) {
        return false;
      }
    }
    return true;
  }

  /** Adds, for each log index, the digest of the first server to apply it. */
  private List<Long> withNewEntries(List<Long> known) {
    List<Long> digests = known;
    for (NodeRef<Server> server : servers.members()) {
      if (server.isUp() && server.state().applied() >= digests.size()) {
        digests = new ArrayList<>(digests);
        while (digests.size() <= server.state().applied()) {
          digests.add(server.state().digestAt(digests.size()));
        }
      }
    }
    return digests;
  }

  /** A digest covers all earlier entries, so comparing the last one compares them all. */
  private static boolean agrees(Server server, List<Long> digests) {
    long first = digests.get((int) server.applied());
    return first == Server.UNSEEN || first == server.digestAt(server.applied());
  }

  /** The survivors are a connected majority, and one of them leads in the newest term they know. */
  private boolean hasLeader() {
    List<Server> survivors = servers.survivors();
    int newest = survivors.stream().mapToInt(server -> server.view().term()).max().orElse(0);
    return survivors.stream().anyMatch(server -> server.leads() && server.view().term() == newest);
  }

  /** Every survivor has applied all of the same log. */
  private boolean hasConverged() {
    List<Server> survivors = servers.survivors();
    long longest = survivors.stream().mapToLong(server -> server.view().last()).max().orElse(0);
    return survivors.stream().allMatch(server -> server.applied() == longest);
  }

  private static boolean leads(NodeRef<Server> server) {
    return server.isUp() && server.state().leads();
  }

  private static int term(NodeRef<Server> server) {
    return server.state().view().term();
  }
}
