package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.util.input.Jackson;
import dev.orrery.internal.util.input.OutputFiles;
import dev.orrery.run.Catalog;
import dev.orrery.run.Replay;
import dev.orrery.run.ScenarioRun;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Hunts six known bugs of released libraries, and prints the table of case-studies/README.md.
 *
 * <p>The arguments are the numbers of the bugs, by default all. A whole hunt takes long, so each
 * result is kept in a folder as it comes, and the command goes on from there when it is run again.
 */
final class Scoreboard {
  private static final int CAMPAIGNS = 10;
  private static final Duration LIMIT = Duration.ofMinutes(10);
  private static final String REPLAY = "replay";
  private static final Path KEPT = Path.of("target", "scoreboard-v1");

  /** The settings are the same for both releases, and only keep other bugs from hiding this one. */
  private record Bug(
      String title,
      String system,
      String scenario,
      String buggy,
      String fixed,
      Map<String, String> settings,
      String property,
      int fixedRuns) {
    Subject subject(String name, String version) {
      return Subject.of(name, Catalog.find(name)).with(settings).with("version", version);
    }

    boolean shows(Result result) {
      return result.verdict() == Verdict.VIOLATED && property.equals(result.property());
    }
  }

  /** How one campaign went: whether it met the bug, and after how much. */
  record Hunt(boolean found, long seed, long runs, double seconds) {}

  /** The first find, made small. */
  record Shrunk(long faults, boolean replays) {}

  private static final List<Bug> BUGS =
      List.of(
          new Bug(
              "MicroRaft: stale pre-vote",
              "microraft",
              "microraft-stale-pre-vote",
              "0.7",
              "0.9",
              Map.of("patch", "all"),
              "a connected majority elects a leader",
              500),
          new Bug(
              "MicroRaft: snapshot rejoin",
              "microraft",
              "microraft-snapshot-rejoin",
              "0.7",
              "0.9",
              Map.of("patch", "all"),
              "replicas converge after healing",
              500),
          new Bug(
              "MicroRaft: learner read",
              "microraft",
              "microraft-learner-read",
              "0.5",
              "0.7",
              Map.of("properties", "safety"),
              "reads and writes are linearizable",
              500),
          new Bug(
              "jgroups-raft: stale leader",
              "jgroups-raft",
              "jgroups-raft-stale-leader",
              "1.0.12.Final",
              "1.0.13.Final",
              Map.of(),
              "a leader holds every committed entry",
              500),
          new Bug(
              "Curator: two leaders",
              "curator-latch",
              "curator-expired-session",
              "5.6.0",
              "5.7.0",
              Map.of(),
              "at most one client leads",
              500),
          new Bug(
              "ZooKeeper: lost writes",
              "zookeeper",
              "zookeeper-stale-follower",
              "3.9.3",
              "3.9.4",
              Map.of(),
              "acknowledged writes are on every replica",
              2000));

  /** The runs on a fixed release are made so many at a time, each lot from its own seed. */
  private static final int LOT = 100;

  private final int number;
  private final Bug bug;

  private Scoreboard(int number) {
    this.number = number;
    this.bug = BUGS.get(number - 1);
  }

  public static void main(String[] arguments) throws Exception {
    Hosts.enter(Scoreboard.class, arguments);
    if (arguments.length == 2 && arguments[0].equals(REPLAY)) {
      System.exit(replays(TraceFile.read(Path.of(arguments[1]))) ? 0 : 1);
    } else if (!Stream.of(arguments).allMatch(argument -> argument.matches("[1-6]"))) {
      System.err.println("usage: Scoreboard [BUG...], where each BUG is a number from 1 to 6");
      System.exit(2);
    }
    Files.createDirectories(KEPT);
    System.out.println(
        "| # | Bug | Buggy, fixed | Script | Found unaided | Median runs | Median time |"
            + " Faults, shrunk | New JVM | Runs passed when fixed |");
    System.out.println("|---".repeat(10) + "|");
    for (String number : arguments.length == 0 ? "1 2 3 4 5 6".split(" ", -1) : arguments) {
      System.out.println(
          "| " + String.join(" | ", new Scoreboard(Integer.parseInt(number)).row()) + " |");
    }
    System.exit(0);
  }

