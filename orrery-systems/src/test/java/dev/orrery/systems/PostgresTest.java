package dev.orrery.systems;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Fault;
import dev.orrery.Program;
import dev.orrery.World;
import dev.orrery.junit.Simulate;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostgresTest {
  @Simulate(runs = 5)
  void anOrderSurvivesPowerLoss(World world) {
    Postgres db = Postgres.in(world, "db", "create table orders(id int primary key)");
    JdbcLogin login = db.login();
    world.host("shop", db.withDriver(Program.of(() -> order(login))));

    world.allow(Fault.powerLoss().on(db), Fault.partition());
    world.phases(ofSeconds(2), ofSeconds(10));
    db.checkAtEnd(world, "the order is there", "select id from orders", rows -> rows.size() == 1);
  }

  private static void order(JdbcLogin login) throws InterruptedException {
    while (true) {
      try (Connection connection =
              DriverManager.getConnection(login.url() + "?socketTimeout=2", login.username(), "");
          Statement statement = connection.createStatement()) {
        statement.execute("insert into orders values (1) on conflict do nothing");
        return;
      } catch (SQLException e) {
        Thread.sleep(100);
      }
    }
  }

  @Test
  void aProgramThatIsMissingNamesItsPackage() {
    assertThatThrownBy(() -> ProgramFinder.find("no-such-server", "its-package", List.of()))
        .hasMessageContaining(
            "no-such-server is not installed. On Debian it is in the package its-package");
  }
}
