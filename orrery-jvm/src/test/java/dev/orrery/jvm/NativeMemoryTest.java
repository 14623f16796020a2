package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.exec.ChildJvm;
import dev.orrery.junit.InHostJvm;
import java.lang.foreign.Arena;
import org.junit.jupiter.api.Test;

@InHostJvm
class NativeMemoryTest {
  /** So large that the C library gives it back to the system as soon as it is freed. */
  private static final long BLOCK = 40 << 20;

  private static void allocate() throws InterruptedException {
    Arena.ofShared().allocate(BLOCK);
    Arena.ofConfined().allocate(BLOCK);
    Arena.global().allocate(BLOCK);
    Arena.ofAuto().allocate(1);
    try (Arena closed = Arena.ofShared()) {
      closed.allocate(1);
    }
    Runs.idle();
  }

  @Test
  void arenasThatAHostLeavesOpenEndWithIt() {
    Runs.passes(world -> world.host("a", NativeMemoryTest::allocate), 1);
    long before = ChildJvm.anonymousBytes();
    Runs.passes(world -> world.host("a", NativeMemoryTest::allocate), 20);
    System.gc();
    assertThat(before).isPositive();
    assertThat(ChildJvm.anonymousBytes() - before).isLessThan(15 * BLOCK);
  }
}
