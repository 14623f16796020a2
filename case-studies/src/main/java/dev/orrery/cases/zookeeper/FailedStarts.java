package dev.orrery.cases.zookeeper;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Script;
import dev.orrery.World;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** Leaves one server of three with files on which it does not start. */
public final class FailedStarts {
  private static final Duration WHILE = ofSeconds(3);
  private static final Duration WRITE_BACK = ofSeconds(40);
  private static final int SECTOR = 512;

  /** The draw of a power loss after which one more draw says of each sector whether it is saved. */
  private static final int ANY_SECTORS = 3;

  private static final String DATA = "data/version-2";

  private final NodeGroup<Host> servers;
  private final Script script;
  private final NodeRef<Host> leader;
  private final NodeRef<Host> follower;

  private FailedStarts(World world, String repair) {
    world.preset("repair", repair);
    servers = Ensemble.declare(world, 3, 100_000, 200);
    script = world.script();
    script.startAll();
    script.runUntil("a leader is elected", () -> servers.any(LostWrites::leads), ofSeconds(20));
    leader = first(true);
    follower = first(false);
  }

  /** The first snapshot is never synced, and takes half a minute to be written back. */
  public static void firstSnapshot(World world) {
    int seconds = world.parameter("after", 5, 0, 600, "seconds until the power fails");
    boolean leads = world.option("victim", "who loses it", "follower", "leader").equals("leader");
    FailedStarts ensemble = new FailedStarts(world, "no");
    ensemble.script.runFor(ofSeconds(seconds));
    // A follower that joins late is sent a second snapshot, which it does sync.
    NodeRef<Host> victim =
        leads
            ? ensemble.leader
            : ensemble.servers.members().stream()
                .filter(server -> !LostWrites.leads(server.state()))
                .min(Comparator.comparingInt(server -> server.disk().list(DATA).size()))
                .orElseThrow();
    ensemble.script.powerLoss(victim);
    ensemble.script.settle();
  }

  /** The disk saves the second sector of a record, and not the first, which has its checksum. */
  public static void tornRecord(World world) {
    new FailedStarts(world, "no").tornRecord();
  }

  private void tornRecord() {
    script.runFor(WRITE_BACK);
    script.slowSyncs(follower, ofMillis(10));
    // A record starts with eight bytes of checksum, and then four of length that begin with zeros.
    script.runUntil(
        "a record will straddle two sectors",
        () -> (logEnd() + 11) % SECTOR < 4,
        Duration.ofMinutes(5));
    int start = logEnd();
    script.runUntil("it is being synced", () -> logEnd() > start, WHILE);
    script.drawing(ANY_SECTORS, 0, 1).powerLoss(follower);
    script.settle();
  }

  /** Where the records of the follower's log end, and the zeros that pad it begin. */
  private int logEnd() {
    byte[] log = follower.disk().read(DATA + "/" + logsOf(follower).getLast());
    int end = log.length;
    while (end > 0 && log[end - 1] == 0) {
      end--;
    }
    return end;
  }

  /** A follower logs the transactions of a new epoch before it saves that epoch. */
  public static void missingEpoch(World world) {
    new FailedStarts(world, "torn-only").missingEpoch();
  }

  private void missingEpoch() {
    script.runFor(WHILE);
    script.crash(follower);
    int leaderLogs = logsOf(leader).size();
    script.restart(leader);
    script.runUntil(
        "a new epoch has writes", () -> logsOf(leader).size() > leaderLogs, ofSeconds(30));
    script.runFor(WHILE);
    int logs = logsOf(follower).size();
    script.slowSyncs(follower, ofMillis(100));
    script.start(follower);
    script.runUntil(
        "it syncs a new log",
        () -> logsOf(follower).size() > logs && logEnd() > SECTOR,
        ofSeconds(20));
    script.crash(follower);
    script.settle();
  }

  private NodeRef<Host> first(boolean leads) {
    return servers.members().stream()
        .filter(server -> LostWrites.leads(server.state()) == leads)
        .findFirst()
        .orElseThrow();
  }

  private static List<String> logsOf(NodeRef<Host> server) {
    return server.disk().list(DATA).stream().filter(name -> name.startsWith("log.")).toList();
  }
}
