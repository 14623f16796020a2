package dev.orrery.internal.util.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FieldHasherTest {
  record Everything(
      int a, long b, boolean c, char d, double e, byte f, String g, List<Everything> h) {}

  @Test
  void aClassHashesTheSameBeforeAndAfterItIsCompiled() {
    Everything inner =
        new Everything(-1, Long.MIN_VALUE, true, 'x', 0.5, (byte) -3, null, List.of());
    Everything value = new Everything(7, 8, false, 'y', -1, (byte) 4, "text", List.of(inner));
    long first = Hasher.hash(value);
    assertThat(Shape.of(value).fieldHasher).isNull();
    assertThat(LongStream.range(0, Hasher.HOT).map(i -> Hasher.hash(value))).containsOnly(first);
    assertThat(Shape.of(value).fieldHasher).isNotNull();
  }
}
