package dev.orrery.examples.raft;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.examples.raft.RaftMessage.Ack;
import dev.orrery.examples.raft.RaftMessage.Append;
import dev.orrery.examples.raft.RaftMessage.Nack;
import dev.orrery.examples.raft.RaftMessage.Nominate;
import dev.orrery.examples.raft.RaftMessage.PreVoteReply;
import dev.orrery.examples.raft.RaftMessage.PreVoteRequest;
import dev.orrery.examples.raft.RaftMessage.VoteReply;
import dev.orrery.examples.raft.RaftMessage.VoteRequest;
import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One Raft node, in CCF's dialect. It differs from the Raft paper in three main ways:
 *
 * <ul>
 *   <li>Only signatures are committed or compared in elections. A node drops the unsigned tail of
 *       its log whenever it becomes a follower or the leader.
 *   <li>Any number of configurations can be active, and a decision needs a majority in each.
 *   <li>A removed node works on until a cleanup entry releases it; see {@link Retirement}.
 * </ul>
 *
 * <p>It reads no clock and keeps no counter, so an exhaustive search can run it as it is.
 */
public final class RaftNode implements Node<RaftMessage> {
  /** The timer of every role but the leader. */
  public static final String ELECTION = "election";

  /** The leader's timer. */
  public static final String HEARTBEAT = "heartbeat";

  private static final int FOUNDING_TERM = 2;

  private final NodeId self;
  private final Settings settings;
  private final Rules rules;

  private Storage storage = new Storage();
  private Membership membership = Membership.NONE;
  private Role role = Role.NONE;
  private @Nullable NodeId leader;

  /** Every other node that has been a member and is not cleaned up. A leader replicates to all. */
  private final NavigableSet<NodeId> peers = new TreeSet<>();

  /** Empty unless this node is a candidate of either kind. */
  private final NavigableSet<NodeId> votes = new TreeSet<>();

  /** Empty unless this node is the leader. */
  private final Followers followers = new Followers();

  /** A node that will read its state from its disk when it starts. */
  public RaftNode(NodeId self, Settings settings) {
    this.self = self;
    this.settings = settings;
    this.rules = settings.rules();
  }

  @Override
  public void onStart(Context<RaftMessage> context) {
    storage = Storage.recover(context.disk());
    context.emit(
        new RaftEvent.Started(
            term(), storage.vote(), commit(), log().entries(), settings.founders()));
    reviewMembership(context);
    addPeers(context, membership.former());
    role = term() == 0 || hasLeft() ? Role.NONE : Role.FOLLOWER;
    // A node that waits to be added keeps quiet until it hears from the cluster.
    if (term() > 0 || settings.founders().contains(self)) {
      restartElectionTimer(context);
    }
  }

  @Override
  public void onMessage(Context<RaftMessage> context, NodeId from, RaftMessage message) {
    switch (message) {
      case Append append -> onAppend(context, from, append);
      case Ack ack -> onAck(context, from, ack);
      case Nack nack -> onNack(context, from, nack);
      case PreVoteRequest request -> onPreVoteRequest(context, from, request);
      case VoteRequest request -> onVoteRequest(context, from, request);
      case PreVoteReply(int term, boolean granted) ->
          onBallot(context, from, term, granted && role == Role.PRE_VOTE_CANDIDATE);
      case VoteReply(int term, boolean granted) ->
          onBallot(context, from, term, granted && role == Role.CANDIDATE);
      case Nominate(int term) -> {
        if (term == term() && mayCampaign()) {
          startElection(context);
        }
      }
    }
  }

  @Override
  public void onTimer(Context<RaftMessage> context, String timer) {
    switch (timer) {
      case ELECTION -> onElectionTimeout(context);
      case HEARTBEAT -> {
        context.setTimer(HEARTBEAT, settings.heartbeat());
        followers.replicate(context, storage, settings.batchLimit());
        checkQuorum(context);
      }
      default -> followers.onSilence(timer);
    }
  }

  // What clients and operators ask for. New entries travel with the next heartbeat.

