package dev.orrery.cases;

import static dev.orrery.cases.Cases.named;
import static dev.orrery.cases.Cases.passed;
import static dev.orrery.cases.Cases.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.junit.InHostJvm;
import org.junit.jupiter.api.Test;

/**
 * The hashes of short campaigns of hosts. One changes with what the scheduler, the rewriter, the
 * network or the disk does, and stored traces of hosts then no longer replay.
 */
@InHostJvm
class PinnedHashesTest {
  @Test
  void theJdksHttpClientAndServer() {
    assertThat(hash(named("http", "idempotent=yes"), 8)).isEqualTo("638fac51fbe50f63");
  }

  @Test
  void nettysSelectorsUnderBackPressure() {
    assertThat(hash(named("netty-echo"), 4)).isEqualTo("6f7a77c85c16cb31");
  }

  @Test
  void h2sFilesUnderPowerLoss() {
    assertThat(hash(named("h2", "transfers=6"), 3)).isEqualTo("0914f3906ab344f7");
  }

  @Test
  void datagramsBlockingSocketsAndAFailingDisk() {
    Result result = passed(search(Subject.of("mix", SystemCallMix::define), 24).run());
    assertThat(result.text()).contains("disk-full", "disk-error", "sync-failure", "power-loss");
    assertThat(result.hash()).isEqualTo("3a532433ce6f4d07");
  }

  private static String hash(Subject subject, int runs) {
    return passed(search(subject, runs).run()).hash();
  }
}
