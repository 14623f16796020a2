package dev.orrery.cases.jgroupsraft;

import static java.time.Duration.ofSeconds;

import dev.orrery.Addresses;
import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Script;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.cases.support.Logging;
import java.util.List;
import java.util.function.LongSupplier;

/** Five jgroups-raft members with logs on disk, under general faults. */
public final class JGroupsRaft implements SystemDefinition {
  @Override
  public void define(World world) {
    declare(world, world.vary("pace", 400, 1500, "mean milliseconds between writes"));
    world.allow(Fault.stop(), Fault.restart(), Fault.partition());
  }

  /**
   * In 1.0.12 the member that counts the votes compares each log with its own, and not with the
   * best so far. If its own is the shortest it picks the last to beat it, which need not be the
   * longest.
   */
  public static void staleLeader(World world) {
    NodeGroup<Host> members = declare(world, 300);
    NodeRef<Host> stalest = members.get(2);
    NodeRef<Host> fresh = members.get(3);
    NodeRef<Host> stale = members.get(4);
    Script script = world.script();
    startInTurn(script, members.members());
    for (NodeRef<Host> leaving : List.of(stalest, stale)) {
      awaitWrites(script, fresh);
      script.stop(leaving);
    }
    awaitWrites(script, fresh);
    script.crash(Addresses.of(members.get(0), members.get(1), fresh));
    startInTurn(script, List.of(stalest, fresh, stale));
    script.runUntil(
        "a leader is elected",
        () -> members.any(member -> member.has("leads", true)),
        ofSeconds(20));
  }

  private static NodeGroup<Host> declare(World world, int pace) {
    String version = world.parameter("version", "1.1.4.Final", "the jgroups-raft release");
    String jgroups = version.startsWith("1.0.") ? "5.3.4.Final" : "5.4.11.Final";
    String term = world.option("term", "whether a stored term can fall", "kept", "stock");
    Program member =
        Logging.of(
                world,
                Program.of("dev.orrery.cases.jgroupsraft.RaftMember", Integer.toString(pace), term))
            .dependencies("org.jgroups:jgroups:" + jgroups, "org.jgroups:jgroups-raft:" + version)
            .with(Program.Option.NO_ASSERTIONS);
    NodeGroup<Host> members = world.hosts("member", 5, member);
    world.phases(ofSeconds(30), ofSeconds(20));
    world.check("a leader holds every committed entry", new Completeness());
    return members;
  }

  private static void startInTurn(Script script, List<NodeRef<Host>> members) {
    for (NodeRef<Host> member : members) {
      script.start(member);
      script.runFor(ofSeconds(2));
    }
  }

  private static void awaitWrites(Script script, NodeRef<Host> witness) {
    LongSupplier applied = () -> witness.state().value("applied", long.class).orElse(0L);
    long before = applied.getAsLong();
    script.runUntil(
        "more writes are applied", () -> applied.getAsLong() >= before + 5, ofSeconds(20));
  }
}