  /** Makes this new node the leader and only member of a new cluster. */
  public void found(Context<RaftMessage> context) {
    storage.saveTerm(context.disk(), FOUNDING_TERM, self);
    context.emit(new RaftEvent.Founded(term()));
    takeOffice(context);
    reconfigure(context, List.of(self));
  }

  /** Appends a client's write, on the leader. */
  public void write(Context<RaftMessage> context, Payload payload) {
    propose(context, new LogEntry.Data(term(), payload));
  }

  /** Appends a signature, on the leader. */
  public void sign(Context<RaftMessage> context) {
    propose(context, new LogEntry.Signature(term()));
  }

  /** Appends a configuration of exactly these members, on the leader. */
  public void reconfigure(Context<RaftMessage> context, List<NodeId> members) {
    addPeers(context, members);
    propose(context, new LogEntry.Reconfiguration(term(), members));
  }

  /** Appends an entry that releases retired nodes, on the leader. */
  public void cleanUp(Context<RaftMessage> context, List<NodeId> retired) {
    propose(context, new LogEntry.Cleanup(term(), retired));
  }

  /** Asks the best-placed peer to stand for election, if this node leads. It goes on leading. */
  public void nominateSuccessor(Context<RaftMessage> context) {
    followers.successor(membership).ifPresent(peer -> context.send(peer, new Nominate(term())));
  }

  /** Resigns if this node leads and has lost touch with a majority. Every heartbeat does this. */
  public void checkQuorum(Context<RaftMessage> context) {
    if (isCutOff()) {
      becomeFollower(context, term(), storage.vote());
      context.sometimes(Milestones.RESIGNATION, true);
    }
  }

  private void propose(Context<RaftMessage> context, LogEntry entry) {
    if (!isLeader()) {
      throw new IllegalStateException(self + " is not the leader");
    }
    append(context, List.of(entry));
    if (membership.members().equals(List.of(self))) {
      advanceCommit(context);
    }
  }

  // Elections

  private void onElectionTimeout(Context<RaftMessage> context) {
    if (!mayCampaign()) {
      return;
    }
    if (settings.preVote()) {
      context.emit(new RaftEvent.BecamePreVoteCandidate(term()));
      int signature = log().lastSignature();
      var request = new PreVoteRequest(term(), signature, log().termAt(signature));
      campaign(context, Role.PRE_VOTE_CANDIDATE, request);
    } else {
      startElection(context);
    }
  }

  private void startElection(Context<RaftMessage> context) {
    storage.saveTerm(context.disk(), term() + 1, self);
    context.emit(new RaftEvent.BecameCandidate(term()));
    int signature = log().lastSignature();
    campaign(context, Role.CANDIDATE, new VoteRequest(term(), signature, log().termAt(signature)));
  }

  private void campaign(Context<RaftMessage> context, Role candidacy, RaftMessage request) {
    assume(context, candidacy);
    restartElectionTimer(context);
    for (NodeId member : membership.members()) {
      if (!member.equals(self)) {
        context.send(member, request);
      }
    }
    countVote(context, self);
  }

  private void onPreVoteRequest(Context<RaftMessage> context, NodeId from, PreVoteRequest request) {
    adoptIfHigher(context, request.term());
    boolean granted =
        request.term() == term()
            && log().isNoNewerThan(request.signatureTerm(), request.signatureIndex());
    context.send(from, new PreVoteReply(term(), granted));
  }

  private void onVoteRequest(Context<RaftMessage> context, NodeId from, VoteRequest request) {
    adoptIfHigher(context, request.term());
    boolean granted =
        request.term() == term()
            && log().isNoNewerThan(request.signatureTerm(), request.signatureIndex())
            && leader == null
            && (storage.vote() == null || from.equals(storage.vote()));
    if (granted) {
      storage.saveVote(context.disk(), from, rules.syncsVote());
      context.emit(new RaftEvent.Voted(term(), from));
      restartElectionTimer(context);
    }
    context.send(from, new VoteReply(term(), granted));
  }

  private void onBallot(Context<RaftMessage> context, NodeId from, int term, boolean inFavour) {
    if (peers.contains(from) && !adoptIfHigher(context, term) && term == term() && inFavour) {
      countVote(context, from);
    }
  }

