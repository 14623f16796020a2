package dev.orrery;

import static dev.orrery.Systems.assertBreaks;
import static dev.orrery.Systems.assertPasses;
import static dev.orrery.Systems.simulate;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Systems.Probe;
import dev.orrery.run.ClockSweep;
import dev.orrery.run.CrashSweep;
import dev.orrery.run.Exploration;
import dev.orrery.run.Simulation;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each way in which a search of nodes could pass having tested nothing, beside its correct twin.
 */
class FalsePassTest {
  private static void assertInconclusive(Result result, String advice) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.reason()).contains(advice);
  }

  private static void assertError(Result result, String... words) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.ERROR);
    assertThat(result.reason()).contains(words);
  }

  /** One node sends another a message now and then. */
  private static NodeGroup<Probe> talking(World world) {
    NodeGroup<Probe> nodes = world.nodes("n", 2, Probe::new);
    world.action("talk", nodes, (node, context) -> context.broadcast("hello"));
    return nodes;
  }

  private static Result allowing(Fault fault, long runs) {
    return simulate(
        world -> {
          talking(world);
          world.allow(fault);
        },
        runs);
  }

  @Test
  void aFaultThatCanNeverStrikeIsInconclusiveHoweverShortTheSearch() {
    assertInconclusive(
        allowing(Fault.restart().after(Integer.class), 1), "no Integer is delivered");
    assertInconclusive(allowing(Fault.pause().when(node -> false), 1), "its condition never holds");
    assertInconclusive(allowing(Fault.disconnect(), 1), "Link.fifo()");
    assertInconclusive(allowing(Fault.buggify(), 1), "no code calls buggify");
    assertInconclusive(allowing(Fault.bitFlip(), 1), "no file is written");
    assertInconclusive(allowing(Fault.lostForGood(), 1), "no healed phase");
    assertPasses(allowing(Fault.restart().after(String.class), 1));
    assertPasses(allowing(Fault.pause().when(node -> true), 300));
    assertPasses(allowing(Fault.disconnect().atMost(0), 300));
  }

  @Test
  void aFaultThatAShortSearchDidNotDrawIsOnlyNoticed() {
    SystemDefinition many =
        world -> {
          talking(world);
          world.allow(
              Fault.restart(),
              Fault.pause(),
              Fault.clog(),
              Fault.partition(),
              Fault.powerLoss(),
              Fault.lateTimers());
        };
    assertPasses(simulate(many, 1));
    assertThat(simulate(many, 1).text()).containsPattern("noticed   the \\S+ fault never struck");
    assertThat(simulate(many, 300).text()).doesNotContain("never struck");
  }

  @Test
  void aTermThatAFaultWouldIgnoreIsRefused() {
    assertThatThrownBy(() -> Fault.bitFlip().lasting(ofSeconds(1), ofSeconds(2)))
        .hasMessageContaining("would do nothing");
    assertThatThrownBy(() -> Fault.buggify().after(String.class))
        .hasMessageContaining("would do nothing");
  }

  @Test
  void aTermThatWouldUndoAnEarlierOneIsRefused() {
    NodeId a = new NodeId("a");
    NodeId b = new NodeId("b");
    assertThatThrownBy(() -> Fault.restart().on(a).on(b)).hasMessageContaining("on(a, b)");
    assertThatThrownBy(() -> Fault.restart().after(String.class).after(Long.class))
        .hasMessageContaining("would undo the first");
    assertThatThrownBy(() -> Fault.restart().when(a::equals).when(b::equals))
        .hasMessageContaining("would undo the first");
  }

  record Announcer(NodeId to) implements Node<String> {
    @Override
    public void onStart(Context<String> context) {
      context.setTimer("announce", ofMillis(5));
    }

    @Override
    public void onTimer(Context<String> context, String timer) {
      context.send(to, "news");
    }

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {}
  }

  @Test
  void faultsStrikeWhileASystemThatSoonFallsIdleIsAtWork() {
    SystemDefinition once =
        world -> {
          NodeRef<Probe> listener = world.node("listener", Probe::new);
          world.node("announcer", () -> new Announcer(listener.id()));
          world.allow(Fault.partition());
          world.eventually("it hears", () -> !listener.state().seen.isEmpty());
        };
    assertBreaks(simulate(once, 20), "it hears");
  }

  @Test
  void aLeadsToNeedsItsCauseInSomeRun() {
    for (boolean caused : List.of(false, true)) {
      SystemDefinition system =
          world -> {
            talking(world);
            world.leadsTo("it is answered", () -> caused, () -> true);
          };
      for (Result result :
          List.of(
              simulate(system, 5),
              CrashSweep.of(Subject.of("s", system)).seed(1).withoutSecondCrash().run())) {
        assertThat(result.verdict()).isEqualTo(caused ? Verdict.PASSED : Verdict.INCONCLUSIVE);
      }
    }
  }

  @Test
  void aSometimesMustBeReachedUnlessItIsGivenMoreRuns() {
    SystemDefinition rare =
        world -> {
          talking(world);
          world.sometimes("it happens", () -> false);
        };
    assertInconclusive(simulate(rare, 3), "never reached in 3 runs: it happens");
    assertInconclusive(ClockSweep.of(Subject.of("s", rare)).seed(1).run(), "it happens");
    assertPasses(
        simulate(
            world -> {
              rare.define(world);
              world.reachWithin(4);
            },
            3));
  }

  @Test
  void aPropertyOfAllTheMembersNeedsOneThatHasNotExited() {
    for (boolean exits : List.of(false, true)) {
      Result result =
          simulate(
              world -> {
                NodeRef<Probe> other = world.node("other", Probe::new);
                NodeGroup<Probe> nodes = world.nodes("n", 1, Probe::new);
                world.eventually("all are calm", () -> nodes.all(node -> node.seen.isEmpty()));
                world.script().startAll();
                world
                    .script()
                    .call(exits ? nodes.get(0) : other, "quit", (node, context) -> context.exit(0));
                world
                    .script()
                    .call(
                        exits ? other : nodes.get(0),
                        "save",
                        (node, context) -> context.disk().write("f", new byte[1]));
              },
              2);
      assertThat(result.verdict())
          .as(result.text())
          .isEqualTo(exits ? Verdict.INCONCLUSIVE : Verdict.PASSED);
    }
  }

  /** Saves its result as it starts, and exits. */
  static final class OneShot extends Probe {
    final boolean syncs;

    OneShot(boolean syncs) {
      this.syncs = syncs;
    }

    @Override
    public void onStart(Context<String> context) {
      if (context.disk().exists("done")) {
        context.always(
            "the result is whole",
            context.disk().exists("result") && context.disk().read("result").length == 1);
      } else {
        context.disk().write("result", new byte[1]);
        if (syncs) {
          context.disk().sync("result");
          context.disk().syncDirectory("");
        }
        context.disk().write("done", new byte[0]);
        context.disk().syncDirectory("");
      }
      context.exit(0);
    }
  }

  @Test
  void anExhaustiveSearchCutsThePowerOfANodeThatHasExited() {
    for (boolean syncs : List.of(false, true)) {
      Result result =
          Exploration.of(
                  Subject.of(
                      "job",
                      world -> {
                        world.node("job", () -> new OneShot(syncs));
                        world.allow(Fault.powerLoss());
                        world.script().startAll();
                      }))
              .run();
      assertThat(result.verdict())
          .as(result.text())
          .isEqualTo(syncs ? Verdict.PASSED : Verdict.VIOLATED);
    }
  }

  static final class Timed extends Probe {
    final LongSupplier clock;
    long started;

    Timed(LongSupplier clock) {
      this.clock = clock;
    }

    @Override
    public void onStart(Context<String> context) {
      started = clock.getAsLong();
      context.setTimer("t", ofSeconds(1));
    }
  }

  static final class Clocked extends Probe {
    final Clock clock;

    Clocked(Clock clock) {
      this.clock = clock;
    }
  }

  static final class Zoned extends Probe {
    @Override
    public void onStart(Context<String> context) {
      seen.add(LocalDateTime.now(ZoneOffset.UTC).getMonth().name());
    }
  }

  private static SystemDefinition of(Supplier<Probe> node) {
    return world -> world.action("work", world.node("n", node), (probe, context) -> {}).atMost(1);
  }

  private static Result explore(SystemDefinition system) {
    return Exploration.of(Subject.of("s", system)).run();
  }

  @Test
  void theRealClockIsAnErrorByAnyRouteAndInAnyDriver() {
    Subject handedIn = Subject.of("s", of(() -> new Timed(System::nanoTime)));
    assertError(Simulation.of(handedIn).runs(1).run(), "Timed.started");
    assertError(ClockSweep.of(handedIn).run(), "Timed.started");
    assertError(CrashSweep.of(handedIn).run(), "Timed.started");
    assertError(explore(of(() -> new Timed(System::currentTimeMillis))), "");
    // Read once, it is the same in every step and every run, so only an audit can tell.
    long now = System.currentTimeMillis() | 1;
    assertError(explore(of(() -> new Timed(() -> now))), "holds the real time");
    assertPasses(explore(of(() -> new Timed(() -> 7))));
    assertError(
        simulate(of(() -> new Clocked(Clock.systemUTC())), 1),
        "Clocked.clock holds the real clock");
    assertError(simulate(of(Zoned::new), 1), "LocalDateTime.now(...)");
    assertError(
        Systems.play(
            world -> {
              world.node("n", () -> new Timed(() -> System.currentTimeMillis() | 1));
              world.script().startAll();
            }),
        "holds the real time");
    assertPasses(simulate(of(() -> new Timed(() -> 7)), 5));
    assertPasses(simulate(of(() -> new Clocked(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC))), 5));
  }

  private final Set<String> heard = ConcurrentHashMap.newKeySet();
  private final AtomicInteger definitions = new AtomicInteger();

  private void keepsWhatItHeard(World world) {
    NodeGroup<Probe> nodes = talking(world);
    world.always(
        "notes it",
        () -> !nodes.any(node -> !node.seen.isEmpty()) || heard.add("hello") || !heard.isEmpty());
  }

  private void onlyCountsItsRuns(World world) {
    definitions.incrementAndGet();
    Set<String> own = new HashSet<>();
    NodeGroup<Probe> nodes = talking(world);
    world.always(
        "notes it",
        () -> !nodes.any(node -> !node.seen.isEmpty()) || own.add("hello") || !own.isEmpty());
  }

  @Test
  void aFieldOfTheTestThatAPropertyReadsIsNotKeptBetweenRuns() {
    assertError(
        simulate(this::keepsWhatItHeard, 10),
        "FalsePassTest.heard is kept from one run to the next");
    assertPasses(simulate(this::onlyCountsItsRuns, 10));
  }

  @Test
  void aNodeDoesNotStartFromWhatAnEarlierRunLeft() {
    AtomicLong next = new AtomicLong();
    assertError(simulate(of(() -> new Timed(next::incrementAndGet)), 3), "different values in");
  }

  @Test
  void runningOutOfMemoryIsAnErrorThatSaysSo() {
    SystemDefinition greedy =
        world -> {
          NodeRef<Probe> node = world.node("n", Probe::new);
          world.script().startAll();
          world
              .script()
              .call(
                  node,
                  "grow",
                  (probe, context) -> {
                    throw new OutOfMemoryError("Java heap space");
                  });
        };
    assertError(simulate(greedy, 3), "ran out of memory");
    assertError(Systems.play(greedy), "ran out of memory");
  }

  /**
   * No other test uses it, so it is initialised only after its assertions have been switched off.
   */
  static final class Unchecked extends Probe {
    @Override
    public void onStart(Context<String> context) {
      assert seen.isEmpty();
    }
  }

  @Test
  void anAssertThatCannotBeSwitchedOnIsRefused() {
    ClassLoader loader = getClass().getClassLoader();
    loader.setClassAssertionStatus(FalsePassTest.class.getName(), false);
    try {
      assertError(simulate(of(Unchecked::new), 1), "Unchecked.onStart has an assert", "-ea");
    } finally {
      loader.setClassAssertionStatus(FalsePassTest.class.getName(), true);
    }
  }

  @Test
  void regressionsOfWhichNoneWasReplayedAreNoPass(@TempDir Path folder) throws IOException {
    Subject fixed = Subject.of("lease", Systems::lease).with("clock", "monotonic");
    Simulation search = Simulation.of(fixed).seed(1).runs(50).regressions(List.of(folder));
    assertInconclusive(search.run(), "no regression was replayed");
    TraceFile.write(
        Simulation.of(Subject.of("lease", Systems::lease)).seed(1).run().trace(),
        folder.resolve("a.jsonl"));
    assertPasses(search.run());
  }
}
