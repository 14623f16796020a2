package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.check;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Script;
import dev.orrery.SystemDefinition;
import dev.orrery.junit.InHostJvm;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

@InHostJvm
class HostTimeTest {
  private static final AtomicLong ACTS = new AtomicLong();

  /** Acts on a lease that it has checked, either at once or as part of the act. */
  private static void holdLease(boolean fenced) throws InterruptedException {

    while (true) {
      long expires = System.nanoTime() + 500_000_000;
      Thread.sleep(100);
      if (System.nanoTime() < expires - 100_000_000) {
        ACTS.incrementAndGet();
        check("it acts only within its lease", fenced || System.nanoTime() < expires);
      }
    }
  }

  private static SystemDefinition leased(boolean fenced) {
    return world -> {
      world.host("a", () -> holdLease(fenced));
      world.allow(Fault.pause());
    };
  }

  @Test
  void aPauseCanBeginBetweenACheckAndItsUse() {
    assertThat(Runs.breaks(leased(false), 30).text()).contains("with 1 fault");
    Runs.passes(leased(true), 30);
  }

  private static void awaitTimeOfDay() {
    long start = System.nanoTime();
    long until = System.currentTimeMillis() + 60_000;
    while (System.currentTimeMillis() < until) {
      LockSupport.parkUntil(until);
    }
    Runs.publish("seconds", (int) Math.round((System.nanoTime() - start) / 1e9));
  }

  @Test
  void aWaitForATimeOfDayFollowsAStepOfTheClock() {
    for (int step : List.of(-20, 40)) {
      Runs.plays(
          world -> {
            NodeRef<Host> host = world.host("a", HostTimeTest::awaitTimeOfDay);
            Script script = world.script();
            script.startAll();
            script.runFor(Duration.ofSeconds(5));
            script.stepClock(host, Duration.ofSeconds(step));
            script.runUntil(
                "it wakes", () -> host.state().has("seconds", 60 - step), Duration.ofSeconds(100));
          });
    }
  }

  @Test
  void clocksMoveBetweenReadingsAndSleepsOvershoot() {
    Runs.plays(
        world -> {
          NodeRef<Host> host =
              world.host(
                  "a",
                  () -> {
                    Instant earlier = Instant.now();
                    long before = System.nanoTime();
                    check(
                        "the clocks move",
                        System.nanoTime() > before && Instant.now().isAfter(earlier));
                    Thread.sleep(5);
                    Runs.publish("late", System.nanoTime() - before > 5_010_000);
                  });
          world.script().startAll();
          world
              .script()
              .runUntil(
                  "it wakes late", () -> host.state().has("late", true), Duration.ofSeconds(1));
        });
  }
}
