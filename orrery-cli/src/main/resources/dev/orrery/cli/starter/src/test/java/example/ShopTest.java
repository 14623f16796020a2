package example;

import dev.orrery.Fault;
import dev.orrery.Program;
import dev.orrery.World;
import dev.orrery.junit.Simulate;
import dev.orrery.systems.H2;
import dev.orrery.systems.Request;
import dev.orrery.systems.RetryingClient;
import dev.orrery.systems.Wait;

class ShopTest {
  @Simulate(runs = 50)
  void eachOrderIsStoredOnce(World world) {
    var db = H2.in(world, "db", Shop.SCHEMA);
    var program = Program.of(Shop.class, db.jdbcUrl(), db.username());
    var shop = world.host("shop", db.withDriver(program));
    Wait.forPort(world, shop, 8080);
    world.host("customer", ShopTest::placeThreeOrders);

    world.allow(Fault.partition(), Fault.pause(), Fault.restart().on(shop));
    db.checkAtEnd(world, "stored once", "select * from orders", rows -> rows.size() == 3);
  }

  /** Runs in the customer's host, so the name, the sockets and the sleep are simulated. */
  private static void placeThreeOrders() throws Exception {
    RetryingClient client = RetryingClient.of("shop:8080");
    for (int i = 1; i <= 3; i++) {
      client.send(Request.post("/orders", "item " + i));
      Thread.sleep(5_000);
    }
  }
}
