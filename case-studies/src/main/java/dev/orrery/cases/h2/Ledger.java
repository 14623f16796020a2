package dev.orrery.cases.h2;

import dev.orrery.ThisHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;

/** Moves money between accounts in an embedded H2 database, and audits them at each start. */
final class Ledger {
  private static final int ACCOUNTS = 20;

  private final ThisHost host = ThisHost.get();
  private final Random random = new Random();
  private final Connection database;

  private Ledger(Connection database) {
    this.database = database;
  }

  static void run(int transfers, boolean createsAside)
      throws SQLException, IOException, InterruptedException {
    if (createsAside && !Files.exists(Path.of("/data"))) {
      // H2 cannot open a file that lost power before its first sync, so it is made elsewhere.
      String aside = "/tmp/new-" + ThisHost.get().starts();
      open(aside).close();
      Files.move(Path.of(aside), Path.of("/data"), StandardCopyOption.ATOMIC_MOVE);
    }
    try (Connection database = open("/data")) {
      Ledger ledger = new Ledger(database);
      ledger.execute("create table if not exists account(id int primary key, balance int)");
      ledger.execute(
          "create table if not exists transfer(id int primary key, payer int, payee int)");
      database.setAutoCommit(false);
      for (int done = ledger.audit(); done < transfers; done++) {
        ledger.transfer(done + 1);
      }
    }
    ThisHost.get().publish("closed", true);
  }

  private static Connection open(String folder) throws SQLException {
    return DriverManager.getConnection("jdbc:h2:" + folder + "/ledger;DB_CLOSE_ON_EXIT=FALSE");
  }

  /** Checks the books, and says how many transfers they hold. */
  private int audit() throws SQLException {
    int transfers = query("select count(*) from transfer");
    host.always("transfers are kept in order", transfers == query("select max(id) from transfer"));
    int wrong =
        query(
            """
            select count(*) from system_range(1, %d) ids left join account on account.id = ids.x
            where coalesce(balance, 0) <> (select count(*) from transfer where payee = ids.x)
                                        - (select count(*) from transfer where payer = ids.x)
            """
                .formatted(ACCOUNTS));
    host.always("a transaction is kept whole or not at all", wrong == 0);
    host.publish("found", transfers);
    return transfers;
  }

  private void transfer(int id) throws SQLException, InterruptedException {
    int payer = 1 + random.nextInt(ACCOUNTS);
    int payee = 1 + random.nextInt(ACCOUNTS);
    credit(payer, -1);
    // H2 writes in the background, and so may store half of a transaction.
    Thread.sleep(random.nextInt(600));
    credit(payee, 1);
    execute("insert into transfer values (%d, %d, %d)".formatted(id, payer, payee));
    database.commit();
    host.publish("committed", id);
    if (random.nextInt(3) == 0) {
      execute("checkpoint sync");
      host.publish("synced", id);
    }
  }

  private void credit(int account, int amount) throws SQLException {
    int balance = query("select sum(balance) from account where id = " + account);
    execute("merge into account values (%d, %d)".formatted(account, balance + amount));
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }

  private int query(String sql) throws SQLException {
    try (Statement statement = database.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getInt(1);
    }
  }
}
