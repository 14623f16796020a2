package dev.orrery.explore;

import static dev.orrery.explore.Toy.B;
import static dev.orrery.explore.Toy.START;
import static dev.orrery.explore.Toy.search;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.World;
import dev.orrery.run.Exploration;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import dev.orrery.spec.Spec;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchTest {
  private static NodeGroup<Toy> counters(World world, int nodes, int most) {
    var counters = world.nodes("n", nodes, () -> new Toy((self, context, input) -> {}));
    world.action("add", counters, (self, context) -> self.count++).when(self -> self.count < most);
    return counters;
  }

  private static void sumBelowSeven(World world) {
    var counters = counters(world, 3, 4);
    world.action("reset", counters, (self, context) -> self.count = 0);
    world.always(
        "below seven", () -> counters.states().stream().mapToInt(toy -> toy.count).sum() < 7);
  }

  @Test
  void theCounterexampleIsShortestAndTheSameForAnyWorkers() {
    Result one = search(SearchTest::sumBelowSeven).workers(1).run();
    assertThat(one.figure("steps")).isEqualTo(7);
    assertThat(search(SearchTest::sumBelowSeven).workers(3).run().text()).isEqualTo(one.text());
    Result deep = search(SearchTest::sumBelowSeven).depthFirst().workers(1).run();
    assertThat(deep.property()).isEqualTo("below seven");
    assertThat(search(SearchTest::sumBelowSeven).depthFirst().workers(3).run().text())
        .isEqualTo(deep.text());
  }

  @Test
  void walksRepeatAndAreShrunk() {
    Result one = search(SearchTest::sumBelowSeven).walks(500).seed(3).workers(1).run();
    assertThat(one.figure("steps")).isEqualTo(7);
    assertThat(search(SearchTest::sumBelowSeven).walks(500).seed(3).workers(3).run().text())
        .isEqualTo(one.text());
    Result passed = search(world -> counters(world, 2, 1000)).walks(20).depth(10).run();
    assertThat(passed.verdict()).isEqualTo(Verdict.PASSED);
    assertThat(passed.figure("events")).isEqualTo(200);
  }

  /** Messages that change nothing, on a link that offers each of them for ever. */
  private static void gossip(World world) {
    var nodes = world.nodes("n", 3, () -> new Toy((self, context, input) -> {}));
    List<NodeId> ids = nodes.ids();
    world.network(Link.unordered().duplication(0.1));
    world
        .action(
            "tell",
            nodes,
            (self, context) -> {
              self.count++;
              ids.forEach(id -> context.send(id, "count " + self.count));
            })
        .when(self -> self.count < 30);
  }

  @Test
  void aWalkDoesNotDependOnWhatOtherWalksHaveCached() {
    Result one = search(SearchTest::gossip).walks(40).depth(30).seed(1).workers(1).run();
    assertThat(one.figure("events")).isEqualTo(1200);
    for (int workers = 2; workers <= 6; workers++) {
      Result more = search(SearchTest::gossip).walks(40).depth(30).seed(1).workers(workers).run();
      assertThat(more.figures().get("hash")).isEqualTo(one.figures().get("hash"));
    }
  }

  @Test
  void aCounterexampleIsHandedOnBeforeItIsShrunkAndAgainAfterwards() {
    List<Result> found = new CopyOnWriteArrayList<>();
    Result result = search(SearchTest::sumBelowSeven).walks(500).seed(3).onFound(found::add).run();
    assertThat(found).hasSize(2);
    assertThat(found.get(0).figure("steps")).isGreaterThan(7);
    assertThat(found.get(1).hash()).isEqualTo(result.hash());
    assertThat(
            Replay.strict(Subject.of("toy", SearchTest::sumBelowSeven), found.get(0).trace())
                .property())
        .isEqualTo("below seven");
  }

  @Test
  void anInterruptionEndsShrinkingAndKeepsTheCounterexample() {
    List<Result> found = new CopyOnWriteArrayList<>();
    Result result =
        search(SearchTest::sumBelowSeven)
            .walks(500)
            .seed(3)
            .onFound(found::add)
            .stopWhen(() -> !found.isEmpty())
            .run();
    assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.figure("steps")).isEqualTo(found.get(0).figure("steps")).isGreaterThan(7);
  }

  @Test
  void whatBreaksOnlyBeyondTheBoundsIsNotTakenFromTheAuditedRun() {
    SystemDefinition system =
        world -> {
          var node = Toy.idle(world, "n");
          world.action("add", node, (self, context) -> self.count++).every(ofMillis(10));
          world.bounds().within(() -> node.state().count < 3);
          world.always("below fifty", () -> node.state().count < 50);
        };
    assertThat(Simulation.of(Subject.of("toy", system)).seed(1).runs(50).run().verdict())
        .isEqualTo(Verdict.VIOLATED);
    Toy.expect(Verdict.PASSED, system);
  }

  @Test
  @Timeout(120)
  void theAuditedRunEndsThoughMessagesMultiplyBeyondTheBounds() {
    Toy.expect(
        Verdict.PASSED,
        world -> {
          var node =
              Toy.node(
                  world,
                  "a",
                  (self, context, input) -> {
                    self.count++;
                    context.send(Toy.A, "again");
                    context.send(Toy.A, "again");
                  });
          world.bounds().within(() -> node.state().count < 4);
          world.always("counts up", () -> node.state().count >= 0);
        });
  }

  /** Set further from the start than the trial walks go. */
  static final class Latch {
    static boolean set;

    private Latch() {}
  }

  @Test
  void aFlagThatTheAuditedRunSetsFirstIsStillRefused() {
    SystemDefinition system =
        world -> {
          var node = Toy.idle(world, "n");
          world
              .action("add", node, (self, context) -> Latch.set |= ++self.count == 60)
              .when(self -> self.count < 70)
              .every(ofMillis(10));
        };
    assertThat(Toy.expect(Verdict.ERROR, system).reason()).contains("Latch.set");
  }

  @Test
  void aSearchCutShortIsInconclusive() {
    Result shallow = search(world -> counters(world, 2, 3)).depth(5).run();
    assertThat(shallow.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(shallow.reason()).contains("15 states", "beyond depth 5");
    assertThat(search(world -> counters(world, 2, 3)).depth(6).run().verdict())
        .isEqualTo(Verdict.PASSED);
    Result brief = search(world -> counters(world, 6, 1000)).time(ofMillis(1)).run();
    assertThat(brief.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(brief.reason()).contains("1ms ran out");
  }

  @Test
  void symmetryCountsOrbitsEvenWhereNodesNameEachOther() {
    SystemDefinition pointers =
        world -> {
          var nodes =
              world.nodes(
                  "n", 4, () -> new Toy((self, context, input) -> self.held = context.self()));
          world.action(
              "point",
              nodes,
              (self, context) -> self.held = context.random().pick(context.peers()));
          world.bounds().interchangeable(nodes);
        };
    assertThat(search(pointers).run().figure("states")).isEqualTo(256);
    // There are 19 functions on four points that have no names.
    assertThat(search(pointers).withSymmetry().run().figure("states")).isEqualTo(19);
    assertThatThrownBy(() -> search(SearchTest::sumBelowSeven).withSymmetry().run())
        .isInstanceOf(BadInputException.class);
  }

  @Test
  void untrackedFieldsAreNoPartOfAStateAndHistoryVariablesAre() {
    SystemDefinition toggles =
        world -> {
          var a = Toy.idle(world, "a");
          world.action(
              "toggle",
              a,
              (self, context) -> {
                self.count ^= 1;
                self.statistic++;
              });
          if (world.option("remember", "", "no", "yes").equals("yes")) {
            Supplier<Boolean> wasOn =
                world.remember(false, before -> before || a.state().count == 1);
            world.sometimes("off again", () -> wasOn.get() && a.state().count == 0);
          }
        };
    assertThat(search(toggles).run().figure("states")).isEqualTo(2);
    Result remembering = Exploration.of(Subject.of("toy", toggles).with("remember", "yes")).run();
    assertThat(remembering.verdict()).isEqualTo(Verdict.PASSED);
    assertThat(remembering.figure("states")).isEqualTo(3);
  }

  @Test
  void whatWasNeverReachedOrTakenIsShown() {
    Result result =
        search(
                world -> {
                  var counters = counters(world, 1, 2);
                  world
                      .action("overflow", counters, (self, context) -> {})
                      .when(self -> self.count > 2);
                  world.sometimes("three", () -> counters.any(toy -> toy.count == 3));
                })
            .run();
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.text())
        .contains("NEVER     three", "action overflow", "Toy.onTimer", "had one fingerprint");
  }

  @Test
  void aScriptSuppliesTheStart() {
    SystemDefinition led =
        world -> {
          var a = Toy.node(world, "a", (self, context, input) -> {});
          var b =
              Toy.node(
                  world,
                  "b",
                  (self, context, input) ->
                      self.count = input instanceof Integer digit ? self.count * 10 + digit : 0);
          world.always("in order", () -> b.state().count != 21);
          Script script = world.script();
          script.startAll();
          script.call(
              a, "send", (self, context) -> List.of(1, 2).forEach(digit -> context.send(B, digit)));
        };
    Result result = search(led).run();
    assertThat(result.figure("steps")).isEqualTo(5);
    assertThat(Replay.strict(Subject.of("toy", led), result.trace()).hash())
        .isEqualTo(result.hash());
  }

  @Test
  void aMessageOnADuplicatingLinkCanArriveAnyNumberOfTimes() {
    SystemDefinition repeated =
        world -> {
          Toy.node(world, "a", (self, context, input) -> context.send(B, 1));
          var b =
              Toy.node(
                  world, "b", (self, context, input) -> self.count += input.equals(START) ? 0 : 1);
          world.network(Link.unordered().duplication(0.1));
          world.always("at most thrice", () -> b.state().count <= 3);
        };
    Result result = search(repeated).run();
    assertThat(result.figure("steps")).isEqualTo(7);
    assertThat(Replay.strict(Subject.of("toy", repeated), result.trace()).verdict())
        .isEqualTo(Verdict.VIOLATED);
  }

  @ParameterizedTest
  @CsvSource({"true, PASSED", "false, VIOLATED"})
  void aPowerLossInsideAHandlerLosesWhatWasNotSynced(boolean syncsFirst, Verdict expected) {
    Result result =
        search(
                world -> {
                  var a =
                      Toy.node(
                          world,
                          "a",
                          (self, context, input) ->
                              self.count = context.disk().exists("f") ? 1 : 0);
                  var b =
                      Toy.node(
                          world,
                          "b",
                          (self, context, input) -> self.count = input.equals("saved") ? 1 : 0);
                  world
                      .action(
                          "save",
                          a,
                          (self, context) -> {
                            context.disk().write("f", new byte[] {1});
                            Runnable tell = () -> context.send(B, "saved");
                            Runnable sync = () -> context.disk().syncDirectory("");
                            (syncsFirst ? List.of(sync, tell) : List.of(tell, sync))
                                .forEach(Runnable::run);
                            self.count = 1;
                          })
                      .atMost(1);
                  world.allow(Fault.powerLoss().on(a));
                  world.always("kept", () -> !a.isUp() || a.state().count >= b.state().count);
                })
            .run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(expected);
  }

  @Test
  void anAimedFaultStrikesOnlyAtItsMoment() {
    Function<Class<?>, Result> aimedAt =
        type ->
            search(
                    world -> {
                      Toy.node(world, "a", (self, context, input) -> context.send(B, 1));
                      var b = Toy.idle(world, "b");
                      world.allow(Fault.crash().after(type));
                      world.always("up", b::isUp);
                    })
                .run();
    assertThat(aimedAt.apply(Integer.class).figure("steps")).isEqualTo(2);
    assertThat(aimedAt.apply(String.class).reason()).contains("never strikes");
  }

  @Test
  void anExceptionOrAMisbehavingPointIsFound() {
    SystemDefinition throwing =
        world -> {
          world.allow(Fault.buggify());
          world.action(
              "go",
              Toy.idle(world, "a"),
              (self, context) -> self.count = 1 / (context.buggify("zero") ? 0 : 1));
        };
    Result result = search(throwing).run();
    assertThat(result.property()).isEqualTo("no exception in a handler");
    assertThat(Replay.strict(Subject.of("toy", throwing), result.trace()).hash())
        .isEqualTo(result.hash());
  }

  @Test
  void aPlainSpecIsExplored() {
    record Jugs(int small, int big) {}
    Spec<Jugs> jugs =
        Spec.startingAt(List.of(new Jugs(0, 0)))
            .action("fill", j -> List.of(new Jugs(3, j.big), new Jugs(j.small, 5)))
            .action("empty", j -> List.of(new Jugs(0, j.big), new Jugs(j.small, 0)))
            .action(
                "pour",
                j -> {
                  int all = j.small + j.big;
                  return List.of(
                      new Jugs(Math.min(3, all), all - Math.min(3, all)),
                      new Jugs(all - Math.min(5, all), Math.min(5, all)));
                });
    assertThat(search(jugs.asSystem()).run().figure("states")).isEqualTo(16);
    assertThat(search(jugs.always("never four", j -> j.big != 4).asSystem()).run().figure("steps"))
        .isEqualTo(6);
  }

  @Test
  void writingTheSameBytesAgainIsNoNewState() {
    var search =
        Toy.search(
            world -> {
              world.action(
                  "save",
                  Toy.idle(world, "a"),
                  (self, context) -> {
                    context.disk().write("state", new byte[1]);
                    context.disk().sync("state");
                    context.disk().syncDirectory("");
                  });
              world.allow(Fault.powerLoss());
            });
    assertThat(search.depth(40).run().figure("depth")).isLessThan(10);
  }
}
