package dev.orrery.internal.search.explore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Rng;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class VisitedSetTest {
  @Test
  void agreesWithAHashMapAcrossSplits() {
    VisitedSet seen = new VisitedSet(true);
    Map<Long, Integer> plain = new HashMap<>();
    Rng random = new Rng(1);
    for (int i = 0; i < 200_000; i++) {
      long print = Mix.of(7, random.nextInt(100_000));
      assertThat(seen.add(print, i))
          .isEqualTo(plain.putIfAbsent(print, i % VisitedSet.LEVELS) == null);
    }
    plain.forEach((print, level) -> assertThat(seen.levelOf(print)).isEqualTo(level));
    assertThat(seen.levelOf(42)).isEqualTo(-1);
  }

  @Test
  void eachFingerprintIsNewToExactlyOneWorker() {
    VisitedSet seen = new VisitedSet(false);
    List<CompletableFuture<Long>> workers =
        IntStream.range(0, 4)
            .mapToObj(
                worker ->
                    CompletableFuture.supplyAsync(
                        () ->
                            LongStream.range(0, 1_000_000)
                                .filter(i -> seen.add(Mix.of(1, i), 0))
                                .count(),
                        job -> new Thread(job).start()))
            .toList();
    assertThat(workers.stream().mapToLong(CompletableFuture::join).sum()).isEqualTo(1_000_000);
  }
}
