package dev.orrery.suites.conform;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;

/**
 * A stand-in for the server, with which to test the suite. The same object runs as a node of the
 * simulated world and in a real child process, so it must take the time from its {@link Context}.
 * It gets one request at a time.
 */
@FunctionalInterface
public interface Fake {
  /** Where a fake runs. It may be used only during the request that it came with. */
  interface Context {
    /** The wall clock, which can step. */
    Instant wallClock();

    /** The monotonic clock, in nanoseconds. */
    long nanoTime();

    /** Keeps the reply to this request from being sent. */
    void staySilent();

    /** Sends this line in place of the reply to this request. */
    void sendInstead(String line);

    /** Ends the process with this status, in place of the reply to this request. */
    void exit(int status);
  }

  /** Answers one request. */
  Reply handle(String operation, JsonNode parameters, Context context);
}
