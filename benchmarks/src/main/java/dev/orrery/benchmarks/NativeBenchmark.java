package dev.orrery.benchmarks;

import static java.time.Duration.ofSeconds;

import dev.orrery.Addresses;
import dev.orrery.NodeId;
import dev.orrery.Script;
import dev.orrery.SystemDefinition;
import dev.orrery.cases.stores.EtcdRegister;
import dev.orrery.cases.stores.PostgresCommits;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The bundled {@code postgres} and {@code etcd} with their clients, under scripts. A run's cost is
 * the CPU time of the thread that makes it and of all the processes that it traces. The argument is
 * how many runs show that nothing leaks.
 */
final class NativeBenchmark {
  private static final int WARM_UP = 5;
  private static final int MEASURED = 9;

  private NativeBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Hosts.enter(NativeBenchmark.class, arguments);
    measure("PostgreSQL: 60 s, with a power loss", "1.5 s", 60, postgres(30));
    measure(
        "etcd: 3 members, 15 s",
        "2 s",
        15,
        world -> {
          new EtcdRegister().define(world);
          world.script().startAll();
          world.script().runFor(ofSeconds(15));
        });
    measureGrowth(arguments.length == 0 ? 500 : Integer.parseInt(arguments[0]));
  }

  private static SystemDefinition postgres(int secondsEachSide) {
    return world -> {
      new PostgresCommits().define(world);
      Addresses db = () -> List.of(new NodeId("db"));
      Script script = world.script();
      script.startAll();
      script.runFor(ofSeconds(secondsEachSide));
      script.powerLoss(db);
      script.start(db);
      script.runFor(ofSeconds(secondsEachSide));
    };
  }

  private static void measure(
      String what, String target, int simulatedSeconds, SystemDefinition script)
      throws IOException {
    double[] seconds = new double[WARM_UP + MEASURED];
    for (int seed = 0; seed < seconds.length; seed++) {
      double before = Hosts.childSeconds();
      seconds[seed] = Hosts.play(script, seed) / 1000 + Hosts.childSeconds() - before;
    }
    double warm = Hosts.median(Arrays.copyOfRange(seconds, WARM_UP, seconds.length));
    Rows.print(what, target, "%.2f s", warm);
    Hosts.printRow("Faster than real time", "", simulatedSeconds / warm, "times");
  }

  private static void measureGrowth(int runs) throws IOException {
    Hosts.play(postgres(1), 0);
    long descriptors = descriptors();
    long heap = heap();
    long resident = resident();
    IntStream.range(0, runs).forEach(seed -> Hosts.play(postgres(1), seed));
    Rows.print(
        "PostgreSQL: growth over " + runs + " runs",
        "flat",
        "%d descriptors, %d MB of heap, %d MB resident",
        descriptors() - descriptors,
        (heap() - heap) >> 20,
        (resident() - resident) >> 20);
  }

  private static long descriptors() throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
      return open.count();
    }
  }

  private static long heap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static long resident() throws IOException {
    return 4096 * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
  }
}
