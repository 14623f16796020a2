package dev.orrery.suites.conform;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A step's access to the server, to checks and to time. A failed check fails the step, which goes
 * on to its other checks. A step must tell the time and wait through its session, so that a
 * simulation can skip the waiting and a clock sweep can step the client's clock.
 */
public interface Session {
  /** The client that all steps share. */
  Client client();

  /** A client with a connection of its own. Over standard input and output there is only one. */
  Client newClient();

  /** Checks a condition, and returns it. */
  boolean check(String what, boolean holds);

  /** Checks that two values are equal, and says whether they are. */
  <T> boolean check(String what, T expected, @Nullable T actual);

  /** Checks that the server did as asked, and returns the result. A refusal ends the step. */
  JsonNode accepted(String what, Reply reply);

  /** Checks that the server refused with this code, and says whether it did. */
  boolean refused(String what, int code, Reply reply);

  /** Checks a condition without which the step cannot go on. */
  void require(String what, boolean holds);

  /**
   * Ends the step as "could not run" unless a condition holds that is no fault of the server's,
   * such as that a slow machine has not used up a lease.
   */
  void assume(String what, boolean holds);

  /** Ends the step as "not run", for instance because the server lacks an optional feature. */
  void skip(String why);

  /** Waits, by the client's monotonic clock. */
  void sleep(Duration time);

  /** The time since the run began, by the client's monotonic clock. */
  Duration elapsed();

  /** The client's wall clock. */
  Instant wallClock();
}
