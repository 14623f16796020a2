package dev.orrery.examples.raftspec;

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
 * @param terms the highest term
 * @param entries the longest log
 */
public record RaftModel(int nodes, int founders, int terms, int entries) {
  /** The spec, with what a search should be seen to reach. */
  public Spec<State> spec() {
    return RaftSpec.of(State.EMPTY.withFounders(Set.copyOf(names(0, founders))), this::moves)
        .sometimes(
            "a follower commits",
            s ->
                s.servers().values().stream()
                    .anyMatch(n -> n.role() == Role.FOLLOWER && n.commit() > 0))
        .sometimes("a signature is rolled back", RaftModel::hasLostSignature);
  }

  private static boolean hasLostSignature(State s) {
    return s.reigns().values().stream()
        .anyMatch(
            reign ->
                reign.log().stream()
                    .anyMatch(e -> e.signature() && !s.server(reign.leader()).log().contains(e)));
  }

  private Stream<Move> moves(State state) {
    return names(0, nodes).stream()
        .flatMap(node -> moves(state, node, state.server(node)).stream());
  }

  private List<Move> moves(State state, String node, Server server) {
    List<Move> moves = new ArrayList<>(List.of(new RaftSpec.Lead(node)));
    if (server.term() < terms) {
      moves.add(new RaftSpec.Campaign(node));
    }
    names(0, nodes).forEach(candidate -> moves.add(new RaftSpec.Vote(node, candidate)));
    IntStream.rangeClosed(1, terms).forEach(term -> moves.add(new RaftSpec.Follow(node, term)));
    for (int index = 0; index < server.log().size(); index++) {
      moves.add(new RaftSpec.Truncate(node, index));
      moves.add(new RaftSpec.Commit(node, index + 1));
    }
    nextEntries(state, server)
        .forEach(entry -> moves.add(new RaftSpec.Append(node, List.of(entry))));
    return moves;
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
    next.add(new Entry(server.term(), false, Set.copyOf(names(0, nodes)), ""));
    if (founders < nodes) {
      next.add(new Entry(server.term(), false, Set.copyOf(names(founders, nodes)), ""));
    }
    return last < entries ? next : List.of();
  }

  private static List<String> names(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "n" + i).toList();
  }
}
