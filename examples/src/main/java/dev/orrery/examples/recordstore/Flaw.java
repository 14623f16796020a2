package dev.orrery.examples.recordstore;

import java.util.Locale;

/** What can be wrong with the fake store, and the step of the suite that should catch it. */
enum Flaw {
  NONE(0, "nothing"),
  MISSING_TOOL(1, "leaves rebuild out of its list of operations"),
  ANY_VERSION(1, "accepts a client of any version"),
  SILENT(1, "never answers"),
  ACCEPTS_BAD_WRITE(2, "stores a record whatever its fields"),
  KEEPS_REFUSED_WRITE(2, "refuses a bad write, yet stores it"),
  REUSES_ID(2, "gives every record the same id"),
  PRIVATE_WRITES(3, "shows a client only its own records"),
  ASCII_ONLY(3, "loses characters outside ASCII"),
  OLDEST_FIRST(4, "lists the oldest record first"),
  IGNORES_LIMIT(4, "lists more records than were asked for"),
  SEARCH_MINDS_CASE(4, "finds a word only in the case in which it was written"),
  SEARCH_FINDS_ALL(4, "finds every record, whatever the word"),
  INVENTS_RECORD(4, "answers a get of an unknown id with an empty record"),
  STALLS(4, "never answers a search"),
  SORT_BY_WALL_CLOCK(4, "orders the list by its wall clock in whole seconds, then by id"),
  SORT_BY_CLIENT_CLOCK(4, "orders the list by the time that the client gave"),
  SECOND_CLAIM(5, "grants a lease that is held"),
  LEASE_FOREVER(5, "never lets a lease lapse"),
  RENEW_IGNORED(5, "accepts a renewal without extending the lease"),
  ANYONE_HOLDS(5, "lets any client renew or release a lease"),
  SAME_TOKEN(5, "gives every holder the same fencing token"),
  LEASE_ON_WALL_CLOCK(5, "times leases by its wall clock"),
  EXPORT_INCOMPLETE(6, "leaves the newest record out of an export"),
  IMPORT_DUPLICATES(6, "imports a record that it already has"),
  ACCEPTS_TAMPERED(6, "imports without checking the digest"),
  NONSENSE(6, "answers an export with a line that is not JSON"),
  REBUILD_LOSES_WORDS(7, "indexes only the first word of each record in a rebuild"),
  EXITS(7, "exits during a rebuild");

  final int step;
  final String description;

  Flaw(int step, String description) {
    this.step = step;
    this.description = description;
  }

  static Flaw named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean needsClockStep() {
    return this == SORT_BY_WALL_CLOCK
        || this == SORT_BY_CLIENT_CLOCK
        || this == LEASE_ON_WALL_CLOCK;
  }
}
