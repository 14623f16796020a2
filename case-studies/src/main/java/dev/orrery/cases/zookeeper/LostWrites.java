package dev.orrery.cases.zookeeper;

import static java.time.Duration.ofSeconds;

import dev.orrery.Addresses;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Script;
import dev.orrery.World;
import java.time.Duration;
import java.util.List;

/** Leads an ensemble into bugs that lose writes. Its ordinary properties judge the outcome. */
public final class LostWrites {
  private static final Duration WHILE = ofSeconds(5);

  private final NodeGroup<Host> servers;
  private final Script script;
  private final NodeRef<Host> leader;

  /** In order of their ids. Of servers that are equally up to date, the last is elected. */
  private final List<NodeRef<Host>> followers;

  private LostWrites(World world) {
    servers = Ensemble.declare(world, 5, 1000, 200);
    script = world.script();
    script.startAll();
    script.runUntil("a leader is elected", () -> servers.any(LostWrites::leads), ofSeconds(20));
    leader =
        servers.members().stream().filter(server -> leads(server.state())).findAny().orElseThrow();
    followers = servers.members().stream().filter(server -> !leads(server.state())).toList();
    script.runFor(WHILE);
  }

  /** ZOOKEEPER-4925: catching up leaves a gap in the log that a server keeps in memory. */
  public static void staleFollower(World world) {
    new LostWrites(world).staleFollower();
  }

  private void staleFollower() {
    NodeRef<Host> stale = followers.getFirst();
    NodeRef<Host> fresher = followers.getLast();
    script.crash(stale);
    script.runFor(WHILE);
    script.crash(fresher);
    script.runFor(WHILE);
    script.start(fresher);
    script.runFor(WHILE);
    script.crash(leader);
    awaitLead(fresher);
    script.start(stale);
    script.runFor(WHILE);
    script.settle();
  }

  /** Catching up by a snapshot leaves a gap in the log that a server keeps on disk. */
  public static void logGap(World world) {
    world.preset("syncFromLog", "yes");
    new LostWrites(world).logGap();
  }

  private void logGap() {
    NodeRef<Host> stale = followers.getFirst();
    NodeRef<Host> successor = followers.getLast();
    script.isolate(stale);
    script.runFor(WHILE);
    // The leader logs what its clients ask and cannot commit it, so it will be sent a snapshot.
    Addresses others = Addresses.of(followers);
    script.cut(leader, others);
    awaitLead(successor);
    script.runFor(WHILE.multipliedBy(2));
    script.heal(leader, Addresses.of(followers.subList(1, followers.size())));
    script.runFor(WHILE);
    script.crash(successor);
    awaitLead(leader);
    script.settle();
  }

  private void awaitLead(NodeRef<Host> server) {
    script.runUntil(server.id() + " leads", () -> leads(server.state()), ofSeconds(20));
  }

  static boolean leads(Host server) {
    return server.has("role", "leading");
  }
}
