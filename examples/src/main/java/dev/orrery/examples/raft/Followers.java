package dev.orrery.examples.raft;

import static java.util.Objects.requireNonNull;

import dev.orrery.Context;
import dev.orrery.NodeId;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** What a leader knows of each peer: how far it has got, and whether it still answers. */
final class Followers {
  /**
   * Begins the name of each peer's timer, which runs out when the peer has been silent too long.
   */
  static final String SILENCE = "silence-";

  private static final class Progress {
    final NodeId peer;
    final String timer;
    int sent;
    int match;
    boolean silent;

    Progress(NodeId peer, int sent) {
      this.peer = peer;
      this.timer = SILENCE + peer.name();
      this.sent = sent;
    }
  }

  private final NavigableMap<NodeId, Progress> progress = new TreeMap<>();

  /** Starts to follow a peer with a heartbeat, which it rejects if it needs to catch up. */
  void add(Context<RaftMessage> context, NodeId peer, Storage leader) {
    Progress follower = new Progress(peer, leader.log().last());
    progress.put(peer, follower);
    heardFrom(context, peer);
    send(context, follower, leader, follower.sent);
  }

  void remove(Context<RaftMessage> context, NodeId peer) {
    Progress follower = progress.remove(peer);
    if (follower != null) {
      context.cancelTimer(follower.timer);
    }
  }

  void clear(Context<RaftMessage> context) {
    progress.values().forEach(follower -> context.cancelTimer(follower.timer));
    progress.clear();
  }

  // Replication

  /**
   * Sends every peer all that it has not been sent, without waiting for replies, or a heartbeat.
   */
  void replicate(Context<RaftMessage> context, Storage leader, int batchLimit) {
    Log log = leader.log();
    for (Progress follower : progress.values()) {
      do {
        send(context, follower, leader, endOfBatch(log, follower.sent, batchLimit));
      } while (follower.sent < log.last());
    }
  }

  private static int endOfBatch(Log log, int after, int batchLimit) {
    int end = after;
    while (end < log.last()
        && end - after < batchLimit
        && log.termAt(end + 1) == log.termAt(after + 1)) {
      end++;
    }
    return end;
  }

  private static void send(
      Context<RaftMessage> context, Progress follower, Storage leader, int end) {
    Log log = leader.log();
    int prev = follower.sent;
    context.send(
        follower.peer,
        new RaftMessage.Append(
            leader.term(), prev, log.termAt(prev), log.between(prev, end), leader.commit()));
    follower.sent = end;
  }

  /** The highest index that a peer has acknowledged in this term. */
  int match(NodeId peer) {
    Progress follower = progress.get(peer);
    return follower == null ? 0 : follower.match;
  }

  void acknowledged(NodeId peer, int index) {
    of(peer).match = index;
  }

  /** Makes the next heartbeat resend what follows an index. */
  void rewind(NodeId peer, int index) {
    Progress follower = of(peer);
    follower.sent = Math.min(follower.sent, index);
  }

  /** The peer that is furthest on, then the one in the newest configuration, then the lowest id. */
  Optional<NodeId> successor(Membership membership) {
    return progress.keySet().stream()
        .max(
            Comparator.comparingInt(this::match)
                .thenComparingInt(membership::newestListing)
                .thenComparing(Comparator.reverseOrder()));
  }

  // Signs of life

  void heardFrom(Context<RaftMessage> context, NodeId peer) {
    Progress follower = of(peer);
    follower.silent = false;
    context.setTimer(follower.timer, Settings.ELECTION_TIMEOUT);
  }

  void onSilence(String timer) {
    of(new NodeId(timer.substring(SILENCE.length()))).silent = true;
  }

  boolean isLive(NodeId peer) {
    Progress follower = progress.get(peer);
    return follower != null && !follower.silent;
  }

  private Progress of(NodeId peer) {
    return requireNonNull(progress.get(peer));
  }
}
