package dev.orrery.jvm.internal.os;

import dev.orrery.jvm.internal.boot.Bridge;
import java.util.Map;

/** Turns calls to the assertions of Antithesis's Java SDK into properties. */
final class Antithesis {
  private Antithesis() {}

  static void take(Self host, String method, Object[] arguments) {
    // Each ends with the property's name and then its details.
    if (arguments.length < 2 || !(arguments[arguments.length - 2] instanceof String property)) {
      unsupported(method);
      return;
    }
    switch (method) {
      case "reachable" -> host.sometimes(property, true);
      case "unreachable" -> host.always(property, false);
      default -> {
        boolean holds = holds(method, arguments);
        if (method.startsWith("always")) {
          host.always(property, holds);
        } else {
          host.sometimes(property, holds);
        }
      }
    }
  }

  private static boolean holds(String method, Object[] arguments) {
    return switch (method.replaceFirst("^(always|sometimes)", "")) {
      case "", "OrUnreachable" -> (Boolean) arguments[0];
      case "GreaterThan" -> compare(arguments) > 0;
      case "GreaterThanOrEqualTo" -> compare(arguments) >= 0;
      case "LessThan" -> compare(arguments) < 0;
      case "LessThanOrEqualTo" -> compare(arguments) <= 0;
      case "Some" -> ((Map<?, ?>) arguments[0]).containsValue(true);
      case "All" -> !((Map<?, ?>) arguments[0]).containsValue(false);
      default -> unsupported(method);
    };
  }

  private static int compare(Object[] arguments) {
    Number left = (Number) arguments[0];
    Number right = (Number) arguments[1];
    int roughly = Double.compare(left.doubleValue(), right.doubleValue());
    return roughly != 0 ? roughly : Long.compare(left.longValue(), right.longValue());
  }

  private static boolean unsupported(String method) {
    Bridge.guard("com.antithesis.sdk.Assert." + method);
    return true;
  }
}
