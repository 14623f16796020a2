package dev.orrery.examples.paxos;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.examples.paxos.PaxosMessage.Accept;
import dev.orrery.examples.paxos.PaxosMessage.Accepted;
import dev.orrery.examples.paxos.PaxosMessage.Prepare;
import dev.orrery.examples.paxos.PaxosMessage.Promise;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A proposer, which also learns the outcome of its own ballots. It never crashes. */
final class Proposer implements Node<PaxosMessage> {
  private enum Phase {
    IDLE,
    PREPARING,
    PROPOSING,
    DECIDED
  }

  /** A set, since the order of a list would tell the acceptors apart and defeat symmetry. */
  private final Set<NodeId> acceptors;

  private final Bug bug;
  private final Set<NodeId> answered = new TreeSet<>();
  private Phase phase = Phase.IDLE;
  private int ballot;

  /** Its own value under ballot 0, until a promise reports one that was accepted. */
  private Proposal favourite;

  Proposer(String value, List<NodeId> acceptors, Bug bug) {
    this.favourite = new Proposal(0, value);
    this.acceptors = new TreeSet<>(acceptors);
    this.bug = bug;
  }

  /** The value that it knows to be chosen. */
  @Nullable String decision() {
    return phase == Phase.DECIDED ? favourite.value() : null;
  }

  boolean hasStarted() {
    return phase != Phase.IDLE;
  }

  /** Starts a ballot, giving up any that is under way. Of n proposers, each owns every nth. */
  void propose(Context<PaxosMessage> context) {
    int rank =
        1
            + (int)
                context.peers().stream().filter(peer -> peer.compareTo(context.self()) < 0).count();
    ballot = ballot == 0 ? rank : ballot + context.peers().size() + 1;
    enter(context, Phase.PREPARING, new Prepare(ballot));
  }

  @Override
  public void onMessage(Context<PaxosMessage> context, NodeId from, PaxosMessage message) {
    if (phase == Phase.PREPARING
        && message instanceof Promise promise
        && (promise.ballot() == ballot || bug == Bug.STALE_PROMISE)) {
      Proposal reported = promise.accepted();
      if (reported != null && reported.ballot() > favourite.ballot() && bug != Bug.OWN_VALUE) {
        favourite = reported;
      }
      if (completesMajority(from)) {
        enter(context, Phase.PROPOSING, new Accept(new Proposal(ballot, favourite.value())));
      }
    } else if (phase == Phase.PROPOSING
        && message.equals(new Accepted(ballot))
        && completesMajority(from)) {
      phase = Phase.DECIDED;
      answered.clear();
    }
  }

  private boolean completesMajority(NodeId acceptor) {
    answered.add(acceptor);
    return answered.size() > acceptors.size() / 2;
  }

  private void enter(Context<PaxosMessage> context, Phase next, PaxosMessage request) {
    phase = next;
    answered.clear();
    acceptors.forEach(acceptor -> context.send(acceptor, request));
  }
}
