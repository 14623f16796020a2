package dev.orrery.internal.util.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class StateCopyTest {
  record Pair(Object left, Object right) {}

  static final class Cell {
    final List<Object> items = new ArrayList<>();
    final IntSupplier size = () -> items.size();
    Cell next;
  }

  private static Object draw(Random random, int depth) {
    Supplier<List<Object>> some =
        () -> IntStream.range(0, random.nextInt(3)).mapToObj(i -> draw(random, depth + 1)).toList();
    return switch (random.nextInt(depth > 2 ? 3 : 9)) {
      case 0 -> random.nextInt(2);
      case 1 -> (long) random.nextInt(2);
      case 2 -> "ab".substring(random.nextInt(3));
      case 3 -> new ArrayList<>(some.get());
      case 4 -> some.get();
      case 5 -> new HashSet<>(some.get());
      case 6 -> Optional.of(draw(random, depth + 1));
      case 7 -> new HashMap<>(Map.of("k", draw(random, depth + 1)));
      default -> new Pair(draw(random, depth + 1), draw(random, depth + 1));
    };
  }

  @Property(tries = 30, seed = "1")
  void fingerprintsAgreeWithEqualsAndCopiesWithTheirOriginals(@ForAll long seed) {
    Random random = new Random(seed);
    Map<Long, Object> byPrint = new HashMap<>();
    Set<Object> distinct = new HashSet<>();
    for (int i = 0; i < 300; i++) {
      Object value = draw(random, 0);
      Object copy = Copier.copy(value, null, Set.of());
      assertThat(copy).isEqualTo(value);
      assertThat(byPrint.computeIfAbsent(StateFingerprint.of(copy), print -> value))
          .isEqualTo(value);
      distinct.add(value);
      Set<Object> owned = Collections.newSetFromMap(new IdentityHashMap<>());
      StateFingerprint.claim(value, owned);
      StateFingerprint.claim(copy, owned);
    }
    assertThat(byPrint).hasSameSizeAs(distinct);
  }

  @Test
  void cyclesAndLambdasAreCopiedWhole() {
    Cell cell = new Cell();
    cell.next = cell;
    Cell copy = Copier.copy(cell, null, Set.of());
    assertThat(StateFingerprint.of(copy)).isEqualTo(StateFingerprint.of(cell));
    copy.items.add(1);
    assertThat(copy.next).isSameAs(copy);
    assertThat(List.of(copy.size.getAsInt(), cell.size.getAsInt())).containsExactly(1, 0);
  }

  @Test
  void oneObjectTwiceDiffersFromTwoEqualOnesAndOrderCountsWhereItIsKept() {
    Cell cell = new Cell();
    assertThat(StateFingerprint.of(new Pair(cell, cell)))
        .isNotEqualTo(StateFingerprint.of(new Pair(cell, new Cell())));
    assertThat(StateFingerprint.of(new LinkedHashSet<>(List.of(1, 2))))
        .isNotEqualTo(StateFingerprint.of(new LinkedHashSet<>(List.of(2, 1))));
  }
}
