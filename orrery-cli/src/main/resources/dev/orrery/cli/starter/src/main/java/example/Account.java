package example;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import java.util.HashSet;
import java.util.Set;

/** Takes deposits of one coin each. A customer may send the same deposit again. */
public final class Account implements Node<Deposit> {
  private final Set<Deposit> seen = new HashSet<>();
  private int balance;

  public int balance() {
    return balance;
  }

  @Override
  public void onMessage(Context<Deposit> context, NodeId from, Deposit deposit) {
    if (seen.add(deposit)) {
      balance++;
    }
    context.send(from, deposit);
  }
}
