package dev.orrery.cases;

import static dev.orrery.cases.Cases.broke;
import static dev.orrery.cases.Cases.named;
import static dev.orrery.cases.Cases.passed;
import static dev.orrery.cases.Cases.search;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.Replay;
import dev.orrery.run.ScenarioRun;
import dev.orrery.systems.Kafka;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Loading and compiling Kafka alone takes most of a minute. */
@InHostJvm
@Tag("long")
class KafkaTest {
  private static final String ONCE = "each record is delivered exactly once";

  @Test
  void offsetsOutsideTheTransactionDoubleARecord() {
    Subject careless = named("kafka", "bug=offsets-outside-transaction");
    Result result = broke(ONCE, search(careless, 20).run());
    assertThat(result.reason()).contains("duplicate");
    broke(ONCE, Replay.strict(careless, result.trace()));
  }

  @Test
  void offsetsInsideItDoNot() {
    passed(search(named("kafka"), 200).run());
  }

  @Test
  void aBrokerSurvivesAPowerLossSoonAfterItIsFormatted() {
    SystemDefinition scenario =
        world -> {
          Kafka kafka = Kafka.builder().version("4.2.2").in(world, "broker");
          Script script = world.script();
          script.startAll();
          script.runFor(ofSeconds(8));
          script.powerLoss(kafka);
          script.start(kafka);
          script.runFor(ofSeconds(15));
          script.expect("it is up", kafka.hosts().get(0).isUp());
        };
    passed(ScenarioRun.run(Subject.of("formatted", scenario)));
  }
}
