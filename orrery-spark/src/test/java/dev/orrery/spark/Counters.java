package dev.orrery.spark;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.ThisHost;
import dev.orrery.World;
import java.util.concurrent.atomic.AtomicInteger;

/** Systems with rare bugs: two among the nodes, and one in the host. */
public final class Counters {
  private Counters() {}

  record Add(int amount) {}

  static final class Counter implements Node<Add> {
    int total;

    @Override
    public void onMessage(Context<Add> context, NodeId from, Add add) {
      total += add.amount();
      if (total == 29 && add.amount() == 1) {
        throw new IllegalStateException("unlucky");
      }
    }
  }

  /** Two threads add without a lock. */
  public static void hosts(World world) {
    world.host(
        "adder",
        () -> {
          AtomicInteger total = new AtomicInteger();
          Thread other = new Thread(() -> total.set(total.get() + 1));
          other.start();
          total.set(total.get() + 1);
          other.join();
          ThisHost.get().always("no lost update", total.get() == 2);
        });
  }

  public static void nodes(World world) {
    var counters = world.nodes("counter", 3, Counter::new);
    world.action(
        "add",
        counters,
        (counter, context) -> context.broadcast(new Add(context.random().nextInt(9))));
    world.allow(Fault.partition(), Fault.restart());
    world.always("no two at 17", () -> counters.count(counter -> counter.total == 17) < 2);
  }
}
