package dev.orrery.internal.states;

import dev.orrery.Context;
import dev.orrery.internal.values.Copier;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Slot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Permutations of the interchangeable nodes, by number, and what each makes of a state's parts. It
 * holds all of them if they are few, and otherwise every swap of two nodes and a sample of others.
 */
final class Renamings {
  private static final int MOST_FOR_ALL = 120;
  private static final int SAMPLE = 24;

  /** Whether every permutation is here. */
  final boolean areAll;

  private final Symmetry symmetry;
  private final Declarations world;
  private final Scope scope;
  private final Items items;

  /** For each renaming, the new place of each of {@link Symmetry#names()}. */
  private final List<List<Integer>> permutations;

  /** For each renaming, the new index of each of the world's nodes. */
  private final int[][] nodes;

  private final List<UnaryOperator<String>> rewritings = new ArrayList<>();

  Renamings(Symmetry symmetry, Declarations world, Scope scope, Items items) {
    this.symmetry = symmetry;
    this.world = world;
    this.scope = scope;
    this.items = items;
    List<String> names = symmetry.names();
    List<Integer> identity = IntStream.range(0, names.size()).boxed().toList();
    Set<List<Integer>> found = new LinkedHashSet<>(swapsOf(identity));
    Set<List<Integer>> all = closure(identity);
    this.areAll = all.size() <= MOST_FOR_ALL;
    found.addAll(areAll ? all : sample(identity));
    found.remove(identity);
    this.permutations = List.copyOf(found);
    this.nodes = new int[found.size()][];
    for (int i = 0; i < nodes.length; i++) {
      List<Integer> places = permutations.get(i);
      nodes[i] = IntStream.range(0, scope.nodes).toArray();
      for (int place = 0; place < names.size(); place++) {
        nodes[i][world.slot(names.get(place)).index] =
            world.slot(names.get(places.get(place))).index;
      }
      rewritings.add(symmetry.rewriting(place -> names.get(places.get(place))));
    }
  }

  private List<List<Integer>> swapsOf(List<Integer> places) {
    List<List<Integer>> swaps = new ArrayList<>();
    for (int b = 0; b < places.size(); b++) {
      for (int a = symmetry.groups().get(b); a < b; a++) {
        List<Integer> swapped = new ArrayList<>(places);
        Collections.swap(swapped, a, b);
        swaps.add(swapped);
      }
    }
    return swaps;
  }

  /** Every permutation, or more than {@link #MOST_FOR_ALL} of them. */
  private Set<List<Integer>> closure(List<Integer> identity) {
    List<List<Integer>> queue = new ArrayList<>(List.of(identity));
    Set<List<Integer>> all = new LinkedHashSet<>(queue);
    for (int i = 0; i < queue.size() && all.size() <= MOST_FOR_ALL; i++) {
      swapsOf(queue.get(i)).stream().filter(all::add).forEach(queue::add);
    }
    return all;
  }

  private List<List<Integer>> sample(List<Integer> identity) {
    Rng random = new Rng(0);
    List<List<Integer>> sample = new ArrayList<>();
    while (sample.size() < SAMPLE) {
      List<Integer> places = new ArrayList<>(identity);
      for (int place = 0; place < places.size(); place++) {
        int first = symmetry.groups().get(place);
        Collections.swap(places, place, first + (int) random.nextLong(place - first + 1L));
      }
      sample.add(places);
    }
    return sample;
  }

  int count() {
    return nodes.length;
  }

  int node(int renaming, int node) {
    return nodes[renaming][node];
  }

  UnaryOperator<String> text(int renaming) {
    return rewritings.get(renaming);
  }

  /** Such as {@code n-1 from n-2}. */
  String describe(int renaming) {
    int moved =
        IntStream.range(0, scope.nodes).filter(i -> node(renaming, i) != i).min().orElseThrow();
    return world.slots.get(moved).name() + " from " + world.slots.get(node(renaming, moved)).name();
  }

  <T> T value(int renaming, T value) {
    return Copier.renamed(value, anyContext(), text(renaming));
  }

  /** The id of what an item becomes. */
  int item(int renaming, int id) {
    Item item = items.get(id);
    int[] images = item.images;
    if (images == null) {
      images = imagesOf(item);
      item.images = images;
    }
    return images[renaming];
  }

  /** Renamings that agree on the nodes which an item names give the same item. */
  private int[] imagesOf(Item item) {
    int[] mentioned = symmetry.likeness(item).mentioned;
    Map<List<Integer>, Integer> known = new HashMap<>();
    known.put(IntStream.of(mentioned).boxed().toList(), item.id);
    int[] images = new int[count()];
    Arrays.setAll(
        images,
        renaming ->
            known.computeIfAbsent(
                IntStream.of(mentioned).mapToObj(permutations.get(renaming)::get).toList(),
                unused -> items.intern(renamed(renaming, item)).id));
    return images;
  }

  private Item renamed(int renaming, Item item) {
    if (item instanceof Local local) {
      Slot slot = world.slots.get(node(renaming, local.index));
      return new Local(
          slot.index,
          slot.id(),
          local.node == null ? null : Copier.renamed(local.node, slot.context(), text(renaming)),
          (Surroundings) items.get(item(renaming, local.surroundings.id)),
          local.time);
    } else if (item instanceof Letter letter) {
      Lane lane = scope.lane(node(renaming, letter.lane.from()), node(renaming, letter.lane.to()));
      return new Letter(letter, lane, value(renaming, letter.payload()));
    } else if (item instanceof Surroundings surroundings) {
      return new Surroundings(surroundings, anyContext(), text(renaming));
    } else if (item instanceof Memories memories) {
      return new Memories(value(renaming, memories.values));
    }
    return ((Past) item).renamed(anyContext(), text(renaming));
  }

  /** Only a node object can hold a context. */
  private Context<?> anyContext() {
    return world.slots.get(0).context();
  }
}
