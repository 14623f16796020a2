package dev.orrery.explore;

import static dev.orrery.Verdict.PASSED;
import static dev.orrery.Verdict.VIOLATED;
import static dev.orrery.explore.Toy.B;
import static dev.orrery.explore.Toy.START;
import static dev.orrery.explore.Toy.expect;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.Fault;
import dev.orrery.NodeGroup;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.TimerRule;
import dev.orrery.Untracked;
import dev.orrery.Verdict;
import dev.orrery.World;
import dev.orrery.run.Exploration;
import dev.orrery.run.Replay;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class ReductionTest {
  /** What a property has been shown, which is no part of any state. */
  private static final class Sightings {
    @Untracked final Set<List<Integer>> all = ConcurrentHashMap.newKeySet();

    boolean note(List<Integer> values) {
      all.add(values);
      return true;
    }
  }

  @Property(tries = 100, seed = "1", shrinking = ShrinkingMode.OFF)
  void verdictsAreThoseOfTheNaiveExplorer(@ForAll long seed) {
    compareWithNaive(TableSystem.sparse(seed, 3));
  }

  @Property(tries = 50, seed = "2", shrinking = ShrinkingMode.OFF)
  void aHistoryVariableSeesEveryOrderOfWhatItReads(@ForAll long seed) {
    compareHistories(TableSystem.sparse(seed, 3));
  }

  @Tag("long")
  @Property(tries = 300, seed = "3", shrinking = ShrinkingMode.OFF)
  void bothHoldOnFourNodes(@ForAll long seed) {
    TableSystem table = TableSystem.sparse(seed, 4);
    // A few tables have millions of states, and would take longer than all the others together.
    Assume.that(NaiveExplorer.hasAtMost(20_000, table));
    compareWithNaive(table);
    compareHistories(table);
  }

  private static void compareWithNaive(TableSystem table) {
    if (table.duplicates() == TableSystem.ANY_NUMBER) {
      return;
    }
    NaiveExplorer naive = new NaiveExplorer(table);
    Sightings sightings = new Sightings();
    Subject subject =
        Subject.of(
            "table",
            world -> {
              NodeGroup<TableSystem.Player> players = table.define(world);
              world.always("seen", () -> sightings.note(watchedValues(table, players)));
            });
    Exploration search = Exploration.of(subject).withReduction();
    Result result = ((table.seed() & 2) == 0 ? search : search.depthFirst()).workers(1).run();
    if (naive.broken().isEmpty()) {
      assertThat(result.verdict()).as("%s%n%s", table, result).isNotIn(VIOLATED, Verdict.ERROR);
      assertThat(sightings.all).as("%s", table).isEqualTo(naive.observations());
    } else {
      assertThat(result.verdict()).as("%s%n%s", table, result).isEqualTo(VIOLATED);
      assertThat(naive.broken()).contains(result.property());
      assertThat(Replay.strict(subject, result.trace()).property()).isEqualTo(result.property());
    }
    Statistics.label("verdicts")
        .collect(table.goal() + " " + result.verdict())
        .coverage(
            seen ->
                Stream.of(
                        "ALWAYS PASSED",
                        "ALWAYS VIOLATED",
                        "NO_DEADLOCK PASSED",
                        "NO_DEADLOCK VIOLATED")
                    .forEach(kind -> seen.check(kind).count(count -> count > 0)));
  }

  private static List<Integer> watchedValues(
      TableSystem table, NodeGroup<TableSystem.Player> players) {
    return table.watched().stream().map(node -> players.get(node).state().value).toList();
  }

  private static void compareHistories(TableSystem table) {
    Sightings inFull = new Sightings();
    Sightings inPart = new Sightings();
    Result full = withHistory(table, inFull).workers(1).run();
    Result reduced = withHistory(table, inPart).withReduction().workers(1).run();
    Result onTwo = withHistory(table, new Sightings()).withReduction().workers(2).run();
    assertThat(reduced.verdict()).as("%s%n%s%n%s", table, full, reduced).isEqualTo(full.verdict());
    assertThat(onTwo.hash()).as("%s", table).isEqualTo(reduced.hash());
    if (full.verdict() == PASSED) {
      assertThat(inPart.all).as("%s", table).isEqualTo(inFull.all);
      Statistics.label("halved")
          .collect(2 * reduced.figure("states") < full.figure("states"))
          .coverage(seen -> seen.check(true).percentage(share -> share > 20));
    }
  }

  /** Remembers the last few changes to the watched nodes. */
  private static Exploration withHistory(TableSystem table, Sightings sightings) {
    return Toy.search(
        world -> {
          NodeGroup<TableSystem.Player> players = table.define(world);
          Supplier<List<Integer>> history =
              world.remember(
                  List.of(-1, -1, -1),
                  last -> {
                    int now = watchedValues(table, players).hashCode();
                    return now == last.get(2) ? last : List.of(last.get(1), last.get(2), now);
                  });
          world.always("seen", () -> sightings.note(history.get()));
        });
  }

  private static Exploration reduced(SystemDefinition definition) {
    return Toy.search(definition).withReduction();
  }

  private static void counters(World world, int nodes) {
    var counters = world.nodes("n", nodes, () -> new Toy((self, context, input) -> {}));
    world.action("count", counters, (self, context) -> self.count++).when(self -> self.count < 3);
    world.always("the first stays small", () -> counters.get(0).state().count <= 3);
  }

  @Test
  void nodesThatNothingJoinsAreSearchedOneAfterAnother() {
    assertThat(expect(PASSED, world -> counters(world, 6)).figure("states")).isEqualTo(4096);
    assertThat(expect(PASSED, reduced(world -> counters(world, 6))).figure("states")).isEqualTo(19);
  }

  @Test
  void aNodeThatLoopsDoesNotKeepTheOthersWaiting() {
    expect(
        VIOLATED,
        reduced(
            world -> {
              world.action("flip", Toy.idle(world, "a"), (self, context) -> self.count ^= 1);
              var b = Toy.idle(world, "b");
              world.action("count", b, (self, context) -> self.count++);
              world.always("b stays small", () -> b.state().count < 100);
            }));
  }

  /**
   * Only the last of many steps makes b heed the message, which is further than any trial walk
   * goes.
   */
  private static void heededLate(World world, boolean heeds) {
    Toy.node(world, "a", (self, context, input) -> context.send(B, "early"));
    var b =
        Toy.node(
            world,
            "b",
            (self, context, input) -> {
              if (heeds && !input.equals(START) && self.count == 100) {
                self.held = input;
              }
            });
    world.action("count", b, (self, context) -> self.count++).when(self -> self.count < 100);
    world.always("nothing is held", () -> b.state().held == null);
  }

  @Test
  void aMessageThatIsIgnoredOnlyAtFirstIsSearchedInALaterPass() {
    assertThat(expect(VIOLATED, reduced(world -> heededLate(world, true))).text())
        .contains("in 2 passes");
    assertThat(expect(PASSED, reduced(world -> heededLate(world, false))).figure("states"))
        .isEqualTo(102);
  }

  @Test
  void aNodeThatAPropertyReadsOnlyLateIsWatchedInALaterPass() {
    expect(
        VIOLATED,
        reduced(
            world -> {
              var a = Toy.idle(world, "a");
              var b = Toy.idle(world, "b");
              world
                  .action("count", a, (self, context) -> self.count++)
                  .when(self -> self.count < 100);
              world
                  .action("count", b, (self, context) -> self.count++)
                  .when(self -> self.count < 100);
              world.always(
                  "b is not halfway", () -> a.state().count < 100 || b.state().count != 50);
            }));
  }

  @Test
  void anOrderThatTimersRuleOutDoesNotHideOneThatTheyAllow() {
    Result result =
        expect(
            VIOLATED,
            reduced(
                world -> {
                  Toy.node(
                      world,
                      "a",
                      (self, context, input) -> {
                        if (input.equals(START)) {
                          context.setTimer("slow", ofSeconds(9));
                        }
                      });
                  var b =
                      Toy.node(
                          world,
                          "b",
                          (self, context, input) -> {
                            if (input.equals(START)) {
                              context.setTimer("fast", ofSeconds(1));
                            } else {
                              self.count++;
                            }
                          });
                  world
                      .action("flip", b, (self, context) -> self.held = "held")
                      .when(self -> self.held == null);
                  world.always("b never fires", () -> b.state().count == 0);
                }));
    assertThat(result.text()).contains("possible with no delay", "not used, since");
  }

  private static void assertRefused(String naming, SystemDefinition more) {
    assertThatThrownBy(
            () ->
                reduced(
                        world -> {
                          counters(world, 2);
                          more.define(world);
                        })
                    .run())
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(naming);
  }

  @Test
  void whatCouldTellOrdersApartIsRefusedByName() {
    assertRefused("liveness property 'ends'", world -> world.eventually("ends", () -> true));
    assertRefused(
        "property 'quiet'", world -> world.always("quiet", () -> world.inFlight().isEmpty()));
    assertRefused(
        "property 'busy'", world -> world.sometimes("busy", () -> !world.inFlight().isEmpty()));
    assertRefused(
        "bounds().within", world -> world.bounds().within(() -> world.inFlight().isEmpty()));
    assertRefused(
        "noDeadlockUntil",
        world -> world.bounds().noDeadlockUntil(() -> world.inFlight().isEmpty()));
    assertRefused("timerRule for 't'", world -> world.timerRule("t", TimerRule.whenQuiet()));
    assertRefused("bounds().time", world -> world.bounds().time(ofSeconds(1), ofSeconds(2)));
    assertRefused("delivery of String", world -> world.allow(Fault.restart().after(String.class)));
    assertRefused("world.remember", world -> world.remember(0, steps -> steps + 1));
    assertThatThrownBy(() -> reduced(world -> counters(world, 2)).withSymmetry().run())
        .hasMessageContaining("symmetry");
  }

  @Test
  void livenessCanBeLeftOut() {
    SystemDefinition live =
        world -> {
          counters(world, 2);
          world.eventually("ends", () -> false);
        };
    assertThat(expect(PASSED, reduced(live).safetyOnly()).text()).contains("UNJUDGED  ends");
  }
}
