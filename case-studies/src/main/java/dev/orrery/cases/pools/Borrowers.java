package dev.orrery.cases.pools;

import static java.time.Duration.ofSeconds;

import dev.orrery.ThisHost;
import dev.orrery.cases.support.Retry;
import dev.orrery.systems.JdbcLogin;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Threads that share a pool for a while. Then one of them asks for all that it has. */
final class Borrowers {
  static final Duration WORK = ofSeconds(15);
  private static final int THREADS = 5;

  private final ThisHost host = ThisHost.get();
  private final Random random = new Random();
  private final AtomicInteger lent = new AtomicInteger();
  private final Instant end = Instant.now().plus(WORK);
  private final DataSource pool;

  private Borrowers(DataSource pool) {
    this.pool = pool;
  }

  static void run(String library, JdbcLogin login, boolean interrupts) throws Exception {
    Borrowers borrowers = new Borrowers(PoolSettings.open(library, login));
    borrowers.work(interrupts);
    Retry.untilDone("borrow them all", () -> borrowers.borrowAtOnce(PoolSettings.SIZE));
    ThisHost.get().publish("whole", true);
  }

  private void work(boolean interrupts) throws InterruptedException {
    List<Thread> threads =
        Stream.generate(() -> Thread.ofPlatform().start(this::borrowInTurn))
            .limit(THREADS)
            .toList();
    while (interrupts && Instant.now().isBefore(end)) {
      Thread.sleep(random.nextInt(2_000));
      threads.get(random.nextInt(THREADS)).interrupt();
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private void borrowInTurn() {
    while (Instant.now().isBefore(end)) {
      try {
        Thread.sleep(random.nextInt(4) == 0 ? random.nextInt(3_000) : 0);
        try (Connection connection = pool.getConnection()) {
          use(connection);
        }
      } catch (SQLException | InterruptedException e) {
        System.out.println("a request has failed: " + e);
      }
    }
  }

  private void use(Connection connection) throws SQLException, InterruptedException {
    long mark = Thread.currentThread().threadId();
    host.always("no more are lent than the limit", lent.incrementAndGet() <= PoolSettings.SIZE);
    try (Statement statement = connection.createStatement()) {
      statement.execute("set @borrower = " + mark);
      Thread.sleep(random.nextInt(1_000));
      try (ResultSet row = statement.executeQuery("select @borrower")) {
        host.always("a connection has one borrower", row.next() && row.getLong(1) == mark);
      }
    } finally {
      lent.decrementAndGet();
    }
  }

  private void borrowAtOnce(int count) throws SQLException {
    if (count > 0) {
      try (Connection connection = pool.getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute("select 1");
        borrowAtOnce(count - 1);
      }
    }
  }
}
