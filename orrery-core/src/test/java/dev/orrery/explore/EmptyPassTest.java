package dev.orrery.explore;

import static dev.orrery.Verdict.INCONCLUSIVE;
import static dev.orrery.Verdict.PASSED;
import static dev.orrery.explore.Toy.A;
import static dev.orrery.explore.Toy.B;
import static dev.orrery.explore.Toy.START;
import static dev.orrery.explore.Toy.expect;
import static dev.orrery.explore.Toy.search;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.SystemDefinition;
import dev.orrery.TimerRule;
import dev.orrery.World;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A search that did not test what the system declares is inconclusive, and says what to change. */
class EmptyPassTest {
  /** Node a sends b one text when a timer fires, and does whatever else is given. */
  private static SystemDefinition system(Consumer<Context<Object>> more, Consumer<World> declare) {
    return world -> {
      Toy.node(
          world,
          "a",
          (self, context, input) -> {
            if (input.equals(START)) {
              context.setTimer("retry", ofSeconds(1));
            } else {
              context.send(B, "hello");
              more.accept(context);
            }
          });
      Toy.idle(world, "b");
      declare.accept(world);
    };
  }

  private static void differ(Consumer<World> idle, String complaint, Consumer<World> used) {
    assertThat(expect(INCONCLUSIVE, system(context -> {}, idle)).reason()).contains(complaint);
    expect(PASSED, system(context -> {}, used));
  }

  private static void needs(Fault fault, String complaint, Consumer<Context<Object>> use) {
    assertThat(expect(INCONCLUSIVE, system(context -> {}, world -> world.allow(fault))).reason())
        .contains("never strikes", complaint);
    expect(PASSED, system(use, world -> world.allow(fault)));
  }

  @Test
  void aFaultWhoseTriggerOrConditionNeverComes() {
    for (Fault fault : List.of(Fault.restart(), Fault.partition(), Fault.pause())) {
      differ(
          world -> world.allow(fault.after(Integer.class)),
          "a delivery of Integer",
          world -> world.allow(fault.after(String.class)));
    }
    differ(
        world -> world.allow(Fault.crash().when(id -> false)),
        "its condition holds",
        world -> world.allow(Fault.crash().when(A::equals), Fault.restart().atMost(0)));
  }

  @Test
  void aFaultOfTheNetworkWithNothingToStrike() {
    differ(
        world -> world.allow(Fault.disconnect()),
        "a FIFO link",
        world -> {
          world.network(Link.fifo());
          world.allow(Fault.disconnect());
        });
    differ(
        world -> world.allow(Fault.partition().on(Toy.idle(world, "c"))),
        "a message between two nodes",
        world -> world.allow(Fault.partition().on(B)));
  }

  @Test
  void theConnectionsOfASparedNodeAreLeftAlone() {
    Consumer<World> spared =
        world -> {
          world.network(Link.fifo());
          world.spare(B);
          world.allow(Fault.disconnect());
        };
    expect(INCONCLUSIVE, system(context -> {}, spared));
    expect(
        PASSED,
        system(
            context -> {},
            world -> {
              world.network(Link.fifo());
              world.spare(B);
              world.allow(Fault.disconnect().on(B));
            }));
  }

  @Test
  void aFaultInsideCallsThatAreNeverMade() {
    Consumer<Context<Object>> save =
        context -> {
          try {
            context.disk().write("file", new byte[1]);
            context.disk().sync("file");
          } catch (RuntimeException e) {
            context.send(B, "not saved");
          }
        };
    needs(Fault.buggify(), "context.buggify", context -> context.buggify("slow"));
    needs(Fault.diskFull(), "writes to its disk", save);
    needs(Fault.bitFlip(), "writes to its disk", save);
    needs(Fault.diskError(), "uses its disk", save);
    needs(Fault.syncFailure(), "syncs its disk", save);
  }

  @Test
  void aBoundOnLossesThatNoLinkHas() {
    differ(
        world -> world.bounds().losses(1),
        "no link loses messages",
        world -> {
          world.network(Link.unordered().loss(0.1));
          world.bounds().losses(1);
        });
  }

  @Test
  void aRuleForATimerThatIsNeverSet() {
    differ(
        world -> world.timerRule("retyr", TimerRule.whenQuiet()),
        "starts with 'retyr'",
        world -> world.timerRule("ret", TimerRule.whenQuiet()));
  }

  @Test
  void aCauseThatNeverHolds() {
    differ(
        world -> world.leadsTo("answered", () -> false, () -> false),
        "the cause of 'answered' holds in no state",
        world ->
            world.leadsTo(
                "answered", () -> !world.inFlight().isEmpty(), () -> world.inFlight().isEmpty()));
  }

  @Test
  void aGoalBeyondTheBounds() {
    Function<Integer, Consumer<World>> inFlight =
        most ->
            world -> {
              world.bounds().within(() -> world.inFlight().size() <= most);
              world.eventually(
                  "quiet", () -> world.inFlight().isEmpty() && world.timers(A).isEmpty());
            };
    differ(inFlight.apply(0), "'quiet' comes true in no state", inFlight.apply(1));
  }

  @Test
  void livenessThatIsLeftUnjudged() {
    SystemDefinition live = system(context -> {}, world -> world.eventually("p", () -> true));
    assertThat(expect(INCONCLUSIVE, search(live).walks(5)).reason()).contains("safety only");
    expect(PASSED, search(live).walks(5).safetyOnly());
    SystemDefinition losing =
        world -> {
          live.define(world);
          world.allow(Fault.lostForGood());
        };
    assertThat(expect(INCONCLUSIVE, losing).reason()).contains("lostForGood");
    expect(PASSED, search(losing).safetyOnly());
  }

  @Test
  void aSearchOfOneState() {
    Function<Integer, SystemDefinition> setting =
        value ->
            world -> {
              world.action("set", Toy.idle(world, "a"), (self, context) -> self.count = value);
              world.bounds().noDeadlockUntil(() -> true);
            };
    assertThat(expect(INCONCLUSIVE, setting.apply(0)).reason()).contains("only one state");
    expect(PASSED, setting.apply(1));
  }

  @Test
  void optionsThatExcludeEachOther() {
    SystemDefinition any = system(context -> {}, world -> {});
    Stream.of(
            search(any).walks(5).depthFirst(),
            search(any).walks(5).withSymmetry(),
            search(any).depth(5).depthFirst())
        .forEach(
            search ->
                assertThatThrownBy(search::run)
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("leave out"));
  }
}
