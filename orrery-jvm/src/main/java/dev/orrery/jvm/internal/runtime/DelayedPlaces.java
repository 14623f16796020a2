package dev.orrery.jvm.internal.runtime;

import dev.orrery.internal.util.values.Rng;
import dev.orrery.jvm.internal.load.HostCode;
import dev.orrery.jvm.internal.memory.Site;

/**
 * Delay injection: the places in the user's own code at which one life stalls its threads. Other
 * switches fall evenly over all code, so that a mock or a framework, which takes thousands of steps
 * for each of the user's, would get nearly all of them. These need no open sampling window.
 */
final class DelayedPlaces {
  /** Libraries' sites share the bits of the mask, and each arrival there costs a slow call. */
  private static final int MOST_ARRIVALS = 500_000;

  private final HostCode code;
  private final long chosen;
  private long mask;
  private int arrivals;

  /** Draws the places. Most lives have none, and neither has a host among others. */
  DelayedPlaces(HostProcess process) {
    Rng random = Rng.of(process.seed, "delays");
    boolean delays = process.isAlone() && !process.context.isScripted() && random.nextInt(3) == 0;
    this.code = process.host.code;
    long half = random.nextBits();
    long quarter = half & random.nextBits();
    this.chosen = delays ? quarter : 0;
  }

  /** Begins, once there is another thread to run in a delay. */
  void begin() {
    mask = arrivals < MOST_ARRIVALS ? chosen : 0;
  }

  /** The bits of the sites that must be reported. */
  long mask() {
    return mask;
  }

  /** Whether a thread that has come to a site is to be delayed there. */
  boolean delaysAt(Site site) {
    if (mask == 0 || (mask & Site.bitOf(site.place())) == 0) {
      return false;
    } else if (++arrivals == MOST_ARRIVALS) {
      mask = 0;
    }
    return code.isOwn(site.frame());
  }
}
