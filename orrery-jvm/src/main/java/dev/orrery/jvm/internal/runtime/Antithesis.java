package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.spi.Requirements;
import dev.orrery.jvm.internal.boot.Bridge;
import java.util.Map;

/**
 * Turns the assertions of Antithesis's Java SDK into properties, with the meaning that the SDK
 * gives them.
 */
final class Antithesis {
  // The places of rawAssert's arguments.
  private static final int TYPE = 0;
  private static final int CONDITION = 8;
  private static final int MESSAGE = 9;
  private static final int HIT = 11;
  private static final int MUST_HIT = 12;

  private final HostProcess process;

  Antithesis(HostProcess process) {
    this.process = process;
  }

  /** Makes an assertion known before it is met, since most kinds must be met in some run. */
  void declare(String method, String message) {
    if (method.equals("reachable") || method.startsWith("sometimes")) {
      process.context.sometimes(message, false);
    } else if (method.startsWith("always") && !method.equals("alwaysOrUnreachable")) {
      process
          .context
          .requirements()
          .miss(
              "assertion " + message,
              new Requirements.Gap(
                  "the assertion '"
                      + message
                      + "' is never reached. Use alwaysOrUnreachable if it need not be",
                  1));
    }
  }

  /** Takes a call of the SDK's method of this name. */
  void take(String method, Object[] arguments) {
    if (method.equals("rawAssert")) {
      takeRaw(arguments);
    } else if (!method.equals("rawGuidance")) {
      // Each of the others ends with the property's name and then its details.
      take(method, String.valueOf(arguments[arguments.length - 2]), holds(method, arguments));
    }
  }

  private void takeRaw(Object[] arguments) {
    boolean mustHit = (Boolean) arguments[MUST_HIT];
    String method =
        switch (((Enum<?>) arguments[TYPE]).name()) {
          case "Always" -> mustHit ? "always" : "alwaysOrUnreachable";
          case "Sometimes" -> "sometimes";
          default -> mustHit ? "reachable" : "unreachable";
        };
    String message = String.valueOf(arguments[MESSAGE]);
    if ((Boolean) arguments[HIT]) {
      take(method, message, (Boolean) arguments[CONDITION]);
    } else {
      HostHandle.outside(() -> declare(method, message));
    }
  }

  private void take(String method, String message, boolean holds) {
    if (method.startsWith("always") || method.equals("unreachable")) {
      HostHandle.outside(() -> process.context.requirements().meet("assertion " + message));
      process.handle.always(message, holds && !method.equals("unreachable"));
    } else {
      process.handle.sometimes(message, holds || method.equals("reachable"));
    }
  }

  private static boolean holds(String method, Object[] arguments) {
    return switch (method.replaceFirst("^(always|sometimes)", "")) {
      case "reachable", "unreachable" -> true;
      case "", "OrUnreachable" -> (Boolean) arguments[0];
      case "GreaterThan" -> number(arguments[0]) > number(arguments[1]);
      case "GreaterThanOrEqualTo" -> number(arguments[0]) >= number(arguments[1]);
      case "LessThan" -> number(arguments[0]) < number(arguments[1]);
      case "LessThanOrEqualTo" -> number(arguments[0]) <= number(arguments[1]);
      case "Some" -> ((Map<?, ?>) arguments[0]).containsValue(true);
      case "All" -> !((Map<?, ?>) arguments[0]).containsValue(false);
      default -> unsupported(method);
    };
  }

  /** The SDK compares every kind of number as a double. */
  private static double number(Object argument) {
    return ((Number) argument).doubleValue();
  }

  private static boolean unsupported(String method) {
    Bridge.guard("com.antithesis.sdk.Assert." + method);
    return true;
  }
}
