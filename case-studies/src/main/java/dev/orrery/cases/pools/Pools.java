package dev.orrery.cases.pools;

import static java.time.Duration.ofSeconds;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.cases.support.Logging;
import dev.orrery.systems.H2;
import dev.orrery.systems.JdbcLogin;

/** More threads than a pool has connections, whose database is cut off and restarted. */
public final class Pools implements SystemDefinition {
  @Override
  public void define(World world) {
    String library =
        world.option("library", "the pool", "hikari", "agroal", "tomcat", "c3p0", "dbcp");
    boolean interrupts =
        world.option("interrupts", "whether borrowers are interrupted", "yes", "no").equals("yes");
    H2 db = H2.in(world, "db");
    JdbcLogin login =
        new JdbcLogin(db.jdbcUrl() + ";NETWORK_TIMEOUT=2000", db.username(), db.password());
    Program program =
        Logging.of(world, Program.of(() -> Borrowers.run(library, login, interrupts)))
            .dependencies(release(library))
            .with(Program.Option.NO_ASSERTIONS);
    NodeRef<Host> app = world.host("app", db.withDriver(program));

    world.allow(Fault.partition(), Fault.disconnect(), Fault.pause(), Fault.restart().on(db));
    world.phases(Borrowers.WORK, ofSeconds(60));
    world.eventually(
        "the pool lends all its connections again", () -> app.state().has("whole", true));
  }

  private static String release(String library) {
    return switch (library) {
      case "hikari" -> "com.zaxxer:HikariCP:7.1.0";
      case "agroal" -> "io.agroal:agroal-pool:3.2.1";
      case "tomcat" -> "org.apache.tomcat:tomcat-jdbc:11.0.30";
      case "c3p0" -> "com.mchange:c3p0:0.15.1";
      default -> "org.apache.commons:commons-dbcp2:2.14.0";
    };
  }
}
