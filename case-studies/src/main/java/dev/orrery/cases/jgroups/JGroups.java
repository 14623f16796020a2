package dev.orrery.cases.jgroups;

import static java.time.Duration.ofSeconds;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.Program;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.cases.support.Logging;
import dev.orrery.cases.support.Progress;
import java.util.List;

/** Members of a JGroups cluster, which must find each other again after crashes and partitions. */
public final class JGroups implements SystemDefinition {
  /** A view, as properties see it. */
  record Seen(long number, List<String> members) {}

  static final String MERGES = "two views merge";
  static final String SHRINKS = "a member is excluded";

  @Override
  public void define(World world) {
    String version = world.parameter("version", "5.4.8.Final", "the JGroups release");
    int size = world.parameter("members", 3, 2, 9, "how many members");
    NodeGroup<Host> members =
        world.hosts(
            "member",
            size,
            Logging.of(world, Program.of("dev.orrery.cases.jgroups.Member"))
                .dependencies("org.jgroups:jgroups:" + version));

    world.allow(
        Fault.partition(),
        Fault.disconnect(),
        Fault.pause(),
        Fault.restart(),
        Fault.stop(),
        Fault.powerLoss());
    world.phases(ofSeconds(20), ofSeconds(40));
    world.eventually("all members install one view", () -> agree(members));
    world.eventually(
        "every member hears every other", () -> Progress.within(ofSeconds(3), members));
    world.sometimes(MERGES);
    world.sometimes(SHRINKS);
  }

  private static boolean agree(NodeGroup<Host> members) {
    Seen view = members.get(0).state().value("view", Seen.class).orElse(null);
    int size = members.ids().size();
    return view != null
        && view.members().size() == size
        && members.count(member -> member.has("view", view)) == size;
  }
}