  private void countVote(Context<RaftMessage> context, NodeId voter) {
    votes.add(voter);
    if (!Configuration.isQuorum(rules.deciding(membership.active()), votes::contains)) {
      return;
    }
    if (role == Role.PRE_VOTE_CANDIDATE) {
      startElection(context);
      return;
    }
    context.emit(new RaftEvent.BecameLeader(term(), List.copyOf(votes)));
    if (membership.active().size() > 1) {
      context.sometimes(Milestones.ELECTION_DURING_RECONFIGURATION, true);
    }
    // Until something is committed, the unsigned tail may hold the only configuration there is.
    if (commit() > 0) {
      truncate(context, log().lastSignature());
    }
    takeOffice(context);
  }

  // Replication, as a follower

  private void onAppend(Context<RaftMessage> context, NodeId from, Append append) {
    if (append.term() < term()) {
      context.send(from, new Nack(term(), log().last()));
      return;
    }
    if (append.term() > term() || role == Role.CANDIDATE || role == Role.PRE_VOTE_CANDIDATE) {
      adopt(context, append.term());
    }
    if (log().termAt(append.prevIndex()) != append.prevTerm()) {
      if (settings.patient()) {
        // Finding where two logs part can take longer than an election time-out.
        restartElectionTimer(context);
      }
      context.send(from, rejection(append));
      return;
    }
    restartElectionTimer(context);
    leader = from;
    merge(context, append);
    commitTo(context, log().signatureUpTo(rules.followerCommitLimit(append)));
    context.send(from, new Ack(term(), append.endIndex()));
  }

  private Nack rejection(Append append) {
    if (append.prevIndex() > log().last()) {
      return new Nack(term(), log().last());
    }
    int hint = log().highestPossibleMatch(append.prevTerm(), append.prevIndex());
    return new Nack(log().termAt(hint), hint);
  }

  /** Skips the entries already held, so that a late message never shortens the log. */
  private void merge(Context<RaftMessage> context, Append append) {
    List<LogEntry> entries = append.entries();
    for (int i = 0; i < entries.size(); i++) {
      int index = append.prevIndex() + 1 + i;
      if (log().termAt(index) != entries.get(i).term()) {
        truncate(context, index - 1);
        append(context, List.copyOf(entries.subList(i, entries.size())));
        return;
      }
    }
  }

  // Replication, as the leader

  private void onAck(Context<RaftMessage> context, NodeId from, Ack ack) {
    if (heeds(context, from, ack) && ack.term() == term() && ack.index() >= followers.match(from)) {
      followers.acknowledged(from, ack.index());
      advanceCommit(context);
    }
  }

  private void onNack(Context<RaftMessage> context, NodeId from, Nack nack) {
    if (heeds(context, from, nack)) {
      int hint = log().highestPossibleMatch(nack.term(), nack.index());
      followers.rewind(from, rules.resendAfter(hint, followers.match(from)));
    }
  }

  /** Notes a reply as a sign of life, however stale, and says whether this node still leads. */
  private boolean heeds(Context<RaftMessage> context, NodeId from, RaftMessage reply) {
    if (!isLeader() || !peers.contains(from)) {
      return false;
    }
    followers.heardFrom(context, from);
    return !adoptIfHigher(context, reply.term());
  }

  /** Commits the last signature that a quorum holds, if it is of this term. */
  private void advanceCommit(Context<RaftMessage> context) {
    int signature = log().lastSignature();
    while (signature > commit() && !isOnQuorum(signature)) {
      signature = log().signatureUpTo(signature - 1);
    }
    if (rules.leaderMayCommit(log().termAt(signature), term())) {
      commitTo(context, signature);
    }
  }

  private boolean isOnQuorum(int index) {
    return Configuration.isQuorum(
        rules.deciding(membership.active()),
        node -> node.equals(self) || followers.match(node) >= index);
  }

  // Changes to the log, in any role

  private void append(Context<RaftMessage> context, List<LogEntry> entries) {
    int index = log().last() + 1;
    storage.append(context.disk(), entries);
    context.emit(new RaftEvent.Appended(term(), index, entries));
    reviewMembership(context);
  }

