package dev.orrery.examples.raftspec;

import static java.util.Objects.requireNonNull;

import dev.orrery.examples.raftspec.State.Entry;
import dev.orrery.examples.raftspec.State.InTerm;
import dev.orrery.examples.raftspec.State.Reign;
import dev.orrery.examples.raftspec.State.Role;
import dev.orrery.examples.raftspec.State.Server;
import dev.orrery.spec.Spec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a node of CCF's Raft may do. It shares no code with the implementation. */
public final class RaftSpec {
  private RaftSpec() {}

  /** An action, with its arguments. */
  sealed interface Move {
    String node();

    /** The next state, or null if the action is not enabled. {@code me} is the node's state. */
    @Nullable State from(State s, Server me);
  }

  /** A node starts, or starts again, knowing the cluster's founders or knowing none. */
  record Start(String node, Set<String> founders) implements Move {
    @Override
    public @Nullable State from(State s, Server me) {
      State started = s.with(node, me.as(Role.FOLLOWER, me.term()));
      if (founders.isEmpty() || founders.equals(s.founders())) {
        return started;
      }
      return s.founders().isEmpty() && s.votes().isEmpty() ? started.withFounders(founders) : null;
    }
  }

  /** Where there is no cluster yet, a node makes itself the leader of one. */
  record Found(String node, int term) implements Move {
    @Override
    public @Nullable State from(State s, Server me) {
      boolean first = s.founders().isEmpty() && s.votes().isEmpty() && term > 0;
      return first ? s.with(node, me.as(Role.LEADER, term)).withVote(node, node) : null;
    }
  }

  /** A node that knows a configuration stands in the next term. */
  record Campaign(String node) implements Move {
    @Override
    public @Nullable State from(State s, Server me) {
      return configurations(s, me).isEmpty()
          ? null
          : s.with(node, me.as(Role.CANDIDATE, me.term() + 1))
              .withCandidacy(node)
              .withVote(node, node);
    }
  }

  /**
   * A node gives its term's one vote to a candidate whose last signature is no older than its own.
   */
  record Vote(String node, String candidate) implements Move {
    @Override
    public @Nullable State from(State s, Server me) {
      List<Entry> theirs = s.candidacies().get(new InTerm(candidate, me.term()));
      boolean free = s.vote(node) == null || candidate.equals(s.vote(node));
      return free && theirs != null && recency(theirs) >= recency(me.log())
          ? s.withVote(node, candidate)
          : null;
    }
  }

  /** A candidate takes office with a quorum of votes. */
  record Lead(String node) implements Move {
    @Override
    public @Nullable State from(State s, Server me) {
      boolean won =
          me.role() == Role.CANDIDATE
              && isQuorum(s, me, n -> node.equals(s.votes().get(new InTerm(n, me.term()))));
      return won ? s.with(node, me.as(Role.LEADER, me.term())) : null;
    }
  }

  /** A node steps down, in its own term or in a later one that somebody has begun. */
  record Follow(String node, int term) implements Move {
    @Override
    public @Nullable State from(State s, Server me) {
      boolean begun =
          term == me.term() || s.votes().keySet().stream().anyMatch(v -> v.term() == term);
      return term >= me.term() && begun ? s.with(node, me.as(Role.FOLLOWER, term)) : null;
    }
  }

  /** A leader adds entries of its term, or a follower copies the next ones from its leader. */
  record Append(String node, List<Entry> entries) implements Move {
    @Override
    public @Nullable State from(State s, Server me) {
      List<Entry> log = Stream.concat(me.log().stream(), entries.stream()).toList();
      State next = s.with(node, me.withLog(log));
      if (me.role() == Role.LEADER) {
        return entries.stream().allMatch(entry -> entry.term() == me.term()) ? next : null;
      }
      Reign reign = followed(s, me);
      return reign != null && agree(log, reign.log(), log.size())
          ? next.withCopied(node, log.size())
          : null;
    }
  }

  /**
   * A follower drops what conflicts with its leader; it, or a new leader, drops what is unsigned.
   */
  record Truncate(String node, int last) implements Move {
    @Override
    public @Nullable State from(State s, Server me) {
      Reign reign = followed(s, me);
      boolean conflicts =
          reign != null
              && reign.log().size() > last
              && agree(me.log(), reign.log(), last)
              && !agree(me.log(), reign.log(), last + 1);
      boolean justElected =
          me.role() == Role.LEADER && me.commit() > 0 && me.log().getLast().term() < me.term();
      boolean unsigned = last == signed(me.log()) && (me.role() == Role.FOLLOWER || justElected);
      return last < me.log().size() && (conflicts || unsigned)
          ? s.with(node, me.withLog(me.log().subList(0, last)))
          : null;
    }
  }

