package dev.orrery.systems;

import static java.time.Duration.ofSeconds;

import dev.orrery.Fault;
import dev.orrery.Program;
import dev.orrery.World;
import dev.orrery.junit.Simulate;
import java.sql.SQLException;
import java.util.List;

/** A database, a stub and a client together. */
class PartsTest {
  @Simulate(runs = 10)
  void everyOrderIsPaid(World world) {
    H2 db = H2.in(world, "db", "create table orders(id int primary key)");
    HttpStub payments = HttpStub.in(world, "payments", request -> Response.of(201));
    JdbcLogin login = db.login();
    String address = payments.address();
    world.host("shop", db.withDriver(Program.of(() -> sell(login, address))));

    world.allow(Fault.restart().on(db), Fault.partition().on(payments));
    world.phases(ofSeconds(5), ofSeconds(10));
    db.checkAtEnd(
        world,
        "every order is paid",
        "select id from orders",
        rows ->
            rows.size() == 5
                && rows.stream()
                    .map(row -> "/charges/" + row.getLong("id"))
                    .allMatch(
                        path -> payments.calls().stream().anyMatch(c -> c.path().equals(path))));
  }

  private static void sell(JdbcLogin login, String payments) throws Exception {
    RetryingClient client = RetryingClient.of(payments);
    for (int order = 1; order <= 5; Thread.sleep(500)) {
      client.send(Request.put("/charges/" + order, "100"));
      try {
        login.execute(List.of("merge into orders values (" + order + ")"));
        order++;
      } catch (SQLException e) {
        System.out.println("will try again after " + e);
      }
    }
  }
}
