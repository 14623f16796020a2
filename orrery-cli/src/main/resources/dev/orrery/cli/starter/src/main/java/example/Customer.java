package example;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import java.time.Duration;

/** Makes one deposit at a time, and repeats it until it has the receipt. */
public final class Customer implements Node<Deposit> {
  private final NodeId account;
  private int paid;
  private boolean waiting;

  public Customer(NodeId account) {
    this.account = account;
  }

  public int paid() {
    return paid;
  }

  public boolean isIdle() {
    return !waiting;
  }

  public void pay(Context<Deposit> context) {
    paid++;
    waiting = true;
    send(context);
  }

  @Override
  public void onMessage(Context<Deposit> context, NodeId from, Deposit receipt) {
    if (receipt.number() == paid) {
      waiting = false;
      context.cancelTimer("retry");
    }
  }

  @Override
  public void onTimer(Context<Deposit> context, String timer) {
    send(context);
  }

  private void send(Context<Deposit> context) {
    context.send(account, new Deposit(context.self().name(), paid));
    context.setTimer("retry", Duration.ofSeconds(1));
  }
}
