package dev.orrery.internal.util.values;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Seeds;
import dev.orrery.Untracked;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class ValuesTest {
  record Pair(Object left, Object right) {}

  static final class Ring {
    Ring next = this;
    Ring previous = this;
    @Untracked int visits;
  }

  @Test
  void theHashFollowsContentAndNothingElse() {
    assertThat(Hasher.hash(new Pair(List.of(1, 2), Set.of("a", "b"))))
        .isEqualTo(
            Hasher.hash(
                new Pair(new ArrayDeque<>(List.of(1, 2)), new LinkedHashSet<>(List.of("b", "a")))))
        .isNotEqualTo(Hasher.hash(new Pair(List.of(2, 1), Set.of("a", "b"))));
    assertThat(Hasher.hash(Map.of(1, 2, 3, 4))).isNotEqualTo(Hasher.hash(Map.of(1, 4, 3, 2)));
    assertThat(Hasher.hash(new byte[] {0})).isNotEqualTo(Hasher.hash(new byte[] {0, 0}));
  }

  @Test
  void cyclesEndAndUntrackedFieldsDoNotCount() {
    Ring visited = new Ring();
    visited.visits = 3;
    assertThat(Hasher.hash(visited)).isEqualTo(Hasher.hash(new Ring()));
    assertThat(Text.of(visited)).startsWith("Ring[next=Ring[").doesNotContain("visits");
    assertThat(Json.of(visited).toString()).isEqualTo("{\"next\":\"...\",\"previous\":\"...\"}");
  }

  @Test
  void textIsShortSortedAndHarmless() {
    assertThat(Text.of(new Pair(Set.of("b", "a"), Optional.empty())))
        .isEqualTo("Pair[left={a, b}, right=none]");
    assertThat(Text.of(IntStream.range(0, 100).boxed().toList()))
        .isEqualTo("[0, ... 96 more ..., 97, 98, 99]");
    assertThat(Text.of("a\n\033[2J")).isEqualTo("a\\n\\x1b[2J");
    assertThat(Text.of(ofMillis(1500))).isEqualTo("1.5s");
  }

  @Property(tries = 300, seed = "1")
  void drawsStayInTheirRange(
      @ForAll long seed, @ForAll @LongRange(min = 1, max = Long.MAX_VALUE / 2) long bound) {
    assertThat(new Rng(seed).nextLong(bound)).isBetween(0L, bound - 1);
    assertThat(new Rng(seed).logUniform(bound / 2, bound)).isBetween(bound / 2, bound);
    assertThat(Seeds.parse(Seeds.format(seed))).isEqualTo(seed);
  }
}
