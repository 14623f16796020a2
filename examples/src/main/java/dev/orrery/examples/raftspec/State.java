package dev.orrery.examples.raftspec;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A state of the abstract Raft. There are no messages and no timers. In their place it keeps the
 * facts that messages could carry, which stay true once they are.
 *
 * @param founders the members before any entry names others
 * @param candidacies the log with which each candidate stood
 * @param reigns by term
 * @param copied how much of a term's log a node held while in that term
 */
public record State(
    Set<String> founders,
    Map<String, Server> servers,
    Map<InTerm, List<Entry>> candidacies,
    Map<InTerm, String> votes,
    Map<Integer, Reign> reigns,
    Map<InTerm, Integer> copied) {

  /** Before any server has started. */
  public static final State EMPTY =
      new State(Set.of(), Map.of(), Map.of(), Map.of(), Map.of(), Map.of());

  /** Pre-votes change nothing that is safe or unsafe, so those who ask for them are followers. */
  public enum Role {
    FOLLOWER,
    CANDIDATE,
    LEADER
  }

  /** An entry of a log. It is a configuration if it has members. */
  public record Entry(int term, boolean signature, Set<String> members, String content) {}

  /** A node during one term. */
  public record InTerm(String node, int term) {}

  /** A term's leader, and how far its log and commit index have got. */
  public record Reign(String leader, List<Entry> log, int commit) {}

  /** One node. All but its role is on disk. */
  public record Server(int term, Role role, List<Entry> log, int commit) {
    Server as(Role next, int inTerm) {
      return new Server(inTerm, next, log, commit);
    }

    Server withLog(List<Entry> next) {
      return new Server(term, role, List.copyOf(next), commit);
    }
  }

  /** A node's state, which is blank until it has done something. */
  public Server server(String node) {
    return servers.getOrDefault(node, new Server(0, Role.FOLLOWER, List.of(), 0));
  }

  /** Whom a node has voted for in its current term. */
  public @Nullable String vote(String node) {
    return votes.get(new InTerm(node, server(node).term));
  }

  State withFounders(Set<String> nodes) {
    return new State(nodes, servers, candidacies, votes, reigns, copied);
  }

  /** Changes a node. What a leader does becomes its reign's, unless the term is another's. */
  State with(String node, Server server) {
    Reign reign = reigns.get(server.term);
    boolean rules = server.role == Role.LEADER && (reign == null || reign.leader.equals(node));
    var after =
        rules ? put(reigns, server.term, new Reign(node, server.log, server.commit)) : reigns;
    return new State(founders, put(servers, node, server), candidacies, votes, after, copied);
  }

  State withCandidacy(String node) {
    var more = put(candidacies, new InTerm(node, server(node).term), server(node).log);
    return new State(founders, servers, more, votes, reigns, copied);
  }

  State withVote(String node, String candidate) {
    var more = put(votes, new InTerm(node, server(node).term), candidate);
    return new State(founders, servers, candidacies, more, reigns, copied);
  }

  State withCopied(String node, int length) {
    InTerm key = new InTerm(node, server(node).term);
    var more = put(copied, key, Math.max(length, copied.getOrDefault(key, 0)));
    return new State(founders, servers, candidacies, votes, reigns, more);
  }

  private static <K, V> Map<K, V> put(Map<K, V> map, K key, V value) {
    Map<K, V> copy = new HashMap<>(map);
    copy.put(key, value);
    return Collections.unmodifiableMap(copy);
  }
}
