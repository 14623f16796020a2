package dev.orrery.benchmarks;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.orrery.NodeId;
import dev.orrery.check.cut.Cuts;
import dev.orrery.evidence.Finding;
import dev.orrery.examples.snapshot.Bank;
import dev.orrery.examples.snapshot.LiveBank;
import dev.orrery.live.LiveNode;
import dev.orrery.protocols.Reliable;
import dev.orrery.protocols.Snapshots;
import dev.orrery.protocols.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * Measures what a snapshot every 100 ms costs three live banks that trade as fast as they can, and
 * how long the verifier takes over their logs.
 */
public final class SnapshotBenchmark {
  private static final Duration PERIOD = ofMillis(100);
  private static final int PERIODS_IN_A_TURN = 5;
  private static final int WARM_UP_TURNS = 8;
  private static final int TURNS = 15;

  /** How many transfers or events were dealt with, and in what time. */
  private record Work(long count, long nanos, long cpuNanos) {
    static final Work NONE = new Work(0, 0, 0);

    Work plus(Work other) {
      return new Work(count + other.count, nanos + other.nanos, cpuNanos + other.cpuNanos);
    }

    double perSecond() {
      return count * 1e9 / nanos;
    }

    double perCpuSecond() {
      return count * 1e9 / cpuNanos;
    }
  }

  /** Three busy banks. */
  private static final class Market implements AutoCloseable {
    final List<LiveBank> banks = new ArrayList<>();
    final LongAdder whole = new LongAdder();
    int started;

    Market(Path directory, boolean logs) {
      List<NodeId> ids = Bank.ids(3);
      for (NodeId id : ids) {
        Bank bank =
            new Bank(
                ids.size(),
                3,
                0,
                outcome -> whole.add(outcome.matches("whole .* total 3000 .*") ? 1 : 0));
        var layered = new Reliable<>(new Snapshots<>(bank, Bank.settings(Topology.complete(ids))));
        banks.add(LiveBank.bind(id, layered, directory, logs));
      }
      LiveNode.startAll(banks.stream().map(LiveBank::node).toList());
      banks.forEach(bank -> bank.act(Bank::keepBusy));
    }

    long transfers() {
      return banks.stream().mapToLong(LiveBank::received).sum();
    }

    Work trade(int periods, boolean snapshots) throws InterruptedException {
      long before = transfers();
      long cpu = cpuNanos();
      long start = System.nanoTime();
      for (int period = 1; period <= periods; period++) {
        if (snapshots) {
          banks.get(started++ % banks.size()).act(Bank::audit);
        }
        TimeUnit.NANOSECONDS.sleep(start + period * PERIOD.toNanos() - System.nanoTime());
      }
      return new Work(transfers() - before, System.nanoTime() - start, cpuNanos() - cpu);
    }

    @Override
    public void close() {
      banks.forEach(LiveBank::close);
    }
  }

  private SnapshotBenchmark() {}

  /** Takes no arguments. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path directory = Files.createTempDirectory("orrery-snapshots");
    try {
      System.out.println("| what | target | measured |\n|---|---|---|");
      measureCost(directory.resolve("cost"));
      measureVerifier(directory);
    } finally {
      try (Stream<Path> files = Files.walk(directory)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  /** Logs are off, since their cost would make that of the snapshots look smaller. */
  private static void measureCost(Path directory) throws InterruptedException {
    Work without = Work.NONE;
    Work with = Work.NONE;
    try (Market market = new Market(directory, false)) {
      market.trade(WARM_UP_TURNS * PERIODS_IN_A_TURN, true);
      for (int turn = 0; turn < TURNS; turn++) {
        without = without.plus(market.trade(PERIODS_IN_A_TURN, false));
        with = with.plus(market.trade(PERIODS_IN_A_TURN, true));
      }
      market.trade(PERIODS_IN_A_TURN, false);
      row(
          "snapshots whole, with all the money",
          "all",
          "%d of %d",
          market.whole.sum(),
          market.started + 1);
    }
    row(
        "live transfers a second, without and with snapshots",
        "",
        "%,.0f and %,.0f",
        without.perSecond(),
        with.perSecond());
    row(
        "throughput lost to a snapshot every 100 ms",
        "at most 10%",
        "%.1f%%",
        100 * (1 - with.perSecond() / without.perSecond()));
    row(
        "the same, per second of CPU",
        "",
        "%.1f%%",
        100 * (1 - with.perCpuSecond() / without.perCpuSecond()));
  }

  private static void measureVerifier(Path directory) throws InterruptedException {
    Path small = logs(directory.resolve("small"), 250_000);
    Path large = logs(directory.resolve("large"), 1_000_000);
    Work cold = verify(large);
    row(
        "verifier, first run",
        "a million events in under 5 s",
        "%,d in %.2f s (%.2f s of CPU)",
        cold.count,
        cold.nanos / 1e9,
        cold.cpuNanos / 1e9);
    Work few = verify(small).plus(verify(small)).plus(verify(small)).plus(verify(small));
    Work many = verify(large);
    row(
        "verifier's CPU time per event, at a million against a quarter of that",
        "about 1",
        "%.2f",
        few.perCpuSecond() / many.perCpuSecond());
  }

  /** Each transfer is two events. */
  private static Path logs(Path directory, long events) throws InterruptedException {
    try (Market market = new Market(directory, true)) {
      while (2 * market.transfers() < events) {
        market.trade(1, true);
      }
    }
    return directory.resolve("logs");
  }

  private static Work verify(Path logs) {
    long cpu = cpuNanos();
    long start = System.nanoTime();
    Finding finding = Cuts.exact().check(logs);
    if (finding.kind() != Finding.Kind.PASSED) {
      throw new IllegalStateException(finding.reason());
    }
    return new Work(
        requireNonNull(finding.detail()).path("events").asLong(),
        System.nanoTime() - start,
        cpuNanos() - cpu);
  }

  private static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation is not on the class path
  private static void row(String what, String target, String format, Object... figures) {
    System.out.println(
        "| " + what + " | " + target + " | " + String.format(Locale.ROOT, format, figures) + " |");
  }
}
