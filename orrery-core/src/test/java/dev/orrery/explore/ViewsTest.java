package dev.orrery.explore;

import static dev.orrery.Verdict.PASSED;
import static dev.orrery.Verdict.VIOLATED;
import static dev.orrery.explore.Toy.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.NodeRef;
import dev.orrery.SystemDefinition;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A field that is a view of another shows the same in a search as in an ordinary run. */
class ViewsTest {
  /**
   * @param change changes something, by a number that grows
   * @param view what the change should show through
   */
  record Viewed(Consumer<Integer> change, Supplier<Object> view) {}

  private static <C extends Collection<Integer>> Supplier<Viewed> adding(
      Supplier<C> empty, Function<C, Object> viewOf) {
    return () -> {
      C items = empty.get();
      Object view = viewOf.apply(items);
      return new Viewed(items::add, () -> view.toString());
    };
  }

  private static <M extends Map<Integer, Integer>> Supplier<Viewed> putting(
      Supplier<M> empty, Function<M, Object> viewOf) {
    return () -> {
      M map = empty.get();
      Object view = viewOf.apply(map);
      return new Viewed(n -> map.put(n, -n), () -> view.toString());
    };
  }

  private static Supplier<Viewed> removing(Supplier<Collection<Integer>> empty) {
    return () -> {
      Collection<Integer> items = empty.get();
      items.addAll(List.of(1, 2, 3, 4, 5, 6));
      Iterator<Integer> cursor = items.iterator();
      return new Viewed(
          n -> {
            if (cursor.next() % 2 == 0) {
              cursor.remove();
            }
          },
          items::toString);
    };
  }

  private static Viewed sublist() {
    List<Integer> list = new ArrayList<>(List.of(7, 8, 9));
    list.add(10);
    return new Viewed(list.subList(1, 2)::add, list::toString);
  }

  private static Viewed array() {
    Integer[] array = {0, 0};
    List<Integer> list = Arrays.asList(array);
    return new Viewed(n -> array[0] = n, list::toString);
  }

  private static Viewed buffer() {
    byte[] bytes = new byte[8];
    ByteBuffer slice = ByteBuffer.wrap(bytes).position(2).slice();
    return new Viewed(n -> slice.put(n.byteValue()), () -> Arrays.toString(bytes));
  }

  static final class Ranking {
    final PriorityQueue<Integer> queue = new PriorityQueue<>(Comparator.comparingInt(this::rank));
    final Map<Integer, Integer> ranks = new HashMap<>();

    private int rank(int item) {
      return ranks.getOrDefault(item, 0);
    }

    static Viewed viewed() {
      Ranking ranking = new Ranking();
      return new Viewed(
          n -> {
            ranking.ranks.put(n, -n);
            ranking.queue.add(n);
          },
          () -> ranking.queue.peek());
    }
  }

  @SuppressWarnings("JdkObsolete")
  static Stream<Named<Supplier<Viewed>>> views() {
    return Stream.of(
        Named.of("unmodifiable", adding(ArrayList<Integer>::new, Collections::unmodifiableList)),
        Named.of("synchronized", adding(HashSet<Integer>::new, Collections::synchronizedSet)),
        Named.of("head set", adding(TreeSet<Integer>::new, set -> set.headSet(9))),
        Named.of("descending", adding(TreeSet<Integer>::new, TreeSet::descendingSet)),
        Named.of("key set", putting(HashMap<Integer, Integer>::new, Map::keySet)),
        Named.of("values", putting(LinkedHashMap<Integer, Integer>::new, Map::values)),
        Named.of("entries", putting(TreeMap<Integer, Integer>::new, Map::entrySet)),
        Named.of("tail map", putting(TreeMap<Integer, Integer>::new, map -> map.tailMap(1))),
        Named.of(
            "view of a view",
            putting(
                HashMap<Integer, Integer>::new, map -> Collections.unmodifiableSet(map.keySet()))),
        Named.of("list iterator", removing(ArrayList::new)),
        Named.of("linked iterator", removing(LinkedList::new)),
        Named.of("deque iterator", removing(ArrayDeque::new)),
        Named.of("hash iterator", removing(HashSet::new)),
        Named.of("tree iterator", removing(TreeSet::new)),
        Named.of("sublist", ViewsTest::sublist),
        Named.of("array", ViewsTest::array),
        Named.of("buffer", ViewsTest::buffer),
        Named.of("comparator", Ranking::viewed));
  }

  @ParameterizedTest
  @MethodSource("views")
  void aChangeShowsThroughInEveryState(Supplier<Viewed> make) {
    Viewed plain = make.get();
    List<Object> expected = new ArrayList<>();
    for (int n = 1; n <= 4; n++) {
      plain.change.accept(n);
      expected.add(plain.view.get());
    }
    SystemDefinition definition =
        world ->
            world
                .action(
                    "change",
                    Toy.idle(world, "a"),
                    (self, context) -> {
                      self.held = self.count == 0 ? make.get() : self.held;
                      Viewed viewed = (Viewed) self.held;
                      viewed.change.accept(++self.count);
                      context.always(
                          "as in a plain run",
                          viewed.view.get().equals(expected.get(self.count - 1)));
                    })
                .atMost(4);
    assertThat(expect(PASSED, definition).figure("states")).isEqualTo(5);
  }

  @Test
  void aViewIsAnotherStateThanAnEqualCopy() {
    record Lists(List<Integer> list, List<Integer> shown) {}
    SystemDefinition definition =
        world -> {
          NodeRef<Toy> node =
              Toy.node(
                  world,
                  "a",
                  (self, context, input) -> {
                    List<Integer> list = new ArrayList<>();
                    boolean live = context.random().nextInt(2) == 1;
                    self.held =
                        new Lists(list, live ? Collections.unmodifiableList(list) : List.of());
                  });
          world.action("add", node, (self, context) -> ((Lists) self.held).list.add(1)).atMost(1);
          world.always("nothing shows", () -> ((Lists) node.state().held).shown.isEmpty());
        };
    expect(VIOLATED, definition);
  }
}
