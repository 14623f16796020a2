package dev.orrery.suites.conform;

import static java.time.Duration.ofMillis;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;

/** The smallest whole suite. */
final class CounterSuite implements SuiteDefinition {
  @Override
  public void declare(Suite suite) {
    var start = suite.step("starts at zero", s -> s.check("the count", 0, count(s, "read")));
    var add =
        suite
            .step(
                "counts",
                s -> {
                  s.check("an add gives the new count", 1, count(s, "add"));
                  s.sleep(ofMillis(50));
                  s.check("a read gives the same", 1, count(s, "read"));
                })
            .needs(start);

    suite.fake(FakeCounter::new);
    suite.flaw("double", add, "adds two");
    suite.clockFlaw("forgetful", add, "forgets a count that its wall clock says is a minute old");
    suite.serverClock(client -> Instant.parse(client.call("time").result().asText()));
  }

  private static int count(Session s, String operation) {
    return s.accepted(operation + " is accepted", s.client().call(operation)).asInt();
  }

  static final class FakeCounter implements Fake {
    private final String flaw;
    private int count;
    private Instant added = Instant.EPOCH;

    FakeCounter(String flaw) {
      this.flaw = flaw;
    }

    @Override
    public Reply handle(String operation, JsonNode parameters, Context context) {
      Instant now = context.wallClock();
      if (operation.equals("add")) {
        count += flaw.equals("double") ? 2 : 1;
        added = now;
      }
      boolean forgotten = flaw.equals("forgetful") && now.isAfter(added.plusSeconds(60));
      return Reply.ok(operation.equals("time") ? now.toString() : forgotten ? 0 : count);
    }
  }
}
