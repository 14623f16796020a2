package dev.orrery.examples.paxos;

import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Every proposal that an acceptor has ever accepted. A value is chosen once a majority have
 * accepted it under one ballot, whether or not any node knows.
 */
record Votes(Set<Vote> cast) {
  record Vote(NodeId acceptor, Proposal proposal) {}

  /** These votes, and those that the acceptors hold now. */
  Votes seeing(NodeGroup<Acceptor> acceptors) {
    Set<Vote> all = new HashSet<>(cast);
    for (NodeRef<Acceptor> acceptor : acceptors.members()) {
      Proposal accepted = acceptor.state().accepted();
      if (accepted != null) {
        all.add(new Vote(acceptor.id(), accepted));
      }
    }
    return all.size() == cast.size() ? this : new Votes(Set.copyOf(all));
  }

  Set<String> chosen(int acceptors) {
    return cast.stream()
        .map(Vote::proposal)
        .filter(
            proposal ->
                cast.stream().filter(vote -> vote.proposal.equals(proposal)).count()
                    > acceptors / 2)
        .map(Proposal::value)
        .collect(Collectors.toUnmodifiableSet());
  }
}
