package dev.orrery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.run.Simulation;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RealCallsTest {
  interface Ticker {
    long read();
  }

  static class Clocks {
    static long real() {
      return System.currentTimeMillis();
    }

    static long fixed() {
      return 7;
    }

    @Untracked
    static long forStatistics() {
      LongSupplier clock = () -> System.nanoTime() / 1000;
      return clock.getAsLong();
    }
  }

  static class RealTicker implements Ticker {
    @Override
    public long read() {
      return Clocks.real();
    }
  }

  static class Inheritor extends RealTicker {}

  abstract static class Quiet implements Node<String> {
    long seen;

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {}
  }

  static class ThroughAHelper extends Quiet {
    @Override
    public void onTimer(Context<String> context, String timer) {
      seen = Clocks.real();
    }
  }

  static class ThroughAnInterface extends Quiet {
    final Ticker ticker = new Inheritor();

    @Override
    public void onTimer(Context<String> context, String timer) {
      seen = ticker.read();
    }
  }

  static class ThroughAReference extends Quiet {
    final LongSupplier clock = Clocks::real;
  }

  static class Harmless extends Quiet {
    final Ticker neverRead = new RealTicker();

    @Override
    public void onStart(Context<String> context) {
      seen = Clocks.fixed() + Math.min(0, Clocks.forStatistics() & 1);
      context.send(context.self(), "hello");
    }

    static void main() {
      System.out.println(Clocks.real());
    }
  }

  private static Result run(Supplier<Quiet> node) {
    return Simulation.of(
            Subject.of(
                "clocks",
                world -> {
                  NodeRef<Quiet> only = world.node("a", node);
                  world.always("sane", () -> only.state().seen >= 0);
                }))
        .seed(1)
        .runs(2)
        .run();
  }

  @Test
  void aRealClockThatANodeCanReachIsAnError() {
    for (Supplier<Quiet> node :
        List.<Supplier<Quiet>>of(
            ThroughAHelper::new, ThroughAnInterface::new, ThroughAReference::new)) {
      Result result = run(node);
      assertThat(result.verdict()).isEqualTo(Verdict.ERROR);
      assertThat(result.reason())
          .contains(
              "Clocks.real, which",
              node.get().getClass().getName(),
              "calls java.lang.System.currentTimeMillis()");
    }
  }

  @Test
  void oneThatItCannotReachOrThatIsMarkedIsNone() {
    Result result = run(Harmless::new);
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }
}
