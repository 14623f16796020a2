package dev.orrery.systems;

import static dev.orrery.systems.Searches.breaks;
import static dev.orrery.systems.Searches.passes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.World;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.Simulation;
import java.util.List;
import org.junit.jupiter.api.Test;

@InHostJvm
class H2Test {
  private static H2 withOneRow(World world) {
    H2 db = H2.in(world, "db", "create table t(id int, name varchar, born date)");
    Wait.forDatabase(world, db, List.of("insert into t values (7, null, date '2001-02-03')"));
    world.phases(ofSeconds(1), ofSeconds(1));
    return db;
  }

  @Test
  void aFinalCheckSeesTheRows() {
    passes(
        1,
        world ->
            withOneRow(world)
                .checkAtEnd(world, "seven", "select * from t", r -> r.get(0).getLong("ID") == 7));
  }

  @Test
  void aFinalCheckThatFailsShowsThem() {
    Result result =
        breaks(
            "empty",
            1,
            world ->
                withOneRow(world).checkAtEnd(world, "empty", "select * from t", List::isEmpty));
    assertThat(result.reason()).contains("gives 1 row", "{id=7, name=null, born=2001-02-03}");
  }

  @Test
  void aConditionOnEachOfNoRowsIsNoPass() {
    String query = "select * from t where id = 8";
    passes(1, world -> withOneRow(world).checkAtEnd(world, "none", query, List::isEmpty));

    SystemDefinition system =
        world ->
            withOneRow(world)
                .checkAtEnd(
                    world, "all", query, rows -> rows.stream().allMatch(r -> r.getLong("id") > 0));
    Result result = Simulation.of(Subject.of("test", system)).seed(1).runs(1).run();

    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.text()).contains("had nothing to check");
  }

  @Test
  void aQueryThatFailsIsNoPass() {
    Result result =
        breaks(
            "no uncaught exception",
            1,
            world -> withOneRow(world).checkAtEnd(world, "any", "select * from u", rows -> true));
    assertThat(result.reason()).contains("Table \"U\" not found");
  }
}
