package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.orrery.Call;
import dev.orrery.check.history.HistoryFile;
import dev.orrery.check.history.Linearizability;
import dev.orrery.check.history.Model;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Times the check on Porcupine's histories against {@link WingGongLowe}, and then on long histories
 * with unique values. {@code benchmarks/run} holds it to a heap of 1 GB.
 */
public final class LinearizabilityBenchmark {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final int CLIENTS = 16;

  private LinearizabilityBenchmark() {}

  /** Takes the folder of Porcupine's test data, if it is not in the usual place. */
  public static void main(String[] args) {
    Path folder = Path.of(args.length > 0 ? args[0] : "../shared/corpus/histories/porcupine");
    if (Files.isDirectory(folder)) {
      compare(folder.resolve("jepsen/etcd_002.log"), "cas-register", 241);
      compare(folder.resolve("jepsen/etcd_007.log"), "cas-register", 144);
      compare(folder.resolve("kv/c50-ok.txt"), "kv", 175);
    } else {
      System.err.println("Porcupine's histories are left out: there is no folder " + folder);
    }
    for (String model : List.of("register", "cas-register", "kv", "queue", "set")) {
      // The long one goes first, so that the compiler's work does not flatter the ratio.
      double large = timeUnique(model, 1_000_000, 1);
      double small = timeUnique(model, 100_000, 10);
      Rows.print(
          model + ", a million operations",
          "5 s and 1 GB; 15 times the cost of 100,000",
          "%,.0f ms in a heap of %,d MB; %.1f times",
          large,
          Runtime.getRuntime().maxMemory() >> 20,
          large / small);
    }
  }

  private static void compare(Path path, String model, int porcupineMillis) {
    HistoryFile file = HistoryFile.read(path);
    Linearizability check = Linearizability.of(file.model(model));
    double ours =
        medianMillis(101, () -> check.check(file.history()).kind() == Finding.Kind.PASSED);
    double plain = medianMillis(7, () -> WingGongLowe.isLinearizable(file.history()));
    Rows.print(
        path.getFileName() + ", warm",
        porcupineMillis / 3 + " ms, a third of Porcupine's",
        "%.2f ms; a plain search takes %.1f ms, %.0f times that",
        ours,
        plain,
        plain / ours);
  }

  private static double medianMillis(int repeats, BooleanSupplier passes) {
    long[] nanos = new long[repeats];
    for (int i = 0; i < repeats; i++) {
      long start = THREADS.getCurrentThreadCpuTime();
      requirePassed(passes.getAsBoolean());
      nanos[i] = THREADS.getCurrentThreadCpuTime() - start;
    }
    Arrays.sort(nanos);
    return nanos[repeats / 2] / 1e6;
  }

  /**
   * The best of three rounds, each from a clean heap, by the CPU time of the whole process. A batch
   * of short histories has as many operations as a long one, so neither stays in a cache.
   */
  private static double timeUnique(String model, int size, int batch) {
    List<History> histories =
        IntStream.range(0, batch).mapToObj(seed -> unique(model, size, seed)).toList();
    Linearizability check = Linearizability.of(Model.named(model));
    long best = Long.MAX_VALUE;
    for (int round = 0; round < 3; round++) {
      System.gc();
      long start = processNanos();
      for (History history : histories) {
        requirePassed(check.check(history).kind() == Finding.Kind.PASSED);
      }
      best = Math.min(best, processNanos() - start);
    }
    return best / 1e6 / batch;
  }

  private static long processNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }

  private static void requirePassed(boolean passed) {
    if (!passed) {
      throw new IllegalStateException("a correct history did not pass");
    }
  }

  /** A correct history of one object, with overlapping operations, one in a hundred unknown. */
  private static History unique(String model, int size, int seed) {
    Random random = new Random(seed);
    Sequential object = new Sequential(model, random);
    List<Entry> entries = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      Call call = object.call(i, i == size - 1);
      Object result = object.run(call);
      boolean unknown = random.nextInt(100) == 0 && i < size - 1;
      long invoked = 2L * i - random.nextInt(2 * CLIENTS);
      long ended = unknown ? Long.MAX_VALUE : 2L * i + random.nextInt(2 * CLIENTS);
      entries.add(
          new Entry(
              "client",
              call.function(),
              null,
              call.value(),
              unknown ? Ending.UNKNOWN : Ending.DONE,
              unknown ? null : result,
              invoked,
              ended));
    }
    entries.sort(Comparator.comparingLong(Entry::invoked));
    return new History(entries);
  }

  /** Chooses calls, and answers them one at a time. */
  private static final class Sequential {
    final String model;
    final Random random;
    final Deque<Object> items = new ArrayDeque<>();
    @Nullable Object value;

    Sequential(String model, Random random) {
      this.model = model;
      this.random = random;
    }

    Call call(long fresh, boolean last) {
      boolean reads = random.nextBoolean();
      boolean replaces = random.nextInt(4) == 0;
      return switch (model) {
        case "queue" -> reads ? Call.of("dequeue") : Call.of("enqueue", fresh);
        case "set" -> last ? Call.of("read") : Call.of("add", fresh);
        case "kv" -> reads ? Call.of("get") : Call.of(replaces ? "put" : "append", fresh + ";");
        case "cas-register" ->
            reads
                ? Call.of("read")
                : replaces ? Call.of("write", fresh) : Call.of("cas", Arrays.asList(value, fresh));
        default -> reads ? Call.of("read") : Call.of("write", fresh);
      };
    }

    @Nullable Object run(Call call) {
      switch (call.function()) {
        case "enqueue", "add" -> items.add(requireNonNull(call.value()));
        case "write", "put" -> value = call.value();
        case "append" -> value = Objects.toString(value, "") + call.value();
        case "cas" -> value = ((List<?>) requireNonNull(call.value())).get(1);
        default -> {
          return model.equals("queue")
              ? items.poll()
              : model.equals("set") ? List.copyOf(items) : value;
        }
      }
      return null;
    }
  }
}
