package dev.orrery.suites.conform;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.internal.util.values.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The server under test, real or simulated, together with the client's clocks. */
interface Target {
  /** The server gave no proper reply. */
  final class NoReply extends Exception {
    NoReply(String why) {
      super(why, null, false, false);
    }

    static NoReply silence(Duration limit) {
      return new NoReply("the server was silent for " + Text.duration(limit.toNanos()));
    }

    static String exited(int status) {
      return "the server exited with status " + status;
    }
  }

  /** Makes a call for the client of this number, from 0. */
  Reply call(int client, String operation, JsonNode parameters) throws NoReply;

  void sleep(Duration time);

  long nanoTime();

  Instant wallClock();

  /** Why no call can succeed any more, if that is so. */
  Optional<String> whyGone();

  /** Hears how a step ended, and may add to it. */
  StepResult ended(StepResult result);
}
