package dev.orrery.internal.spi;

import dev.orrery.ThisHost;
import java.time.Duration;

/** The handle of a host, as the code that runs an ordinary test in it sees it. */
public interface TestHost extends ThisHost {
  /**
   * Makes it a violation of {@link Failure#TEST_ENDS} for the host to go on for ever. It has at
   * least this much simulated time, and more while it does little in it.
   */
  void mustEnd(Duration patience);

  /** Notes that the test has passed, which is in doubt if a thread has yet to make an assertion. */
  void testEnded();

  /** Ends the run, and does not return. */
  void stop(Failure failure);
}
