package dev.orrery.examples.recordstore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.suites.conform.Fake;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The fake store's leases. Each grant has a fencing token that is greater than all before it. */
final class Leases {
  private record Lease(String holder, int token, long ends) {}

  private final Flaw flaw;
  private final Map<String, Lease> byName = new TreeMap<>();
  private int lastToken;

  Leases(Flaw flaw) {
    this.flaw = flaw;
  }

  int claim(JsonNode parameters, Fake.Context context) {
    long ends = now(context) + Refusal.positive(parameters, "millis");
    if (current(parameters, context).isPresent() && flaw != Flaw.SECOND_CLAIM) {
      throw new Refusal(Contract.HELD, "the lease is held");
    }
    int token = flaw == Flaw.SAME_TOKEN ? 1 : ++lastToken;
    byName.put(name(parameters), new Lease(Refusal.text(parameters, "session"), token, ends));
    return token;
  }

  int renew(JsonNode parameters, Fake.Context context) {
    Lease lease = own(parameters, context);
    long ends = now(context) + Refusal.positive(parameters, "millis");
    if (flaw != Flaw.RENEW_IGNORED) {
      byName.put(name(parameters), new Lease(lease.holder(), lease.token(), ends));
    }
    return lease.token();
  }

  int release(JsonNode parameters, Fake.Context context) {
    Lease lease = own(parameters, context);
    byName.remove(name(parameters));
    return lease.token();
  }

  private Lease own(JsonNode parameters, Fake.Context context) {
    String session = Refusal.text(parameters, "session");
    return current(parameters, context)
        .filter(lease -> lease.holder().equals(session) || flaw == Flaw.ANYONE_HOLDS)
        .orElseThrow(() -> new Refusal(Contract.NOT_HOLDER, "this client does not hold the lease"));
  }

  private Optional<Lease> current(JsonNode parameters, Fake.Context context) {
    return Optional.ofNullable(byName.get(name(parameters)))
        .filter(lease -> now(context) < lease.ends() || flaw == Flaw.LEASE_FOREVER);
  }

  private static String name(JsonNode parameters) {
    return Refusal.text(parameters, "name");
  }

  /** In milliseconds. */
  private long now(Fake.Context context) {
    return flaw == Flaw.LEASE_ON_WALL_CLOCK
        ? context.wallClock().toEpochMilli()
        : Math.floorDiv(context.nanoTime(), 1_000_000);
  }
}
