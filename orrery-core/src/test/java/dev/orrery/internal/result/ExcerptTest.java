package dev.orrery.internal.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ExcerptTest {
  private static List<String> items(Random random) {
    return new ArrayList<>(
        Stream.generate(() -> "k" + random.nextInt(999) + "=" + "v".repeat(random.nextInt(40)))
            .limit(1 + random.nextInt(30))
            .toList());
  }

  @Property(tries = 300, seed = "1")
  void theItemThatMattersIsKeptWhereverItLies(
      @ForAll long seed, @ForAll @IntRange(min = 30, max = 120) int width) {
    Random random = new Random(seed);
    List<String> items = items(random);
    items.add(random.nextInt(items.size() + 1), "order=17");
    assertThat(Excerpt.of(String.join("; ", items), width, item -> item.contains("order") ? 1 : 0))
        .contains("order=17")
        .hasSizeLessThanOrEqualTo(width);
  }

  @Property(tries = 300, seed = "1")
  void aChangeShowsWhatDiffers(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> items = items(random);
    items.add(random.nextInt(items.size() + 1), "key=old");
    String before = String.join(", ", items);
    assertThat(Excerpt.change(before, before.replace("old", "new"), 60))
        .containsSubsequence("key=old", " -> ", "key=new");
  }

  @Test
  void aChangeInsideOneLongItemIsShownFromNearItsPlace() {
    String start = "x".repeat(200);
    assertThat(Excerpt.change(start + "old", start + "new", 30))
        .containsSubsequence("old -> ", "new");
  }
}
