package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.ThisHost;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.Replay;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

/** Each planted bug is found within 1,000 runs, and the same code passes once it is mended. */
@InHostJvm
@SuppressWarnings({
  "NonAtomicVolatileUpdate",
  "WaitNotInLoop",
  "StaticGuardedByInstance",
  "NonFinalStaticField"
})
class ConcurrencyBugsTest {
  private static final Object LEFT = new Object();
  private static final Object RIGHT = new Object();

  private static int plain;
  private static volatile int shared;

  private static void together(Runnable first, Runnable second) throws InterruptedException {
    Thread one = Thread.ofPlatform().name("one").start(first);
    Thread two = Thread.ofPlatform().name("two").start(second);
    one.join();
    two.join();
  }

  private static SystemDefinition adding(String how) {
    return world ->
        world.host(
            "a",
            () -> {
              AtomicInteger atomic = new AtomicInteger();
              Map<String, Integer> map = new ConcurrentHashMap<>(Map.of("n", 0));
              Runnable add =
                  switch (how) {
                    case "plain" -> () -> plain++;
                    case "volatile" -> () -> shared++;
                    case "atomic" -> () -> atomic.set(atomic.get() + 1);
                    case "map" -> () -> map.put("n", map.get("n") + 1);
                    default -> atomic::incrementAndGet;
                  };
              together(add, add);
              ThisHost.get()
                  .always("both count", plain + shared + atomic.get() + map.get("n") == 2);
            });
  }

  @Test
  void findsLostUpdates() {
    for (String how : List.of("plain", "volatile", "atomic", "map")) {
      assertThat(Runs.breaks(adding(how), 1000).property()).isEqualTo("both count");
    }
    Runs.passes(adding("rightly"), 1000);
  }

  private static void lockBoth(Object first, Object second) {
    synchronized (first) {
      synchronized (second) {
        plain++;
      }
    }
  }

  @Test
  void showsTheCycleOfALockOrderDeadlock() {
    SystemDefinition crossed =
        world ->
            world.host(
                "a", () -> together(() -> lockBoth(LEFT, RIGHT), () -> lockBoth(RIGHT, LEFT)));
    Result result = Runs.breaks(crossed, 1000);
    assertThat(result.property()).isEqualTo("no deadlock");
    assertThat(result.reason())
        .contains("\"one\" waits to lock a java.lang.Object, held by \"two\"", "held by \"one\"")
        .contains("ConcurrencyBugsTest.lockBoth(ConcurrencyBugsTest.java:");
    assertThat(Replay.strict(Subject.of("test", crossed), result.trace()).hash())
        .isEqualTo(result.hash());
    Runs.passes(
        world ->
            world.host(
                "a", () -> together(() -> lockBoth(LEFT, RIGHT), () -> lockBoth(LEFT, RIGHT))),
        1000);
  }

  @Test
  void findsADeadlockOfALockAndAMonitorWhileOtherThreadsRunOn() {
    Program.Main main =
        () -> {
          ReentrantLock lock = new ReentrantLock();
          Runnable pass =
              () -> {
                lock.lock();
                try {
                  lockBoth(LEFT, LEFT);
                } finally {
                  lock.unlock();
                }
              };
          new Thread(pass).start();
          new Thread(
                  () -> {
                    synchronized (LEFT) {
                      pass.run();
                    }
                  })
              .start();
          Runs.idle();
        };
    assertThat(Runs.breaks(world -> world.host("a", main), 1000).reason())
        .contains("is parked on a java.util.concurrent.locks.ReentrantLock");
  }

  private static SystemDefinition signalling(boolean checksUnderLock) {
    return world ->
        world.host(
            "a",
            () -> {
              new Thread(
                      () -> {
                        synchronized (LEFT) {
                          shared = 1;
                          LEFT.notify();
                        }
                      })
                  .start();
              if (shared == 0) {
                synchronized (LEFT) {
                  if (!checksUnderLock || shared == 0) {
                    LEFT.wait();
                  }
                }
              }
            });
  }

  @Test
  void findsAMissedNotify() {
    assertThat(Runs.breaks(signalling(false), 1000).reason())
        .contains("\"main\" waits to be notified");
    Runs.passes(signalling(true), 1000);
  }

  @Test
  void aSpinLoopHoldsUpNeitherTimeNorOtherHosts() {
    Runs.passes(
        world -> {
          world.host(
              "spinner",
              () -> {
                Runs.start(Runs::idle);
                while (plain == 0) {
                  shared++;
                }
              });
          NodeRef<Host> sleeper = world.host("sleeper", () -> Thread.sleep(20_000));
          world.eventually("the sleeper ends", () -> sleeper.exitStatus().isPresent());
          world.phases(Duration.ofSeconds(20), Duration.ofSeconds(2));
        },
        1);
  }

  @Test
  void anUncaughtExceptionIsAViolationUnlessTolerated() {
    Program program = Program.of(() -> new Thread(() -> plain = 1 / shared).start());
    assertThat(Runs.breaks(world -> world.host("a", program), 1).reason())
        .contains("thread \"Thread-0\" of a threw java.lang.ArithmeticException");
    Runs.passes(
        world -> world.host("a", program.with(Program.Option.TOLERATE_UNCAUGHT_EXCEPTIONS)), 1);
  }

  @Test
  void findsARaceBetweenTwoReadsOfAConcurrentMap() {
    Program.Main main =
        () -> {
          Map<String, String> map = new ConcurrentHashMap<>(Map.of("k", "v"));
          together(
              () -> System.out.println(map.containsKey("k") ? map.get("k").length() : 0),
              () -> map.remove("k"));
        };
    assertThat(Runs.finds(world -> world.host("a", main), 1000).reason())
        .contains("NullPointerException");
  }
}
