package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.ThisHost;
import dev.orrery.internal.spi.DecisionStream;
import dev.orrery.junit.InHostJvm;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.SchedulingPolicy;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** A new thread policy, which the scheduler follows without knowing it. */
@InHostJvm
public class PolicyRecipeTest {
  /** Always runs the thread that became runnable last. */
  public record NewestFirst(DecisionStream random) implements SchedulingPolicy {
    @Override
    public int pick(List<HostThread> runnable) {
      return runnable.size() - 1;
    }
  }

  private static void race() throws InterruptedException {
    Queue<String> order = new ConcurrentLinkedQueue<>();
    CountDownLatch done = new CountDownLatch(4);
    for (String name : List.of("a", "b", "c", "d")) {
      new Thread(
              () -> {
                order.add(name);
                done.countDown();
              })
          .start();
    }
    done.await();
    ThisHost.get().sometimes("the last thread runs first", String.join("", order).equals("dcba"));
  }

  private static long runsInWhichTheLastRunsFirst(Program program) {
    Result result = Runs.of(world -> world.host("a", program), 40).run();
    return result.figures().path("reached").path("the last thread runs first").asLong();
  }

  @Test
  void itDecidesWhichThreadRuns() {
    Program program = Program.of(PolicyRecipeTest::race);
    Program newestFirst = program.property(SchedulingPolicy.PROPERTY, NewestFirst.class.getName());
    assertThat(runsInWhichTheLastRunsFirst(newestFirst)).isGreaterThan(30);
    assertThat(runsInWhichTheLastRunsFirst(program)).isLessThan(10);
  }
}
