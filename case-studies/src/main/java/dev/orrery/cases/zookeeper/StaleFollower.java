package dev.orrery.cases.zookeeper;

import static java.time.Duration.ofSeconds;

import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Script;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import java.time.Duration;
import java.util.List;

/** Leads an ensemble into ZOOKEEPER-4925. The ensemble's ordinary properties judge the outcome. */
public final class StaleFollower implements SystemDefinition {
  private static final Duration WHILE = ofSeconds(5);

  @Override
  public void define(World world) {
    NodeGroup<Host> servers = Ensemble.declare(world, 5, 1000, 200);
    Script script = world.script();
    script.startAll();
    script.runUntil("a leader is elected", () -> servers.any(StaleFollower::leads), ofSeconds(20));
    List<NodeRef<Host>> followers =
        servers.members().stream().filter(server -> !leads(server.state())).toList();
    NodeRef<Host> leader =
        servers.members().stream().filter(server -> leads(server.state())).findAny().orElseThrow();
    NodeRef<Host> stale = followers.getFirst();
    // Among servers that are equally up to date, the one with the highest id is elected.
    NodeRef<Host> fresher = followers.getLast();

    script.runFor(WHILE);
    script.crash(stale);
    script.runFor(WHILE);
    script.crash(fresher);
    script.runFor(WHILE);
    script.note("what it is sent to catch up leaves a gap in the log that it keeps in memory");
    script.start(fresher);
    script.runFor(WHILE);

    script.crash(leader);
    script.runUntil("the fresher follower leads", () -> leads(fresher.state()), ofSeconds(20));
    script.start(stale);
    script.runFor(WHILE);
    script.settle();
  }

  private static boolean leads(Host server) {
    return server.has("role", "leading");
  }
}
