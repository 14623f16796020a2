package dev.orrery.examples.tutorial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.Messages;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.World;
import dev.orrery.examples.tutorial.Bank.Customer;
import dev.orrery.examples.tutorial.Bank.Teller;
import dev.orrery.junit.Explore;
import dev.orrery.junit.Scenario;
import dev.orrery.junit.Simulate;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BankTest {
  static void bank(World world) {
    boolean remembers =
        world.option("remembers", "whether deposits are remembered", "yes", "no").equals("yes");
    var teller = world.node("teller", () -> new Teller(remembers));
    var customer = world.node("customer", () -> new Customer(teller.id()));
    world.network(Link.unordered().loss(0.2));
    world.allow(Fault.partition());
    world.always("paid in once", () -> teller.state().balance <= 10);
    world.eventually("the customer is answered", () -> customer.state().done == 1);
  }

  @Simulate(runs = 1000)
  void survivesRandomFaults(World world) {
    bank(world);
  }

  @Explore
  void survivesEveryOrder(World world) {
    bank(world);
    world.bounds().within(() -> world.inFlight().size() <= 4);
  }

  @Scenario
  void aLostAnswerIsAskedForAgain(World world) {
    bank(world);
    Script script = world.script();
    script.startAll();
    script.deliver(Messages.any());
    script.drop(Messages.any().ofType(Bank.Done.class));
    script.advance(Duration.ofSeconds(1));
    script.deliverUntilQuiet();
    script.settle();
  }

  @Test
  void theForgetfulTellerIsCaught() throws IOException {
    Subject forgetful = Subject.of("bank", BankTest::bank).with("remembers", "no");
    Result result = Simulation.of(forgetful).seed(1).run();
    assertThat(result.property()).isEqualTo("paid in once");
    assertThat(Replay.lenient(forgetful.with("remembers", "yes"), result.trace()).verdict())
        .isEqualTo(Verdict.PASSED);
    assertThat(Files.readString(Path.of("../docs/tutorial.md"))).contains(result.text());
  }
}