  /**
   * A leader commits its own signature once a quorum has it. A follower commits what its leader
   * has.
   */
  record Commit(String node, int index) implements Move {
    @Override
    public @Nullable State from(State s, Server me) {
      if (index <= me.commit() || index > me.log().size() || !me.log().get(index - 1).signature()) {
        return null;
      }
      Reign reign = followed(s, me);
      boolean decides =
          me.role() == Role.LEADER
              && me.log().get(index - 1).term() == me.term()
              && isQuorum(
                  s,
                  me,
                  n ->
                      n.equals(node)
                          || s.copied().getOrDefault(new InTerm(n, me.term()), 0) >= index);
      boolean learns =
          reign != null && index <= reign.commit() && agree(me.log(), reign.log(), index);
      return decides || learns
          ? s.with(node, new Server(me.term(), me.role(), me.log(), index))
          : null;
    }
  }

  /** The moves of one kind that a search should try in a state. */
  interface Choices {
    Stream<Move> of(State s, Class<? extends Move> kind);
  }

  /** The spec, with the arguments that a search should try in each state. */
  static Spec<State> of(State initial, Choices choices) {
    Spec<State> spec = Spec.startingAt(List.of(initial));
    spec = with(spec, Start.class, choices);
    spec = with(spec, Found.class, choices);
    spec = with(spec, Campaign.class, choices);
    spec = with(spec, Vote.class, choices);
    spec = with(spec, Lead.class, choices);
    spec = with(spec, Follow.class, choices);
    spec = with(spec, Append.class, choices);
    spec = with(spec, Truncate.class, choices);
    return with(spec, Commit.class, choices)
        .always("one leader per term", RaftSpec::leadersOwnTheirTerms)
        .always("leader completeness", RaftSpec::leadersHoldEarlierCommits)
        .always("committed entries never change", RaftSpec::commitsAgree);
  }

  private static <M extends Record & Move> Spec<State> with(
      Spec<State> spec, Class<M> type, Choices choices) {
    return spec.action(
        type,
        s -> choices.of(s, type).map(type::cast).toList(),
        (s, move) -> Stream.ofNullable(move.from(s, s.server(move.node()))).toList());
  }

  private static boolean leadersOwnTheirTerms(State s) {
    return s.servers().entrySet().stream()
        .filter(node -> node.getValue().role() == Role.LEADER)
        .allMatch(
            node ->
                requireNonNull(s.reigns().get(node.getValue().term()))
                    .leader()
                    .equals(node.getKey()));
  }

  private static boolean leadersHoldEarlierCommits(State s) {
    Reign furthest = new Reign("", List.of(), 0);
    for (Reign reign : new TreeMap<>(s.reigns()).values()) {
      if (!agree(furthest.log(), reign.log(), furthest.commit())) {
        return false;
      }
      furthest = reign.commit() > furthest.commit() ? reign : furthest;
    }
    return true;
  }

  private static boolean commitsAgree(State s) {
    List<Entry> longest =
        s.reigns().values().stream()
            .max(Comparator.comparingInt(Reign::commit))
            .map(Reign::log)
            .orElse(List.of());
    return s.servers().values().stream().allMatch(one -> agree(one.log(), longest, one.commit()));
  }

  /** The reign in which a follower is, if there is one. */
  private static @Nullable Reign followed(State s, Server me) {
    return me.role() == Role.FOLLOWER ? s.reigns().get(me.term()) : null;
  }

  /** The last committed configuration of a node, and every later one. */
  private static List<Set<String>> configurations(State s, Server me) {
    List<Set<String>> active = new ArrayList<>();
    for (int index = me.log().size(); index > 0; index--) {
      if (!me.log().get(index - 1).members().isEmpty()) {
        active.add(me.log().get(index - 1).members());
        if (index <= me.commit()) {
          return active;
        }
      }
    }
    if (!s.founders().isEmpty()) {
      active.add(s.founders());
    }
    return active;
  }

  private static boolean isQuorum(State s, Server me, Predicate<String> agrees) {
    List<Set<String>> active = configurations(s, me);
    return !active.isEmpty()
        && active.stream().allMatch(c -> 2 * c.stream().filter(agrees).count() > c.size());
  }

  /** The length of a log without its unsigned tail. */
  private static int signed(List<Entry> log) {
    return log.size() - (int) log.reversed().stream().takeWhile(e -> !e.signature()).count();
  }

  /** Orders logs by the term of their last signature, and then by its index. */
  private static long recency(List<Entry> log) {
    int index = signed(log);
    return index == 0 ? 0 : (long) log.get(index - 1).term() << Integer.SIZE | index;
  }

  private static boolean agree(List<Entry> one, List<Entry> other, int length) {
    return length >= 0
        && length <= one.size()
        && length <= other.size()
        && one.subList(0, length).equals(other.subList(0, length));
  }
}
