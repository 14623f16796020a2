package dev.orrery.examples.raftspec;

import dev.orrery.World;
import dev.orrery.examples.raftspec.RaftSpec.Move;
import dev.orrery.examples.raftspec.State.Entry;
import dev.orrery.examples.raftspec.State.Role;
import dev.orrery.examples.raftspec.State.Server;
import dev.orrery.spec.Spec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A finite instance of {@link RaftSpec}, to be explored by itself.
 *
 * @param nodes all of them
 * @param founders how many of them are members at first. If that is not all, a leader may add the
 *     rest, or hand the cluster over to them.
 * @param candidates how many of them may stand for election
 * @param terms the highest term
 * @param entries the longest log
 */
record RaftModel(int nodes, int founders, int candidates, int terms, int entries) {
  private static final List<String> NAMES = List.of("n0", "n1", "n2", "n3", "n4");

  /** The system {@code raft-spec}, whose parameters are the bounds. */
  static void define(World world) throws Exception {
    int nodes = world.parameter("nodes", 3, 1, NAMES.size(), "all the nodes");
    int spares = world.parameter("spares", 0, 0, nodes - 1, "how many are no members at first");
    int candidates =
        world.parameter(
            "candidates", Math.min(2, nodes), 1, nodes, "how many may stand for election");
    int terms = world.parameter("terms", 2, 1, 9, "the highest term");
    int entries = world.parameter("entries", 1, 1, 9, "the longest log");
    new RaftModel(nodes, nodes - spares, candidates, terms, entries)
        .spec()
        .asSystem()
        .define(world);
  }

  /** The spec, with what a search should be seen to reach. */
  Spec<State> spec() {
    Spec<State> spec =
        RaftSpec.of(State.EMPTY.withFounders(Set.copyOf(names(0, founders))), this::moves)
            .sometimes(
                "a follower commits",
                s ->
                    s.servers().values().stream()
                        .anyMatch(n -> n.role() == Role.FOLLOWER && n.commit() > 0));
    // A node needs a quorum without the old leader to overwrite what that leader signed.
    boolean canRollBack = nodes > 2 && candidates > 1 && terms > 1;
    return canRollBack
        ? spec.sometimes("a signature is rolled back", RaftModel::hasLostSignature)
        : spec;
  }

  private static boolean hasLostSignature(State s) {
    return s.reigns().values().stream()
        .anyMatch(
            reign ->
                reign.log().stream()
                    .anyMatch(e -> e.signature() && !s.server(reign.leader()).log().contains(e)));
  }

  private Stream<Move> moves(State state, Class<? extends Move> kind) {
    return names(0, nodes).stream().flatMap(node -> moves(state, kind, node, state.server(node)));
  }

  /** There is no Start, as a restart is a step down, and no Found, as there are founders. */
  private Stream<? extends Move> moves(
      State state, Class<? extends Move> kind, String node, Server server) {
    int last = server.log().size();
    return switch (kind.getSimpleName()) {
      case "Campaign" ->
          server.term() < terms && names(0, candidates).contains(node)
              ? Stream.of(new RaftSpec.Campaign(node))
              : Stream.empty();
      case "Vote" ->
          names(0, candidates).stream().map(candidate -> new RaftSpec.Vote(node, candidate));
      case "Lead" -> Stream.of(new RaftSpec.Lead(node));
      case "Follow" ->
          IntStream.rangeClosed(1, terms).mapToObj(term -> new RaftSpec.Follow(node, term));
      case "Append" ->
          nextEntries(state, server).stream()
              .map(entry -> new RaftSpec.Append(node, List.of(entry)));
      case "Truncate" ->
          IntStream.range(0, last).mapToObj(index -> new RaftSpec.Truncate(node, index));
      case "Commit" ->
          IntStream.rangeClosed(1, last).mapToObj(index -> new RaftSpec.Commit(node, index));
      default -> Stream.empty();
    };
  }

  /** Writes are left out: nothing tells them from a configuration that changes no member. */
  private List<Entry> nextEntries(State state, Server server) {
    int last = server.log().size();
    if (server.role() != Role.LEADER) {
      State.Reign reign = state.reigns().get(server.term());
      return reign != null && reign.log().size() > last
          ? List.of(reign.log().get(last))
          : List.of();
    }
    List<Entry> next = new ArrayList<>(List.of(new Entry(server.term(), true, Set.of(), "")));
    // An entry that no signature can follow is never committed or compared.
    if (last + 1 < entries) {
      next.add(new Entry(server.term(), false, Set.copyOf(names(0, nodes)), ""));
    }
    if (founders < nodes) {
      next.add(new Entry(server.term(), false, Set.copyOf(names(founders, nodes)), ""));
    }
    return last < entries ? next : List.of();
  }

  private static List<String> names(int from, int to) {
    return NAMES.subList(from, to);
  }
}
