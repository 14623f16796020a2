package dev.orrery;

import static dev.orrery.Systems.assertBreaks;
import static dev.orrery.Systems.assertPasses;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A trace is replayed after an edit that leaves its bug in place, and after one that fixes it. */
class ChangedCodeReplayTest {
  sealed interface Bank {}

  record Pay() implements Bank {}

  record Done() implements Bank {}

  record Receipt() implements Bank {}

  static final class Teller implements Node<Bank> {
    final String edit;
    int balance;

    Teller(String edit) {
      this.edit = edit;
    }

    @Override
    public void onMessage(Context<Bank> context, NodeId from, Bank message) {
      if (edit.equals("draw")) {
        context.random().nextBoolean();
      }
      balance = edit.equals("fix") ? 10 : balance + 10;
      context.send(from, edit.equals("message") ? new Receipt() : new Done());
    }
  }

  record Customer(NodeId teller, String edit) implements Node<Bank> {
    void pay(Context<Bank> context) {
      context.setTimer("send", ofSeconds(edit.equals("delay") ? 3 : 0));
    }

    @Override
    public void onTimer(Context<Bank> context, String timer) {
      context.send(teller, new Pay());
      context.setTimer("retry", ofSeconds(1));
    }

    @Override
    public void onMessage(Context<Bank> context, NodeId from, Bank message) {
      context.cancelTimer("retry");
    }
  }

  private static final Subject BANK =
      Subject.of(
          "bank",
          world -> {
            String edit =
                world.option(
                    "edit", "", "none", "fix", "action", "message", "delay", "draw", "property");
            var teller = world.node("teller", () -> new Teller(edit));
            var customer = world.node("customer", () -> new Customer(teller.id(), edit));
            world
                .action(edit.equals("action") ? "deposit" : "pay", customer, Customer::pay)
                .atMost(1);
            world.network(Link.unordered().loss(0.2));
            world.always(
                edit.equals("property") ? "is solvent" : "paid in once",
                () -> edit.equals("property") || teller.state().balance <= 10);
          });

  private final Trace trace = Simulation.of(BANK).seed(1).run().trace();

  private Result lenient(String edit) {
    return Replay.lenient(BANK.with("edit", edit), trace);
  }

  @Test
  void aFixPasses() {
    assertPasses(lenient("fix"));
    assertPasses(Replay.strict(BANK.with("edit", "fix"), trace));
  }

  @Test
  void theBugIsFoundAgainBehindARenamedMessageOrAShiftInTime() {
    assertBreaks(lenient("message"), "paid in once");
    assertBreaks(lenient("delay"), "paid in once");
  }

  @Test
  void aRenamedActionIsInconclusiveAndSaysWhere() {
    assertThat(lenient("action").verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(lenient("action").reason()).contains("departed at step 1", "no action pay");
  }

  @Test
  void aPropertyThatIsGoneHasNotHeld() {
    assertThat(lenient("property").reason()).contains("no longer declares");
    assertThat(Replay.strict(BANK.with("edit", "property"), trace).verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void aFailureIsHandedOverAtOnceAndReplaysFromItsPlan() {
    List<Result> found = new CopyOnWriteArrayList<>();
    Result last = Simulation.of(BANK).seed(1).workers(1).onFound(found::add).run();
    assertThat(found).hasSizeGreaterThan(1);
    assertThat(found.get(0).figure("run")).isEqualTo(last.figure("run"));
    for (Result early : found) {
      assertThat(early.trace().entries()).isEmpty();
      assertBreaks(Replay.strict(BANK, early.trace()), "paid in once");
      assertThat(Replay.strict(BANK.with("edit", "fix"), early.trace()).verdict())
          .isEqualTo(Verdict.INCONCLUSIVE);
      assertPasses(Replay.lenient(BANK.with("edit", "fix"), early.trace()));
    }
  }

  @Test
  void oneRunOfASeedCanBeMadeAlone() {
    Subject lease = Subject.of("lease", Systems::lease);
    Result whole = Simulation.of(lease).seed(5).run();
    long run = whole.figure("run");
    assertThat(Simulation.of(lease).seed(5).onlyRun(run).run().hash()).isEqualTo(whole.hash());
    assertThat(run).isGreaterThan(1);
    Result earlier = Simulation.of(lease).seed(5).onlyRun(run - 1).run();
    assertPasses(earlier);
    assertThat(earlier.figure("runs")).isEqualTo(1);
    assertThat(earlier.trace().steps()).isEqualTo(earlier.figure("events"));
  }

  /** It needs three actions to break. With only two, something else goes wrong at the end. */
  private static Result withSecondBug(Runnable second) {
    return Simulation.of(
            Subject.of(
                "two",
                world -> {
                  var node = world.node("n", Systems.Probe::new);
                  world
                      .action("add", node, (probe, context) -> probe.seen.add("x"))
                      .every(Duration.ofMillis(100));
                  world.always("below three", () -> node.state().seen.size() < 3);
                  world.eventually(
                      "never two",
                      () -> {
                        if (node.state().seen.size() == 2 && world.now().toSeconds() >= 10) {
                          second.run();
                        }
                        return node.state().seen.size() != 2;
                      });
                }))
        .seed(1)
        .workers(1)
        .run();
  }

  @Test
  void anotherBugThatShrinkingMeetsIsMentioned() {
    Result result = withSecondBug(() -> {});
    assertBreaks(result, "below three");
    assertThat(result.text()).contains("also met while shrinking: 'never two' breaks");
  }

  @Test
  void aSmallerRunThatRunsOutOfMemoryLeavesTheFindingStanding() {
    Result result =
        withSecondBug(
            () -> {
              throw new OutOfMemoryError("Java heap space");
            });
    assertBreaks(result, "below three");
    assertThat(result.text()).contains("also met while shrinking: the run ran out of memory");
  }

  @Test
  void anInterruptionBeforeShrinkingLeavesTheFindingStanding() {
    AtomicBoolean seen = new AtomicBoolean();
    Result result =
        Simulation.of(Subject.of("lease", Systems::lease))
            .seed(2)
            .keepGoing()
            .time(Duration.ofHours(1))
            .onFound(found -> seen.set(true))
            .stopWhen(seen::get)
            .run();
    assertBreaks(result, "one holder");
  }

  @Test
  void aCampaignStartsAfreshWhenAResourceHasChanged(@TempDir Path classes, @TempDir Path out)
      throws IOException {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, before)) {
      Thread.currentThread().setContextClassLoader(loader);
      Files.writeString(classes.resolve("app.properties"), "retries=1");
      assertThat(interrupted(out)).isEmpty();
      assertThat(interrupted(out)).singleElement().asString().startsWith("resuming");
      Files.writeString(classes.resolve("app.properties"), "retries=2");
      assertThat(interrupted(out)).singleElement().asString().contains("starting afresh");
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private static List<String> interrupted(Path out) {
    List<String> remarks = new CopyOnWriteArrayList<>();
    Simulation.of(BANK.with("edit", "fix"))
        .seed(1)
        .keepIn(out)
        .stopWhen(() -> true)
        .onRemark(remarks::add)
        .run();
    return remarks;
  }
}
