package dev.orrery.internal.search.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Context;
import dev.orrery.Disk;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.fault.PointFault;
import dev.orrery.internal.search.run.PlannedRun;
import dev.orrery.internal.util.values.Rng;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** A crash at a twin must leave what a crash at the point before does, on every disk. */
class EquivalentCrashPointsTest {
  private record Note(String text) {}

  private record Busy(long seed, NodeId peer) implements Node<Note> {
    @Override
    public void onStart(Context<Note> context) {
      Disk disk = context.disk();
      List<String> found =
          disk.list("").stream().map(file -> file + Arrays.toString(disk.read(file))).toList();
      context.emit(new Note(found.toString()));
      Rng random = new Rng(seed);
      for (int i = 0; i < 8; i++) {
        String file = random.pick(List.of("a", "b"));
        switch (disk.exists(file) ? random.nextInt(7) : 0) {
          case 0 -> disk.append(file, new byte[] {(byte) (i + 1)});
          case 1, 2 -> disk.sync(file);
          case 3 -> disk.syncDirectory("");
          case 4 -> disk.rename(file, "c");
          case 5 -> context.emit(new Note("event " + i));
          default -> context.send(peer, new Note("message " + i));
        }
      }
    }

    @Override
    public void onMessage(Context<Note> context, NodeId from, Note note) {}
  }

  private static final class Silent implements Check {
    @Override
    public Set<Part> reads() {
      return Set.of(Part.EVENTS_IN_ORDER);
    }

    @Override
    public Finding check(Evidence evidence) {
      return Finding.passed();
    }
  }

  private static List<Object> outcomes(CrashCases cases, List<PointFault> earlier, long point) {
    List<Object> outcomes = new ArrayList<>();
    cases.strike(
        earlier, point, (run, disk, of) -> outcomes.add(run.simulator().evidenceLog.events()));
    return outcomes;
  }

  @Property(tries = 15, seed = "1")
  void equivalentPointsHaveTheSameOutcomes(@ForAll long seed) {
    SystemDefinition system =
        world -> {
          Node<Note> echo = (context, from, note) -> context.emit(note);
          NodeId peer = world.node("peer", () -> echo).id();
          world.node("busy", () -> new Busy(seed, peer));
          world.check("keeps the events", new Silent());
        };
    Baseline baseline = Baseline.of(Subject.of("busy", system), 1);
    CrashCases cases = new CrashCases(baseline, "busy", 1_000_000_000, 10_000);
    for (List<PointFault> earlier :
        List.of(List.<PointFault>of(), List.of(PointFault.crash("busy", 3, 1_000_000_000)))) {
      PlannedRun.Outcome run = baseline.run(earlier);
      NodeState node = run.simulator().world.node("busy");
      List<Long> equivalentPoints =
          LongStream.range(0, 10)
              .filter(point -> run.crashPoints().isEquivalent(node, point))
              .boxed()
              .toList();
      assertThat(equivalentPoints).isNotEmpty().doesNotContain(0L);
      equivalentPoints.forEach(
          point ->
              assertThat(outcomes(cases, earlier, point))
                  .isEqualTo(outcomes(cases, earlier, point - 1)));
    }
  }
}
