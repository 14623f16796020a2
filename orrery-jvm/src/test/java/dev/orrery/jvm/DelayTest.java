package dev.orrery.jvm;

import dev.orrery.SystemDefinition;
import dev.orrery.junit.InHostJvm;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** A refresh comes a few milliseconds before a removal, and long after the watching has ended. */
@InHostJvm
class DelayTest {
  private enum Refresh {
    ATOMIC,
    ON_TWO_LINES,
    ON_ONE_LINE
  }

  private static SystemDefinition cache(Refresh refresh) {
    return Runs.host(
        () -> {
          Map<String, Integer> cache = new ConcurrentHashMap<>(Map.of("key", 0));
          Runs.together(
              () -> {
                useUpTheWatching();
                Thread.sleep(100);
                if (refresh == Refresh.ATOMIC) {
                  cache.replace("key", 1);
                } else if (refresh == Refresh.ON_ONE_LINE) {
                  var _ = cache.containsKey("key") && cache.put("key", 1) != null;
                } else if (cache.containsKey("key")) {
                  cache.put("key", 1);
                }
              },
              () -> {
                Thread.sleep(104);
                cache.remove("key");
              });
          Runs.check("it stays removed", cache.isEmpty());
        });
  }

  private static void useUpTheWatching() {
    int[] cells = new int[1];
    for (int i = 0; i < 100_000; i++) {
      cells[0]++;
    }
  }

  @Test
  void aDelayLetsALaterTimerIntoTheGap() {
    Runs.breaks(cache(Refresh.ON_TWO_LINES), 100);
  }

  @Test
  void alsoBetweenTwoCallsOfOneLine() {
    Runs.breaks(cache(Refresh.ON_ONE_LINE), 100);
  }

  @Test
  void andBreaksNothingThatIsAtomic() {
    Runs.passes(cache(Refresh.ATOMIC), 40);
  }
}
