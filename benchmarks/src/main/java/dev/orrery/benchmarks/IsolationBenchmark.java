package dev.orrery.benchmarks;

import dev.orrery.check.history.HistoryFile;
import dev.orrery.check.transactions.Isolation;
import dev.orrery.check.transactions.IsolationLevel;
import dev.orrery.evidence.Finding.Kind;
import dev.orrery.evidence.History;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Times the check of strict serializability on Jepsen's EDN, by the CPU time of the whole process,
 * its collector included. {@code benchmarks/run} holds it to a heap of 2 GB.
 */
public final class IsolationBenchmark {
  private static final int CLIENTS = 10;
  private static final int LARGE = 1_000_000;
  private static final int BATCH = 10;
  private static final IsolationLevel LEVEL = IsolationLevel.STRICT_SERIALIZABLE;

  /** A transaction's accesses, as it is invoked and as it ends. */
  private record Transaction(String invoked, String ended) {}

  /** The time to parse one history, and the best of three times to check it. */
  private record Millis(double parsing, double checking) {}

  private IsolationBenchmark() {}

  /** Takes no arguments. */
  public static void main(String[] args) throws IOException {
    Isolation lists = Isolation.listAppend(LEVEL);
    String target = "2 s and 2 GB; 15 times the cost of 100,000";
    compare("list-append", target, lists, Kind.PASSED, CLIENTS, size -> new Store(true));
    compare("list-append in one cycle", target, lists, Kind.VIOLATED, LARGE, Ring::new);
    compare(
        "rw-register",
        "none",
        Isolation.rwRegister(LEVEL),
        Kind.PASSED,
        CLIENTS,
        size -> new Store(false));
  }

  private static void compare(
      String what,
      String target,
      Isolation check,
      Kind expected,
      int clients,
      IntFunction<Supplier<Transaction>> source)
      throws IOException {
    // The long one goes first, so that the compiler's work does not flatter the ratio.
    Millis large = time(check, expected, LARGE, 1, clients, source);
    Millis small = time(check, expected, LARGE / BATCH, BATCH, clients, source);
    Rows.print(
        what + ", a million transactions",
        target,
        "%,.0f ms in a heap of %,d MB; %.1f times; %,.0f ms with parsing",
        large.checking,
        Runtime.getRuntime().maxMemory() >> 20,
        large.checking / small.checking,
        large.parsing + large.checking);
  }

  /** A batch of short histories is as large as a long one, so neither stays in a cache. */
  private static Millis time(
      Isolation check,
      Kind expected,
      int size,
      int batch,
      int clients,
      IntFunction<Supplier<Transaction>> source)
      throws IOException {
    Path file = Files.createTempFile("transactions", ".edn");
    List<History> histories = new ArrayList<>();
    long parsing;
    try {
      write(file, size, Math.min(clients, size), source.apply(size));
      System.gc();
      long start = processNanos();
      for (int i = 0; i < batch; i++) {
        histories.add(HistoryFile.read(file).history());
      }
      parsing = processNanos() - start;
    } finally {
      Files.delete(file);
    }
    long best = Long.MAX_VALUE;
    for (int round = 0; round < 3; round++) {
      System.gc();
      long start = processNanos();
      if (!histories.stream().allMatch(history -> check.check(history).kind() == expected)) {
        throw new IllegalStateException("a history was not " + expected);
      }
      best = Math.min(best, processNanos() - start);
    }
    return new Millis(parsing / 1e6 / batch, best / 1e6 / batch);
  }

  private static long processNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }

  /** Each client ends its transaction just before it begins the next, so all of them overlap. */
  private static void write(Path file, int size, int clients, Supplier<Transaction> source)
      throws IOException {
    String[] endings = new String[clients];
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < size + clients; i++) {
        String head = "{:process " + i % clients + ", :f :txn, :type ";
        if (i >= clients) {
          out.write(head + ":ok, :value [" + endings[i % clients] + "]}\n");
        }
        if (i < size) {
          Transaction transaction = source.get();
          endings[i % clients] = transaction.ended;
          out.write(head + ":invoke, :value [" + transaction.invoked + "]}\n");
        }
      }
    }
  }

  /** Runs transactions of one to four accesses in turn, on ten keys that retire after 32 writes. */
  private static final class Store implements Supplier<Transaction> {
    private static final int KEYS = 10;
    private static final int WRITES_PER_KEY = 32;

    private final boolean lists;
    private final Random random = new Random(1);
    private final int[] keys = new int[KEYS];
    private final int[] writes = new int[KEYS];

    Store(boolean lists) {
      this.lists = lists;
      Arrays.setAll(keys, slot -> slot);
    }

    @Override
    public Transaction get() {
      StringBuilder invoked = new StringBuilder();
      StringBuilder ended = new StringBuilder();
      for (int left = random.nextInt(4); left >= 0; left--) {
        int slot = random.nextInt(KEYS);
        if (writes[slot] == WRITES_PER_KEY) {
          keys[slot] += KEYS;
          writes[slot] = 0;
        }
        if (random.nextBoolean()) {
          String write = (lists ? "[:append " : "[:w ") + keys[slot] + " " + ++writes[slot] + "]";
          invoked.append(write);
          ended.append(write);
        } else {
          invoked.append("[:r ").append(keys[slot]).append(" nil]");
          ended
              .append("[:r ")
              .append(keys[slot])
              .append(' ')
              .append(value(writes[slot]))
              .append(']');
        }
      }
      return new Transaction(invoked.toString(), ended.toString());
    }

    private String value(int written) {
      if (!lists || written == 0) {
        return written == 0 ? "nil" : String.valueOf(written);
      }
      StringBuilder list = new StringBuilder("[1");
      for (int element = 2; element <= written; element++) {
        list.append(' ').append(element);
      }
      return list.append(']').toString();
    }
  }

  /** Each transaction misses the append of the next, and the last misses that of the first. */
  private static final class Ring implements Supplier<Transaction> {
    private final int size;
    private int count;

    Ring(int size) {
      this.size = size;
    }

    @Override
    public Transaction get() {
      String append = "[:append " + count + " 1]";
      String read = "[:r " + ++count % size + " nil]";
      return new Transaction(append + read, append + read);
    }
  }
}