  private List<String> row() throws Exception {
    List<Hunt> hunts = new ArrayList<>();
    for (int i = 1; i <= CAMPAIGNS; i++) {
      int campaign = i;
      hunts.add(kept("campaign-" + i, Hunt.class, () -> hunt(campaign)));
    }
    List<Hunt> finds = hunts.stream().filter(Hunt::found).toList();
    Shrunk shrunk =
        finds.isEmpty() ? null : kept("shrunk", Shrunk.class, () -> shrink(finds.getFirst()));
    return List.of(
        Integer.toString(number),
        bug.title,
        (bug.buggy + ", " + bug.fixed).replace(".Final", ""),
        kept("script", Boolean.class, this::isScripted) ? "yes" : "MISS",
        finds.size() + " of " + CAMPAIGNS,
        median(hunts, Hunt::runs, "%,.0f"),
        median(hunts, Hunt::seconds, "%.1f s"),
        shrunk == null ? "" : Long.toString(shrunk.faults),
        shrunk == null ? "" : shrunk.replays ? "replays" : "MISS",
        passedWhenFixed());
  }

  private static String median(List<Hunt> hunts, ToDoubleFunction<Hunt> cost, String format) {
    double median =
        Hosts.median(
            hunts.stream()
                .mapToDouble(
                    hunt -> hunt.found ? cost.applyAsDouble(hunt) : Double.POSITIVE_INFINITY)
                .toArray());
    return Double.isInfinite(median) ? "MISS" : String.format(Locale.ROOT, format, median);
  }

  private boolean isScripted() {
    return bug.shows(ScenarioRun.run(bug.subject(bug.scenario, bug.buggy)))
        && ScenarioRun.run(bug.subject(bug.scenario, bug.fixed)).verdict() == Verdict.PASSED;
  }

  /**
   * A search stops at any failure, so after one that is not this bug it goes on from another seed.
   */
  private Hunt hunt(int campaign) {
    double start = Hosts.cpuSeconds();
    BooleanSupplier isLate = () -> Hosts.cpuSeconds() - start > LIMIT.toSeconds();
    long runs = 0;
    for (long seed = campaign; !isLate.getAsBoolean(); seed += CAMPAIGNS) {
      Result result =
          search(bug.buggy, seed).runs(Integer.MAX_VALUE).stopWhen(isLate).withoutShrinking().run();
      runs += result.figure("runs");
      double seconds = Hosts.cpuSeconds() - start;
      if (bug.shows(result)
          && !bug.shows(
              Replay.plan(bug.subject(bug.system, bug.fixed), requireNonNull(result.trace())))) {
        return new Hunt(true, seed, runs, seconds);
      }
    }
    return new Hunt(false, 0, runs, LIMIT.toSeconds());
  }

  private Shrunk shrink(Hunt find) throws IOException, InterruptedException {
    Result result = search(bug.buggy, find.seed).runs(find.runs).run();
    Path file = KEPT.resolve(number + "-trace.jsonl");
    TraceFile.write(requireNonNull(result.trace()), file);
    return new Shrunk(
        result.figure("shrunkFaults"),
        Hosts.runInNewJvm(Scoreboard.class, REPLAY, file.toString()) == 0);
  }

  private static boolean replays(Trace trace) {
    String system = trace.header().system();
    return Replay.strict(Subject.of(system, Catalog.find(system)), trace)
        .hash()
        .equals(trace.outcome().hash());
  }

  private String passedWhenFixed() throws Exception {
    for (int lot = 0; lot < bug.fixedRuns / LOT; lot++) {
      long seed = 0x100L + lot;
      String failure = kept("fixed-" + lot, String.class, () -> failureWhenFixed(seed));
      if (!failure.isEmpty()) {
        return "MISS: " + failure;
      }
    }
    return String.format(Locale.ROOT, "%,d", bug.fixedRuns);
  }

  private String failureWhenFixed(long seed) {
    Result result = search(bug.fixed, seed).runs(LOT).withoutShrinking().run();
    return result.verdict() == Verdict.PASSED
        ? ""
        : "seed "
            + Seeds.format(seed)
            + ", "
            + Objects.requireNonNullElse(result.property(), result.verdict().name());
  }

  private Simulation search(String version, long seed) {
    return Simulation.of(bug.subject(bug.system, version)).seed(seed).workers(1);
  }

  private <T> T kept(String name, Class<T> type, Callable<T> work) throws Exception {
    Path file = KEPT.resolve(number + "-" + name + ".json");
    if (!Files.exists(file)) {
      byte[] json = Jackson.MAPPER.writeValueAsBytes(work.call());
      OutputFiles.write(file, out -> out.write(json));
    }
    return Jackson.MAPPER.readValue(file.toFile(), type);
  }
}
