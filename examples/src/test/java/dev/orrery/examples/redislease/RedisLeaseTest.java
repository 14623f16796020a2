package dev.orrery.examples.redislease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.suites.conform.Conformance;
import org.junit.jupiter.api.Test;

class RedisLeaseTest {
  /** Skips where Redis or libfaketime is missing, except in CI, which installs them. */
  private static Result installed(Result result) {
    assumeFalse(
        result.text().contains("apt-get install") && !Boolean.getBoolean("orrery.requireShared"),
        result.text());
    return result;
  }

  private static Conformance suite() {
    return Conformance.named("redis-lease").with("timeout", "60s");
  }

  @Test
  void redisPassesOnASteadyClock() {
    Result result = installed(suite().with("lease", "2s").run());
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  @Test
  void redisGrantsALeaseTwiceAfterAStepForward() {
    Result result = installed(suite().with("only", "2").clockSweep());
    assertThat(result.property()).as(result.text()).isEqualTo("step 2: one holder at a time");
    assertThat(result.reason()).contains("server steps forward", "a lease is not granted twice");
  }
}
