package dev.orrery.examples.lease;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import java.time.Duration;

/** Asks for the lease until it gets it, and gives it up a little before it runs out. */
public final class LeaseClient implements Node<LeaseMessage> {
  /** More than any message takes, since the term began when the grant was sent. */
  private static final Duration MARGIN = Duration.ofSeconds(2);

  private static final Duration RETRY = Duration.ofSeconds(4);

  private record View(boolean holdsLease) {}

  private final NodeId server;
  private boolean holdsLease;

  public LeaseClient(NodeId server) {
    this.server = server;
  }

  /** Whether it believes that it has the lease. */
  public boolean holdsLease() {
    return holdsLease;
  }

  @Override
  public void onStart(Context<LeaseMessage> context) {
    ask(context);
  }

  @Override
  public void onMessage(Context<LeaseMessage> context, NodeId from, LeaseMessage message) {
    if (message instanceof LeaseMessage.Granted(Duration term)) {
      holdsLease = true;
      context.cancelTimer("retry");
      context.setTimer("expiry", term.minus(MARGIN));
    }
  }

  @Override
  public void onTimer(Context<LeaseMessage> context, String timer) {
    holdsLease = false;
    ask(context);
  }

  private void ask(Context<LeaseMessage> context) {
    context.send(server, new LeaseMessage.Acquire());
    context.setTimer("retry", RETRY);
  }

  @Override
  public Record view() {
    return new View(holdsLease);
  }
}
