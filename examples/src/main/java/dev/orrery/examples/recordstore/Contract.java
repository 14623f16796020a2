package dev.orrery.examples.recordstore;

import java.util.List;

/** What the suite and any store agree on. */
final class Contract {
  static final int VERSION = 1;
  static final int LONGEST_TEXT = 1000;
  static final List<String> OPERATIONS =
      List.of(
          "claim",
          "delete",
          "export",
          "get",
          "hello",
          "import",
          "list",
          "operations",
          "put",
          "rebuild",
          "release",
          "renew",
          "search",
          "time");

  // The codes of refusals. The first two are JSON-RPC's own.
  static final int NO_SUCH_OPERATION = -32_601;
  static final int INVALID = -32_602;
  static final int NOT_FOUND = 1;
  static final int HELD = 2;
  static final int NOT_HOLDER = 3;
  static final int TAMPERED = 4;
  static final int WRONG_VERSION = 5;

  private Contract() {}
}
