package dev.orrery.examples.paxos;

import org.jspecify.annotations.Nullable;

/** The two requests of a proposer, and an acceptor's answers. A refusal is silence. */
sealed interface PaxosMessage {
  record Prepare(int ballot) implements PaxosMessage {}

  /** A promise to accept nothing under a lower ballot, with the last proposal accepted. */
  record Promise(int ballot, @Nullable Proposal accepted) implements PaxosMessage {}

  record Accept(Proposal proposal) implements PaxosMessage {}

  record Accepted(int ballot) implements PaxosMessage {}
}
