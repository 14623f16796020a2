package dev.orrery.examples.recordstore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.suites.conform.Fake;
import dev.orrery.suites.conform.Reply;
import java.util.List;

/** A record store in memory, sound or with one flaw. */
final class FakeStore implements Fake {
  private final Flaw flaw;
  private final Records records;
  private final Leases leases;
  private int sessions;

  FakeStore(Flaw flaw) {
    this.flaw = flaw;
    this.records = new Records(flaw);
    this.leases = new Leases(flaw);
  }

  @Override
  public Reply handle(String operation, JsonNode parameters, Context context) {
    if (flaw == Flaw.SILENT || (flaw == Flaw.STALLS && operation.equals("search"))) {
      context.staySilent();
    } else if (flaw == Flaw.NONSENSE && operation.equals("export")) {
      context.sendInstead("Exporting, please wait...");
    } else if (flaw == Flaw.EXITS && operation.equals("rebuild")) {
      context.exit(3);
    }
    try {
      return Reply.ok(perform(operation, parameters, context));
    } catch (Refusal refusal) {
      return new Reply.Refused(refusal.code, String.valueOf(refusal.getMessage()));
    }
  }

  private Object perform(String operation, JsonNode parameters, Context context) {
    return switch (operation) {
      case "hello" -> hello(parameters);
      case "operations" -> operations();
      case "time" -> context.wallClock().toString();
      case "put" -> records.put(parameters, context.wallClock());
      case "get" -> records.get(parameters);
      case "delete" -> records.delete(parameters);
      case "list" -> records.list(parameters);
      case "search" -> records.search(parameters);
      case "export" -> records.export();
      case "import" -> records.restore(parameters);
      case "rebuild" -> records.rebuild();
      case "claim" -> leases.claim(parameters, context);
      case "renew" -> leases.renew(parameters, context);
      case "release" -> leases.release(parameters, context);
      default -> throw new Refusal(Contract.NO_SUCH_OPERATION, "no operation " + operation);
    };
  }

  private record Welcome(int version, String session) {}

  private Welcome hello(JsonNode parameters) {
    if (parameters.path("version").asInt() != Contract.VERSION && flaw != Flaw.ANY_VERSION) {
      throw new Refusal(Contract.WRONG_VERSION, "only version " + Contract.VERSION + " is spoken");
    }
    return new Welcome(Contract.VERSION, "s" + ++sessions);
  }

  private List<String> operations() {
    return Contract.OPERATIONS.stream()
        .filter(name -> flaw != Flaw.MISSING_TOOL || !name.equals("rebuild"))
        .toList();
  }
}
