package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.junit.InHostJvm;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@InHostJvm
class ThreadTableTest {
  private static void raceForAFlag() throws InterruptedException {
    AtomicBoolean taken = new AtomicBoolean();
    AtomicInteger winners = new AtomicInteger();
    Runnable take =
        () -> {
          if (!taken.get()) {
            taken.compareAndSet(false, true);
            winners.incrementAndGet();
          }
        };
    Runs.together(take::run, take::run);
    Runs.check("one wins", winners.get() == 1);
  }

  @Test
  void aCallOnAnAtomicVariableShowsWhatItChanged() {
    assertThat(Runs.breaks(Runs.host(ThreadTableTest::raceForAFlag), 200).text())
        .contains(
            "calls AtomicBoolean.get = false",
            "calls AtomicBoolean.compareAndSet: false -> true",
            "calls AtomicBoolean.compareAndSet, which leaves it true",
            "calls AtomicInteger.incrementAndGet: 1 -> 2");
  }
}
