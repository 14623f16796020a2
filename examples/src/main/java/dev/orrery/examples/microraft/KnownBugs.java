package dev.orrery.examples.microraft;

import static java.time.Duration.ofSeconds;

import dev.orrery.Addresses;
import dev.orrery.Message;
import dev.orrery.Messages;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Script;
import dev.orrery.World;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Scripts that lead a cluster straight into bugs of released versions. They assert no outcome of
 * their own: the cluster's ordinary properties judge it.
 */
final class KnownBugs {
  private static final Duration PATIENCE = ofSeconds(20);
  private static final int RARELY = 1000;

  private final NodeGroup<Server> servers;
  private final Script script;
  private final NodeRef<Server> leader;
  private final List<NodeRef<Server>> followers;

  /** Starts a cluster, and waits for its first leader. */
  private KnownBugs(World world, Settings settings) {
    servers = MicroRaft.cluster(world, settings);
    script = world.script();
    script.startAll();
    List<NodeRef<Server>> voters = settings.voters().stream().map(servers::get).toList();
    leader = awaitLeader(script, voters);
    followers = voters.stream().filter(voter -> !voter.id().equals(leader.id())).toList();
  }

  /**
   * In 0.7 a follower that rejoins its leader keeps its pre-vote open, and never starts another.
   */
  static void stalePreVote(World world) {
    new KnownBugs(world, Settings.fixed(world, 0, RARELY)).stalePreVote();
  }

  private void stalePreVote() {
    commit(leader);
    for (NodeRef<Server> follower : followers) {
      script.isolate(follower);
      await(follower.id() + " gives up on the leader", () -> follower.state().view().preVoting());
      script.healAll();
      await(follower.id() + " rejoins", () -> leader.id().equals(follower.state().view().leader()));
      script.runFor(ofSeconds(2));
    }
    script.settle(leader);
  }

  /** In 0.7 a follower refuses entries that follow its snapshot, if its log goes on beyond it. */
  static void snapshotRejoin(World world) {
    new KnownBugs(world, Settings.fixed(world, 0, 5)).snapshotRejoin();
  }

  private void snapshotRejoin() {
    while (leader.state().view().snapshot() == 0) {
      write(leader);
      await("all apply it", () -> servers.all(s -> s.applied() == leader.state().view().last()));
    }
    script.isolate(leader);
    write(leader);
    commit(awaitLeader(script, followers));
    script.settle();
  }

  /** In 0.5 a leader counts a learner towards the quorum that confirms a read. */
  static void learnerRead(World world) {
    new KnownBugs(world, Settings.fixed(world, 1, RARELY)).learnerRead();
  }

  private void learnerRead() {
    commit(leader);
    script.isolate(Addresses.of(leader, servers.get(3)));
    commit(awaitLeader(script, followers));
    script.call(leader, "read", Server::read);
    script.runFor(ofSeconds(2));
    script.settle();
  }

  /**
   * In every release a follower ignores the term in a refused pre-vote. One survivor then has the
   * longer log and the other the later term, and each refuses the other for ever.
   */
  static void preVoteDeadlock(World world) {
    new KnownBugs(world, Settings.fixed(world, 0, RARELY)).preVoteDeadlock();
  }

  private void preVoteDeadlock() {
    commit(leader);
    script.runFor(ofSeconds(1));
    script.isolate(leader);
    write(leader);

    // One follower stands twice and never hears the other's votes, so both move two terms on.
    NodeRef<Server> candidate = followers.get(0);
    NodeRef<Server> voter = followers.get(1);
    Predicate<Message> lost =
        Messages.any().from(voter).and(Messages.any().ofType(Wire.PreVoteResponse.class).negate());
    int term = leader.state().view().term() + 2;
    for (long second = 0;
        second < PATIENCE.toSeconds() && voter.state().view().term() < term;
        second++) {
      script.advance(ofSeconds(1));
      script.deliverUntilQuiet(lost.negate());
      script.dropAll(lost);
    }
    script.expect("the voter is two terms ahead", voter.state().view().term() >= term);
    script.settle(candidate);
  }

  /**
   * In 0.9 a chunk that arrives while no leader is known makes the handler throw, after it has
   * booked its next request and before it has sent it. That chunk is never asked for again.
   */
  static void snapshotStall(World world) {
    new KnownBugs(world, Settings.fixed(world, 0, 5)).snapshotStall();
  }

  private void snapshotStall() {
    NodeRef<Server> laggard = followers.get(0);
    NodeRef<Server> helper = followers.get(1);
    script.isolate(laggard);
    while (leader.state().applied() <= 5) {
      commit(leader);
    }
    script.runFor(ofSeconds(1));
    script.healAll();
    Messages chunk = Messages.link(helper, laggard).ofType(Wire.InstallSnapshot.class);
    await("the other follower sends a chunk", () -> !script.pending(chunk).isEmpty());
    script.hold(chunk);
    script.cut(leader, laggard);
    await("the laggard gives up on the leader", () -> laggard.state().view().leader() == null);
    script.release(chunk);
    script.deliver(chunk);
    script.settle();
  }

  private void write(NodeRef<Server> server) {
    script.call(server, "write", Server::write);
  }

  private void commit(NodeRef<Server> server) {
    write(server);
    await("the write commits", () -> server.state().applied() == server.state().view().last());
  }

  private void await(String what, BooleanSupplier condition) {
    script.runUntil(what, condition, PATIENCE);
  }

  private static NodeRef<Server> awaitLeader(Script script, List<NodeRef<Server>> among) {
    Predicate<NodeRef<Server>> established =
        server ->
            server.state().leads() && server.state().applied() == server.state().view().last();
    script.runUntil("a leader is elected", () -> among.stream().anyMatch(established), PATIENCE);
    return among.stream().filter(established).findFirst().orElseThrow();
  }
}
