package dev.orrery.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.fault.FaultInjector;
import dev.orrery.internal.fault.FaultKind;
import dev.orrery.internal.fault.FaultTraits;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.run.Exploration;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Step;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** A new kind of fault, which both searches inject without knowing it. */
class FaultRecipeTest {
  /** The wall clock repeats one second. */
  record LeapSecond() implements FaultKind {
    private static final long SECOND = 1_000_000_000;

    @Override
    public String label() {
      return "leap-second";
    }

    @Override
    public boolean inject(FaultInjector.Injection injection) {
      return injection.once(step(injection.node()));
    }

    @Override
    public boolean beginsWith(Step step) {
      return step instanceof Step.StepClock jump && jump.nanos() == -SECOND;
    }

    @Override
    public List<Step.OnNode> moves(FaultRule rule, NodeState node, long tick) {
      return tick == 0 ? List.of() : List.of(step(node));
    }

    private static Step.OnNode step(NodeState node) {
      return new Step.StepClock(node.name(), -SECOND, Step.StepClock.NOW);
    }

    @Override
    public FaultTraits traits() {
      return FaultTraits.OCCASIONAL;
    }

    @Override
    public long drawAmount(FaultRule rule, PlannedFault.Trigger trigger, Rng random) {
      return 0;
    }

    @Override
    public List<PlannedFault> simpler(PlannedFault planned) {
      return List.of();
    }

    @Override
    public BooleanSupplier whileOn(Step begin, NodeState node, Simulator simulator) {
      return null;
    }

    @Override
    public String obstacle(Simulator simulator, List<NodeState> targets) {
      return null;
    }

    @Override
    public boolean wasSearched(SearchRecord search) {
      return search.hadMove();
    }

    @Override
    public String needs() {
      return "a search with a clock";
    }
  }

  /** Stamps an event twice a second, by the wall clock or by the monotonic one. */
  static final class Stamper implements Node<String> {
    private final boolean monotonic;
    private long last = Long.MIN_VALUE;

    Stamper(boolean monotonic) {
      this.monotonic = monotonic;
    }

    @Override
    public void onStart(Context<String> context) {
      context.setTimer("stamp", Duration.ofMillis(500));
    }

    @Override
    public void onTimer(Context<String> context, String timer) {
      long stamp = monotonic ? context.nanoTime() : context.wallClock().toEpochMilli();
      context.always("stamps rise", stamp > last);
      last = stamp;
      onStart(context);
    }

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {}
  }

  private static Subject stamping(boolean monotonic) {
    return Subject.of(
        "stamps",
        world -> {
          world.node("a", () -> new Stamper(monotonic));
          world.bounds().time(Duration.ofMillis(500), Duration.ofSeconds(2));
          ((Declarations) world).allow(FaultRule.of(new LeapSecond()));
        });
  }

  @Test
  void aRandomSearchInjectsAndShrinksIt() {
    Result found = Simulation.of(stamping(false)).seed(1).runs(50).run();
    assertThat(found.property()).as(found.text()).isEqualTo("stamps rise");
    assertThat(found.text()).containsOnlyOnce("wall clock steps -1");
    Result right = Simulation.of(stamping(true)).seed(1).runs(50).run();
    assertThat(right.verdict()).as(right.text()).isEqualTo(Verdict.PASSED);
    assertThat(right.text()).contains("leap-second");
  }

  @Test
  void anExhaustiveSearchMakesItsMoves() {
    Result found = Exploration.of(stamping(false)).run();
    assertThat(found.property()).as(found.text()).isEqualTo("stamps rise");
    Result right = Exploration.of(stamping(true)).run();
    assertThat(right.verdict()).as(right.text()).isEqualTo(Verdict.PASSED);
  }
}
