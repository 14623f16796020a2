package dev.orrery.internal.engine;

import dev.orrery.trace.Step.NameFault.LookUps;
import java.time.Duration;

/**
 * The faults of hosts' names and addresses, and how long they echo. A correct program goes on
 * seeing such a fault for as long as its runtime caches an answer, so liveness is not judged until
 * a cache with the usual settings has forgotten.
 */
final class NameService {
  /** The JDK keeps an address for 30 s. */
  private static final long ADDRESS_KEPT = Duration.ofSeconds(30).toNanos();

  /** A look-up that hangs may take 5 s more to fail, and the JDK keeps a failure for 10 s. */
  private static final long FAILURE_KEPT = Duration.ofSeconds(15).toNanos();

  private static final String FAILED_LOOK_UP = "a look-up that fails";

  private final Simulator simulator;
  private long staleUntil;

  NameService(Simulator simulator) {
    this.simulator = simulator;
  }

  void setLookUps(NodeState host, LookUps lookUps) {
    if (host.lookUps != LookUps.WORK) {
      staleFor(FAILURE_KEPT);
    }
    host.lookUps = lookUps;
    if (lookUps != LookUps.WORK) {
      simulator.requirements.suspect(
          FAILED_LOOK_UP,
          "no name is ever looked up while look-ups fail. The JDK keeps an address for 30 s, so"
              + " lengthen the fault phase, or allow restarts");
    }
  }

  /** What becomes of a look-up that a host makes now. */
  LookUps lookUp(NodeState host) {
    if (host.lookUps != LookUps.WORK) {
      simulator.requirements.meet(FAILED_LOOK_UP);
    }
    return host.lookUps;
  }

  void changeAddress(NodeState host) {
    host.addressChanges++;
    staleFor(ADDRESS_KEPT);
  }

  /** When no usual cache holds an answer that a fault has made wrong. */
  long staleUntil() {
    return staleUntil;
  }

  private void staleFor(long nanos) {
    staleUntil = Math.max(staleUntil, simulator.now() + nanos);
  }
}
