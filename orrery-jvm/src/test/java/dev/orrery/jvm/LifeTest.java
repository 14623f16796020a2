package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.publish;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Script;
import dev.orrery.ThisHost;
import dev.orrery.World;
import dev.orrery.junit.Scenario;
import dev.orrery.junit.Simulate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** How hosts start, stop and die. These are plain tests, which find their own way to the worker. */
@SuppressWarnings("NonFinalStaticField")
class LifeTest {
  @Scenario
  void aThreadThatFailsDuringShutdownIsNoViolation(World world) {
    NodeRef<Host> host =
        world.host(
            "a",
            () -> {
              Thread main = Thread.currentThread();
              Runtime.getRuntime()
                  .addShutdownHook(
                      new Thread(
                          () -> {
                            main.interrupt();
                            LockSupport.parkNanos(1_000_000_000);
                          }));
              Runs.idle();
            });
    Script script = world.script();
    script.start(host);
    script.runFor(ofSeconds(1));
    script.stop(host);
    script.runFor(ofSeconds(2));
    assertThat(host.state().output().getFirst()).contains("InterruptedException");
  }

  private static int starts;

  enum Mood {
    CALM
  }

  record Note(Mood mood, List<String> words) {}

  static final class Service {
    public static void main(String[] args) throws InterruptedException {
      publish("starts", ++starts);
      Thread main = Thread.currentThread();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> endAndAwait(main)));
      try {
        System.out.println("serving " + args[0]);
        Runs.idle();
      } catch (InterruptedException e) {
        System.out.println("interrupted");
      } finally {
        System.out.println("finally");
      }
    }

    private static void endAndAwait(Thread main) {
      main.interrupt();
      while (main.isAlive()) {
        Thread.onSpinWait();
      }
      System.out.println("hook");
    }
  }

  @Scenario
  void aCrashRunsNothingAndARestartHasFreshStatics(World world) {
    NodeRef<Host> host = world.host("a", Service.class, "tea");
    Script script = world.script();
    for (int life = 0; life < 2; life++) {
      script.start(host);
      script.runFor(ofSeconds(1));
      script.expect("fresh statics", host.state().has("starts", 1));
      script.crash(host);
    }
    script.expect("output", List.of("serving tea", "serving tea"), host.state().output());
  }

  @Scenario
  void aGracefulStopRunsHooksAndFinally(World world) {
    NodeRef<Host> host = world.host("a", Service.class, "tea");
    Script script = world.script();
    script.start(host);
    script.runFor(ofSeconds(1));
    script.stop(host);
    script.runUntil("it is down", () -> !host.isUp(), ofSeconds(1));
    script.expect(
        "output", List.of("serving tea", "interrupted", "finally", "hook"), host.state().output());
  }

  @Simulate(runs = 50)
  void aStoppedHostIsStartedAgainEvenIfItsHookHangs(World world) {
    NodeRef<Host> host =
        world.host(
            "a",
            () -> {
              publish("starts", ThisHost.get().starts());
              Runtime.getRuntime()
                  .addShutdownHook(new Thread(new Semaphore(0)::acquireUninterruptibly));
              Runs.idle();
            });
    world.allow(Fault.stop().lasting(ofSeconds(1), ofSeconds(2)).atMost(1));
    world.phases(ofSeconds(5), ofSeconds(100));
    world.sometimes("it starts again", () -> host.state().has("starts", 2));
    world.reachWithin(50);
    world.eventually("it is up", host::isUp);
  }

  @Scenario
  void exitEndsOneHostOnly(World world) {
    NodeRef<Host> quitter = world.host("quitter", () -> System.exit(3));
    NodeRef<Host> other = world.host("other", Runs::idle);
    Script script = world.script();
    script.startAll();
    script.runFor(ofSeconds(1));
    script.expect("status", OptionalInt.of(3), quitter.exitStatus());
    script.expect("the other lives", other.isUp());
  }

  @Scenario
  void aPausedHostSeesTimeJump(World world) {
    NodeRef<Host> host =
        world.host(
            "a",
            () -> {
              long before = System.nanoTime();
              Thread.sleep(2_000);
              publish("seconds", (System.nanoTime() - before) / 1_000_000_000);
            });
    Script script = world.script();
    script.start(host);
    script.runFor(ofSeconds(1));
    script.pause(host);
    script.runFor(ofSeconds(9));
    script.resume(host);
    script.runFor(ofSeconds(1));
    script.expect("slept", Optional.of(10L), host.state().value("seconds", long.class));
  }

  @Simulate(runs = 5)
  void hostsShareNoState(World world) {
    Program program =
        Program.of(
                () -> {
                  String name = ThisHost.get().name();
                  starts++;
                  System.setProperty("owner", name);
                  Thread.sleep(10);
                  publish(
                      "seen",
                      List.of(
                          starts,
                          System.getProperty("owner"),
                          System.getProperty("given"),
                          System.getenv()));
                })
            .property("given", "yes")
            .environment("HOME", "/");
    NodeGroup<Host> hosts = world.hosts("h", 3, program);
    for (NodeRef<Host> host : hosts.members()) {
      List<Object> own = List.of(1, host.id().name(), "yes", Map.of("HOME", "/"));
      world.eventually(host.id() + " sees its own", () -> host.state().has("seen", own));
    }
  }

  @Scenario
  void valuesCrossAsCopiesInBothDirections(World world) {
    Note captured = new Note(Mood.CALM, List.of("captured"));
    NodeRef<Host> host =
        world.host(
            "a",
            () -> {
              List<String> words = new ArrayList<>(captured.words());
              words.addAll(ThisHost.get().receive(Note.class).words());
              publish("note", new Note(captured.mood(), words));
              words.clear();
            });
    Script script = world.script();
    script.start(host);
    script.call(host, "tell", (it, _) -> it.tell(new Note(Mood.CALM, List.of("told"))));
    script.runFor(ofSeconds(1));
    script.expect(
        "note", host.state().has("note", new Note(Mood.CALM, List.of("captured", "told"))));
  }
}
