package example;

import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.World;
import dev.orrery.junit.Simulate;

class AccountTest {
  @Simulate(runs = 1_000)
  void eachDepositCountsOnce(World world) {
    var account = world.node("account", Account::new);
    var customers = world.nodes("customer", 2, () -> new Customer(account.id()));
    world.action("pay", customers, Customer::pay).when(Customer::isIdle).atMost(10);
    world.network(Link.unordered().loss(0.2));
    world.allow(Fault.partition());

    world.always(
        "no coin is made up",
        () ->
            account.state().balance()
                <= customers.states().stream().mapToInt(Customer::paid).sum());
    world.eventually("everyone has a receipt", () -> customers.all(Customer::isIdle));
    world.sometimes("several deposits arrive", () -> account.state().balance() > 2);
  }
}
