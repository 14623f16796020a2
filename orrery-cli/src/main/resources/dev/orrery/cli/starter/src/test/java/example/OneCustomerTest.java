package example;

import dev.orrery.Link;
import dev.orrery.Messages;
import dev.orrery.Script;
import dev.orrery.World;
import dev.orrery.junit.Explore;
import dev.orrery.junit.Scenario;
import java.time.Duration;

class OneCustomerTest {
  @Explore
  void survivesEveryOrder(World world) {
    var account = world.node("account", Account::new);
    var customer = world.node("customer", () -> new Customer(account.id()));
    world.action("pay", customer, Customer::pay).when(Customer::isIdle).atMost(2);
    world.network(Link.unordered().loss(0.2));
    world.always("no coin is made up", () -> account.state().balance() <= customer.state().paid());
    world.bounds().within(() -> world.inFlight().size() <= 3);
  }

  @Scenario
  void aLostReceiptIsAskedForAgain(World world) {
    var account = world.node("account", Account::new);
    var customer = world.node("customer", () -> new Customer(account.id()));

    Script script = world.script();
    script.startAll();
    script.call(customer, "pay", Customer::pay);
    script.deliver(Messages.link(customer, account));
    script.drop(Messages.link(account, customer));
    script.advance(Duration.ofSeconds(1));
    script.deliverUntilQuiet();
    script.expect("the balance", 1, account.state().balance());
  }
}
