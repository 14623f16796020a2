package dev.orrery.cases.support;

import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.ThisHost;
import java.time.Duration;

/**
 * Lets a host say that it has just got something done, and a property ask how long ago that was.
 */
public final class Progress {
  private static final String KEY = "progressAt";

  private Progress() {}

  /** Called by a host's code. */
  public static void made() {
    ThisHost.get().publish(KEY, System.nanoTime());
  }

  /** Whether each of some hosts, unless it is lost for good, has made progress within a time. */
  public static boolean within(Duration time, NodeGroup<Host> hosts) {
    return hosts.members().stream().allMatch(host -> host.isLost() || isRecent(host, time));
  }

  private static boolean isRecent(NodeRef<Host> host, Duration time) {
    return host.isUp()
        && host.state()
            .value(KEY, long.class)
            .filter(at -> host.nanoTime() - at <= time.toNanos())
            .isPresent();
  }
}
