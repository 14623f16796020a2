package dev.orrery.examples.recordstore;

import dev.orrery.run.Catalog;
import dev.orrery.suites.conform.Suite;
import dev.orrery.suites.conform.SuiteDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;

/** The {@code record-store} suite. */
public final class RecordStoreSuite implements SuiteDefinition, Catalog {
  @Override
  public List<Item> suites() {
    return List.of(new Item("record-store", "Records, search, leases and exports", this));
  }

  @Override
  public void declare(Suite suite) {
    Duration lease = suite.duration("lease", "2s", "how long a lease lasts");
    RecordSteps records = new RecordSteps();

    var handshake = suite.step("handshake and operations", records::handshake);
    var writes = suite.step("writes", records::write).needs(handshake);
    List<Suite.Step> steps =
        List.of(
            handshake,
            writes,
            suite.step("a new client sees them", records::readAsNewClient).needs(writes),
            suite.step("search, get and list", records::query).needs(writes),
            suite.step("leases", s -> new LeaseStep(s, lease).run()).needs(handshake),
            suite.step("export and import", records::exportAndImport).needs(writes),
            suite.step("index rebuild", records::rebuild).needs(writes));

    suite.serverClock(client -> Instant.parse(client.call("time").result().asText()));
    suite.fake(flaw -> new FakeStore(Flaw.named(flaw)));
    for (Flaw flaw : EnumSet.complementOf(EnumSet.of(Flaw.NONE))) {
      if (flaw.needsClockStep()) {
        suite.clockFlaw(flaw.label(), steps.get(flaw.step - 1), flaw.description);
      } else {
        suite.flaw(flaw.label(), steps.get(flaw.step - 1), flaw.description);
      }
    }
  }
}