  private void truncate(Context<RaftMessage> context, int last) {
    if (last < log().last()) {
      context.sometimes(Milestones.ROLLBACK, last < log().lastSignature());
      storage.truncate(context.disk(), last);
      context.emit(new RaftEvent.Truncated(term(), last));
      reviewMembership(context);
    }
  }

  private void commitTo(Context<RaftMessage> context, int index) {
    if (index <= commit()) {
      return;
    }
    List<NodeId> released = Membership.cleanedUp(log(), commit(), index);
    storage.saveCommit(context.disk(), index);
    context.emit(new RaftEvent.Committed(term(), index));
    for (NodeId node : released) {
      if (node.equals(self)) {
        nominateSuccessor(context);
        assume(context, Role.NONE);
        context.emit(new RaftEvent.Retired(term()));
        context.sometimes(Milestones.RETIREMENT, true);
      } else {
        peers.remove(node);
        followers.remove(context, node);
      }
    }
    reviewMembership(context);
  }

  private void reviewMembership(Context<RaftMessage> context) {
    List<Configuration> before = membership.active();
    membership = Membership.of(self, settings.founders(), log(), commit());
    if (!membership.active().equals(before)) {
      addPeers(context, membership.members());
    }
  }

  private void addPeers(Context<RaftMessage> context, List<NodeId> nodes) {
    for (NodeId node : nodes) {
      if (!node.equals(self) && peers.add(node) && isLeader()) {
        followers.add(context, node, storage);
      }
    }
  }

  // Changes of role

  private boolean adoptIfHigher(Context<RaftMessage> context, int term) {
    boolean higher = term > term();
    if (higher) {
      adopt(context, term);
    }
    return higher;
  }

  private void adopt(Context<RaftMessage> context, int term) {
    becomeFollower(context, term, rules.clearsVote(term(), term) ? null : storage.vote());
  }

  private void becomeFollower(Context<RaftMessage> context, int term, @Nullable NodeId vote) {
    storage.saveTerm(context.disk(), term, vote);
    context.emit(new RaftEvent.BecameFollower(term, vote));
    assume(context, Role.FOLLOWER);
    restartElectionTimer(context);
    truncate(context, log().lastSignature());
  }

  private void takeOffice(Context<RaftMessage> context) {
    assume(context, Role.LEADER);
    leader = self;
    context.cancelTimer(ELECTION);
    context.setTimer(HEARTBEAT, settings.heartbeat());
    peers.forEach(peer -> followers.add(context, peer, storage));
  }

  /** Takes a role, and forgets all that belonged to the last one. */
  private void assume(Context<RaftMessage> context, Role next) {
    if (isLeader()) {
      context.cancelTimer(HEARTBEAT);
      followers.clear(context);
    }
    votes.clear();
    leader = null;
    role = next;
  }

  private void restartElectionTimer(Context<RaftMessage> context) {
    Duration timeout = Settings.ELECTION_TIMEOUT;
    context.setTimer(ELECTION, timeout.minus(settings.jitter()), timeout);
  }

  private boolean mayCampaign() {
    return !membership.active().isEmpty() && !hasLeft();
  }

  private boolean hasLeft() {
    return membership.retirement() == Retirement.RETIRED_COMMITTED;
  }

  // What properties and scripts read

  /** The current term. */
  public int term() {
    return storage.term();
  }

  /** The log. */
  public Log log() {
    return storage.log();
  }

  /** The index of the last signature that this node knows to be committed. */
  public int commit() {
    return storage.commit();
  }

  /** The current role. */
  public Role role() {
    return role;
  }

  /** Whether it believes that it leads. It may have been deposed without hearing of it. */
  public boolean isLeader() {
    return role == Role.LEADER;
  }

  /** Whether it leads, and some active configuration has no majority that still answers. */
  public boolean isCutOff() {
    return isLeader()
        && !Configuration.isQuorum(
            membership.active(), node -> node.equals(self) || followers.isLive(node));
  }

  /** Its active configurations and its own retirement. */
  public Membership membership() {
    return membership;
  }

  @Override
  public RaftView view() {
    return new RaftView(
        role,
        term(),
        storage.vote(),
        leader,
        log(),
        commit(),
        membership.active(),
        membership.retirement());
  }
}
