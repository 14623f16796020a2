package dev.orrery.systems;

import dev.orrery.Program;
import dev.orrery.World;
import java.util.List;
import java.util.function.Predicate;

/**
 * A database that clients reach through JDBC.
 *
 * <pre>{@code
 * db.checkAtEnd(world, "stored once", "select * from orders", rows -> rows.size() == 3);
 * }</pre>
 */
public interface JdbcDatabase extends Part {
  /** The URL by which other hosts reach it. */
  String jdbcUrl();

  /** A user who may do everything. */
  String username();

  /** That user's password. */
  String password();

  /** Its driver, as {@code group:artifact:version}. */
  String driver();

  /** The URL, the user and the password together. */
  default JdbcLogin login() {
    return new JdbcLogin(jdbcUrl(), username(), password());
  }

  /** A program with this database's driver on its class path. */
  default Program withDriver(Program program) {
    return program.dependencies(driver());
  }

  /**
   * Declares a property of what the database holds at the end of a run. A {@linkplain
   * World#finalHost final host} makes the query. The condition runs in the test, and so can compare
   * the rows with what other parts have seen.
   */
  default void checkAtEnd(World world, String name, String query, Predicate<List<Row>> condition) {
    FinalQuery.declare(world, this, name, query, condition);
  }
}
