package dev.orrery.examples.paxos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.Context;
import dev.orrery.Disk;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.examples.paxos.PaxosMessage.Accept;
import dev.orrery.examples.paxos.PaxosMessage.Accepted;
import dev.orrery.examples.paxos.PaxosMessage.Prepare;
import dev.orrery.examples.paxos.PaxosMessage.Promise;
import org.jspecify.annotations.Nullable;

/** An acceptor. What it has promised and accepted is on its disk before it says so. */
final class Acceptor implements Node<PaxosMessage> {
  private static final String FILE = "acceptor";
  private static final String DRAFT = "acceptor.new";

  private final Bug bug;
  private int promised;
  private @Nullable Proposal accepted;

  Acceptor(Bug bug) {
    this.bug = bug;
  }

  @Nullable Proposal accepted() {
    return accepted;
  }

  @Override
  public void onStart(Context<PaxosMessage> context) {
    if (context.disk().exists(FILE)) {
      String[] words = new String(context.disk().read(FILE), UTF_8).split(" ", -1);
      promised = Integer.parseInt(words[0]);
      accepted = words.length == 1 ? null : new Proposal(Integer.parseInt(words[1]), words[2]);
    }
  }

  @Override
  public void onMessage(Context<PaxosMessage> context, NodeId from, PaxosMessage message) {
    if (message instanceof Prepare(int ballot) && ballot > promised) {
      promised = ballot;
      save(context.disk());
      context.send(from, new Promise(ballot, accepted));
    } else if (message instanceof Accept(Proposal proposal)
        && (proposal.ballot() >= promised || bug == Bug.BROKEN_PROMISE)) {
      promised = Math.max(promised, proposal.ballot());
      accepted = proposal;
      save(context.disk());
      context.send(from, new Accepted(proposal.ballot()));
    }
  }

  private void save(Disk disk) {
    String text =
        promised + (accepted == null ? "" : " " + accepted.ballot() + " " + accepted.value());
    disk.write(DRAFT, text.getBytes(UTF_8));
    disk.sync(DRAFT);
    disk.rename(DRAFT, FILE);
    if (bug != Bug.NO_SYNC) {
      disk.syncDirectory("");
    }
  }
}
