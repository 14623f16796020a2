package dev.orrery.cases.embedded;

import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Shows two kills damaging an HSQLDB database, without Orrery. Start it from this source file, with
 * HSQLDB's jar. It needs {@code strace}.
 */
final class StockKilledRestore {
  private static final String URL =
      "jdbc:hsqldb:db;hsqldb.write_delay=false;hsqldb.lock_file=false";

  private StockKilledRestore() {}

  /** Takes the write to {@code db.data}, counted from 1, before which the recovery is killed. */
  public static void main(String[] args) throws Exception {
    if (args[0].equals("child")) {
      child(args[1]);
      return;
    }
    Children children = new Children();
    children.run("fill");
    // By the third sync, the checkpoint of the shutdown has overwritten the rows.
    children.kill("change", "fsync", "db.data", 3);
    children.kill("read", "write", "db.data", Integer.parseInt(args[0]));
    children.run("read");
  }

  private static void child(String job) throws SQLException {
    try (Statement sql = DriverManager.getConnection(URL).createStatement()) {
      switch (job) {
        case "fill" -> {
          sql.execute("create cached table t(id int primary key)");
          sql.execute("insert into t select * from unnest(sequence_array(1, 1000, 1))");
        }
        case "change" -> sql.execute("delete from t where mod(id, 2) = 0");
        default -> read(sql);
      }
      sql.execute("shutdown");
    }
  }

  private static void read(Statement sql) throws SQLException {
    try (ResultSet rows = sql.executeQuery("select count(*) from t")) {
      rows.next();
      System.out.println("the table has " + rows.getInt(1) + " rows");
    }
  }
}
