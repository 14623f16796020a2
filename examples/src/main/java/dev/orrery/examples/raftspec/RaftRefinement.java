package dev.orrery.examples.raftspec;

import dev.orrery.NodeId;
import dev.orrery.check.trace.Claim;
import dev.orrery.check.trace.TraceValidation;
import dev.orrery.examples.raft.LogEntry;
import dev.orrery.examples.raft.RaftEvent;
import dev.orrery.examples.raftspec.RaftSpec.Append;
import dev.orrery.examples.raftspec.RaftSpec.Campaign;
import dev.orrery.examples.raftspec.RaftSpec.Commit;
import dev.orrery.examples.raftspec.RaftSpec.Follow;
import dev.orrery.examples.raftspec.RaftSpec.Found;
import dev.orrery.examples.raftspec.RaftSpec.Lead;
import dev.orrery.examples.raftspec.RaftSpec.Start;
import dev.orrery.examples.raftspec.RaftSpec.Truncate;
import dev.orrery.examples.raftspec.RaftSpec.Vote;
import dev.orrery.examples.raftspec.State.Entry;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each event of the {@code raft} example claims that {@link RaftSpec} did. */
public final class RaftRefinement {
  /** The name of the property. */
  public static final String PROPERTY = "follows the Raft spec";

  /** The check, for any number of nodes. Every action's arguments come from the events. */
  public static final TraceValidation<State> CHECK =
      TraceValidation.against(RaftSpec.of(State.EMPTY, (state, kind) -> Stream.empty()))
          .on(RaftEvent.Started.class, RaftRefinement::started)
          .on(RaftEvent.Founded.class, (e, c) -> c.takes(new Found(c.node(), e.term())))
          .on(RaftEvent.BecamePreVoteCandidate.class, RaftRefinement::stepsDown)
          .on(RaftEvent.Retired.class, RaftRefinement::stepsDown)
          .on(RaftEvent.BecameCandidate.class, (e, c) -> inTerm(e, c.takes(new Campaign(c.node()))))
          .on(RaftEvent.BecameLeader.class, (e, c) -> inTerm(e, c).takes(new Lead(c.node())))
          .on(
              RaftEvent.Voted.class,
              (e, c) -> inTerm(e, c).takes(new Vote(c.node(), e.candidate().name())))
          .on(
              RaftEvent.BecameFollower.class,
              (e, c) -> withVote(e.vote(), c.takes(new Follow(c.node(), e.term()))))
          .on(RaftEvent.Appended.class, RaftRefinement::appended)
          .on(
              RaftEvent.Truncated.class,
              (e, c) -> inTerm(e, c).takes(new Truncate(c.node(), e.last())))
          .on(
              RaftEvent.Committed.class,
              (e, c) -> inTerm(e, c).takes(new Commit(c.node(), e.index())));

  private RaftRefinement() {}

  private static Claim<State> stepsDown(RaftEvent event, Claim<State> claim) {
    return inTerm(event, claim).takes(new Follow(claim.node(), event.term()));
  }

  private static Claim<State> appended(RaftEvent.Appended event, Claim<State> claim) {
    return inTerm(event, claim)
        .shows("index", s -> s.server(claim.node()).log().size() + 1, event.index())
        .takes(new Append(claim.node(), entries(event.entries())));
  }

  /** A crash can fall between a write and its event, so the disk may be one action ahead. */
  private static Claim<State> started(RaftEvent.Started event, Claim<State> claim) {
    String node = claim.node();
    List<Entry> log = entries(event.log());
    Claim<State> restarted =
        claim
            .perhaps(c -> c.takesOneOf(s -> lastWrites(node, s.server(node), event, log)))
            .takes(new Start(node, names(event.founders())));
    return withVote(event.vote(), inTerm(event, restarted))
        .shows("commit", s -> s.server(node).commit(), event.commit())
        .shows("log", s -> s.server(node).log(), log);
  }

  private static List<Record> lastWrites(
      String node, State.Server before, RaftEvent.Started disk, List<Entry> log) {
    if (log.size() > before.log().size()) {
      return List.of(new Append(node, log.subList(before.log().size(), log.size())));
    } else if (disk.term() > before.term()) {
      return List.of(
          new Follow(node, disk.term()), new Campaign(node), new Found(node, disk.term()));
    }
    String candidate = disk.vote() == null ? "" : disk.vote().name();
    return List.of(
        new Truncate(node, log.size()), new Commit(node, disk.commit()), new Vote(node, candidate));
  }

  private static Claim<State> inTerm(RaftEvent event, Claim<State> claim) {
    return claim.shows("term", s -> s.server(claim.node()).term(), event.term());
  }

  private static Claim<State> withVote(@Nullable NodeId vote, Claim<State> claim) {
    return claim.shows("vote", s -> s.vote(claim.node()), vote == null ? null : vote.name());
  }

  private static List<Entry> entries(List<LogEntry> entries) {
    return entries.stream().map(RaftRefinement::entry).toList();
  }

  private static Entry entry(LogEntry entry) {
    return switch (entry) {
      case LogEntry.Signature(int term) -> new Entry(term, true, Set.of(), "");
      case LogEntry.Reconfiguration(int term, var members) ->
          new Entry(term, false, names(members), "");
      case LogEntry.Data(int term, var payload) ->
          new Entry(term, false, Set.of(), "write " + payload);
      case LogEntry.Cleanup(int term, var nodes) ->
          new Entry(term, false, Set.of(), "clean up " + nodes);
    };
  }

  private static Set<String> names(List<NodeId> nodes) {
    return nodes.stream().map(NodeId::name).collect(Collectors.toUnmodifiableSet());
  }
}
