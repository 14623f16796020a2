package dev.orrery.examples.lease;

import dev.orrery.World;
import dev.orrery.junit.Simulate;

class LeaseClockSweepTest {
  @Simulate(clockSweep = true, seed = "1", set = "clock=monotonic")
  void survivesEveryStep(World world) {
    Lease.define(world);
  }
}
