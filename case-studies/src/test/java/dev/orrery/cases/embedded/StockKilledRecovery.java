package dev.orrery.cases.embedded;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Shows two kills ruining a Derby database, without Orrery. Start it from this source file, with
 * Derby's jars. It needs {@code strace}.
 */
final class StockKilledRecovery {
  private StockKilledRecovery() {}

  /** Takes the sync of {@code log.ctrl}, counted from 1, at which the recovery is killed. */
  public static void main(String[] args) throws Exception {
    if (args[0].equals("child")) {
      child(args[1]);
      return;
    }
    Children children = new Children();
    children.run("work");
    children.kill("open", "fsync", "db/log/log.ctrl", Integer.parseInt(args[0]));
    children.run("open");
  }

  private static void child(String job) {
    try (Statement sql =
        DriverManager.getConnection("jdbc:derby:db;create=true").createStatement()) {
      if (job.equals("work")) {
        work(sql);
      } else {
        System.out.println("the database opens");
      }
    } catch (SQLException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      System.out.println(cause.getMessage());
    }
    Runtime.getRuntime().halt(0);
  }

  /** Leaves records in the log about a file that a checkpoint has deleted. */
  private static void work(Statement sql) throws SQLException {
    sql.execute("create table t(id int)");
    sql.execute("insert into t values 1, 2, 3");
    sql.execute("create index i on t(id)");
    sql.execute("insert into t values 4");
    sql.execute("drop index i");
    sql.execute("call syscs_util.syscs_checkpoint_database()");
    sql.getConnection().setAutoCommit(false);
    sql.execute("insert into t values 5");
    // This flushes the open transaction to the log. A recovery with nothing to undo writes no
    // checkpoint.
    sql.execute("call syscs_util.syscs_checkpoint_database()");
  }
}
