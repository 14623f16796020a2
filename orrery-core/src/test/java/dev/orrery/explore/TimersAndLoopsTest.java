package dev.orrery.explore;

import static dev.orrery.explore.Toy.A;
import static dev.orrery.explore.Toy.B;
import static dev.orrery.explore.Toy.START;
import static dev.orrery.explore.Toy.search;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.TimerRule;
import dev.orrery.Verdict;
import dev.orrery.World;
import dev.orrery.run.Exploration;
import dev.orrery.run.Replay;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimersAndLoopsTest {
  record Ping() {}

  record Pong() {}

  /** Node a gives up on b unless its answer comes within a second. */
  private static void ping(World world) {
    var a =
        Toy.node(
            world,
            "a",
            (self, context, input) -> {
              if (input.equals(START)) {
                context.send(B, new Ping());
                context.setTimer("doubt", ofSeconds(1), ofSeconds(3));
              } else if (input instanceof Pong) {
                context.cancelTimer("doubt");
              } else {
                self.count = 1;
              }
            });
    Toy.node(
        world,
        "b",
        (self, context, input) -> {
          if (input instanceof Ping) {
            context.send(A, new Pong());
          }
        });
    world.always("never gives up", () -> a.state().count == 0);
    switch (world.option("rule", "", "any", "weak", "quiet", "clock")) {
      case "weak" ->
          world.timerRule("doubt", (owner, timer, message) -> message.payload() instanceof Ping);
      case "quiet" -> world.timerRule("doubt", TimerRule.whenQuiet());
      case "clock" -> world.bounds().time(ofMillis(500), ofSeconds(4));
      default -> {}
    }
    if (world.option("partition", "", "no", "yes").equals("yes")) {
      world.allow(Fault.partition());
    }
  }

  private static final Subject PING = Subject.of("ping", TimersAndLoopsTest::ping);

  @Test
  void theLeastDelayIsNamedAndTheTraceReplaysWithIt() {
    Result result = Exploration.of(PING).run();
    assertThat(result.text()).contains("needs Ping a -> b delayed for more than 1s (timer doubt)");
    assertThat(result.trace().header().timed()).isTrue();
    assertThat(result.trace().header().allowedDelay()).isEqualTo(1_000_000_000);
    assertThat(Replay.strict(PING, result.trace()).hash()).isEqualTo(result.hash());
  }

  @Test
  void aRoundTripSharesItsDelay() {
    Result result = Exploration.of(PING.with("rule", "weak")).run();
    assertThat(result.text())
        .contains("needs Ping a -> b or Pong b -> a delayed for more than 500ms");
    assertThat(Replay.strict(PING.with("rule", "quiet"), result.trace()).reason())
        .contains("blocked at step 2", "waits for b -> a Pong");
  }

  @Test
  void aPatientTimerOrAClockMakesItSafeUnlessAMessageIsLost() {
    for (String rule : List.of("quiet", "clock")) {
      assertThat(Exploration.of(PING.with("rule", rule)).run().verdict()).isEqualTo(Verdict.PASSED);
      Subject lossy = PING.with("rule", rule).with("partition", "yes");
      Result result = Exploration.of(lossy).run();
      assertThat(result.text()).contains("VIOLATED", "lost: Ping");
      assertThat(Replay.strict(lossy, result.trace()).hash()).isEqualTo(result.hash());
    }
    assertThat(Exploration.of(PING.with("rule", "quiet").with("partition", "yes")).run().text())
        .contains("possible with no delay");
  }

  private static SystemDefinition twoTimers(boolean withRealBug) {
    return world -> {
      var a =
          Toy.node(
              world,
              "a",
              (self, context, input) -> {
                if (input.equals(START)) {
                  context.setTimer("short", ofSeconds(1));
                  context.setTimer("long", ofSeconds(2));
                } else {
                  self.held = self.held == null ? input : self.held;
                  self.count++;
                }
              });
      world.always("short first", () -> !"long".equals(a.state().held));
      world.always("not both", () -> !withRealBug || a.state().count < 2);
    };
  }

  @Test
  void anOrderThatNoTimingAllowsIsNoViolationAndTheSearchLooksOn() {
    Result impossible = search(twoTimers(false)).run();
    assertThat(impossible.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(impossible.reason())
        .contains("no timing makes this possible: timer short of a would fire first");
    assertThat(search(twoTimers(true)).run().property()).isEqualTo("not both");
    assertThat(search(twoTimers(true)).depthFirst().run().property()).isEqualTo("not both");
    assertThat(search(twoTimers(true)).walks(50).seed(1).run().property()).isEqualTo("not both");
  }

  /** A ball goes back and forth for ever, and nothing but fairness makes a get on with its work. */
  private static void distracted(World world) {
    var a = Toy.node(world, "a", (self, context, input) -> context.send(B, new Ping()));
    Toy.node(
        world,
        "b",
        (self, context, input) -> {
          if (input instanceof Ping) {
            context.send(A, new Pong());
          }
        });
    var work = world.action("work", a, (self, context) -> self.count = 1);
    if (world.option("fair", "", "no", "yes").equals("yes")) {
      work.fair();
    }
    world.eventually("the work is done", () -> a.state().count == 1);
    world.phases(ofMillis(100), ofSeconds(20));
  }

  @Test
  void aLivenessBugGivesALassoThatFairnessRemoves() {
    Subject unfair = Subject.of("distracted", TimersAndLoopsTest::distracted);
    Result lasso = Exploration.of(unfair).run();
    assertThat(lasso.text())
        .contains("VIOLATED  the work is done", "the loop begins", "Pong[]", "can repeat for ever");
    assertThat(Replay.strict(unfair, lasso.trace()).hash()).isEqualTo(lasso.hash());

    Subject fair = unfair.with("fair", "yes");
    assertThat(Exploration.of(fair).run().verdict()).isEqualTo(Verdict.PASSED);
    assertThat(Replay.strict(fair, lasso.trace()).reason())
        .contains("the loop is not fair", "a does work");
    assertThat(Replay.lenient(fair, lasso.trace()).verdict()).isEqualTo(Verdict.PASSED);
  }

  @Test
  void livenessThatCannotBeJudgedNeverPassesSilently() {
    SystemDefinition clocked =
        world -> {
          ping(world);
          world.bounds().time(ofSeconds(1), ofSeconds(2));
          world.eventually("never", () -> false);
        };
    assertThat(search(clocked).run().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(search(clocked).safetyOnly().run().text()).contains("PASSED", "UNJUDGED  never");
  }

  @Test
  void aDeadlockIsAViolationUntilSomethingCanHappen() {
    SystemDefinition waiting =
        world -> {
          var a = Toy.idle(world, "a");
          int most = world.parameter("most", 1, 1, 2, "");
          world.action("add", a, (self, context) -> self.count++).when(self -> self.count < most);
          world.bounds().noDeadlockUntil(() -> a.state().count == 2);
        };
    Result stuck = search(waiting).run();
    assertThat(stuck.property()).isEqualTo("no deadlock");
    Subject fixed = Subject.of("toy", waiting).with("most", "2");
    assertThat(Exploration.of(fixed).run().verdict()).isEqualTo(Verdict.PASSED);
    assertThat(Replay.strict(fixed, stuck.trace()).reason())
        .contains("this can still happen: a does add");
  }
}
