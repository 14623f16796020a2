package dev.orrery.cases.embedded;

import dev.orrery.cases.support.Retry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;

/** A store in one table of an embedded database. */
final class JdbcStore implements Store {
  private static final String COLUMNS = " pairs(id int primary key, content varchar(10000))";

  private final Connection database;
  private final String checkpoint;
  private final Retry.Attempt shutDown;

  private JdbcStore(Connection database, String checkpoint, Retry.Attempt shutDown)
      throws SQLException {
    this.database = database;
    this.checkpoint = checkpoint;
    this.shutDown = shutDown;
    database.setAutoCommit(false);
  }

  static Store hsqldb(Path folder) throws SQLException {
    String settings = ";hsqldb.write_delay=false;hsqldb.lock_file=false";
    Connection database = DriverManager.getConnection("jdbc:hsqldb:" + folder + "/db" + settings);
    execute(database, "create cached table if not exists" + COLUMNS);
    return new JdbcStore(database, "checkpoint defrag", () -> execute(database, "shutdown"));
  }

  static Store derby(Path folder) throws SQLException {
    String url = "jdbc:derby:" + folder + "/db";
    boolean isNew = !Files.exists(folder.resolve("db"));
    Connection database = DriverManager.getConnection(url + ";create=" + isNew);
    if (isNew) {
      execute(database, "create table" + COLUMNS);
    }
    return new JdbcStore(
        database, "call syscs_util.syscs_compress_table('APP', 'PAIRS', 1)", () -> stopDerby(url));
  }

  private static void stopDerby(String url) throws SQLException {
    try {
      DriverManager.getConnection(url + ";shutdown=true").close();
    } catch (SQLNonTransientConnectionException _) {
      // This is how Derby says that it has stopped.
    }
  }

  @Override
  public Map<Integer, String> read() throws SQLException {
    Map<Integer, String> content = new TreeMap<>();
    try (Statement statement = database.createStatement();
        ResultSet rows = statement.executeQuery("select id, content from pairs")) {
      while (rows.next()) {
        content.put(rows.getInt(1), rows.getString(2));
      }
    }
    database.commit();
    return content;
  }

  @Override
  public void commit(Map<Integer, String> changes) throws SQLException {
    try (PreparedStatement delete = database.prepareStatement("delete from pairs where id = ?");
        PreparedStatement insert = database.prepareStatement("insert into pairs values (?, ?)")) {
      for (var change : changes.entrySet()) {
        delete.setInt(1, change.getKey());
        delete.executeUpdate();
        if (!change.getValue().isEmpty()) {
          insert.setInt(1, change.getKey());
          insert.setString(2, change.getValue());
          insert.executeUpdate();
        }
      }
    }
    database.commit();
  }

  @Override
  public void maintain() throws SQLException {
    execute(database, checkpoint);
    database.commit();
  }

  @Override
  public void close() throws Exception {
    shutDown.run();
  }

  private static void execute(Connection database, String sql) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }
}
