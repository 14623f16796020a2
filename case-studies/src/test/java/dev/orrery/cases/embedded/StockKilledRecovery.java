package dev.orrery.cases.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * Shows two kills ruining a Derby database, without Orrery. Start it from this source file, with
 * Derby's jars. It needs {@code strace}, to kill its own child at a system call.
 */
final class StockKilledRecovery {
  private StockKilledRecovery() {}

  /** Takes the sync of {@code log.ctrl}, counted from 1, at which the recovery is killed. */
  public static void main(String[] args) throws Exception {
    if (args.length == 2) {
      child(args[0], args[1]);
      return;
    }
    Path folder = Files.createTempDirectory("killed-recovery").toRealPath();
    String controlFile = folder.resolve("db/log/log.ctrl").toString();
    String injection = "inject=fsync:signal=KILL:when=" + args[0];
    run(folder, "work");
    run(folder, "open", "strace", "-f", "-o", "calls", "-P", controlFile, "-e", injection);
    run(folder, "open");
  }

  private static void child(String job, String url) {
    try (Statement sql = DriverManager.getConnection(url).createStatement()) {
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

  private static void run(Path folder, String job, String... wrapper)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(wrapper));
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Path.of(System.getProperty("jdk.launcher.sourcefile")).toAbsolutePath().toString(),
            job,
            "jdbc:derby:db;create=true"));
    new ProcessBuilder(command).directory(folder.toFile()).inheritIO().start().waitFor();
  }
}
