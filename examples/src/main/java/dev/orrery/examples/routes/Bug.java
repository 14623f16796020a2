package dev.orrery.examples.routes;

/** Planted bugs, one for each property that no timer can break. */
enum Bug {
  NONE,
  /** A relay that loses its route says nothing. */
  SILENT_LOSS,
  /** A relay that moves takes its new next hop's claims, even older ones. */
  MOVE_RESETS_CLAIMS,
  /** A relay takes a path that it is already on. */
  NO_LOOP_CHECK,
  /** A relay never forgets a dead hop. */
  NEVER_FORGET
}
