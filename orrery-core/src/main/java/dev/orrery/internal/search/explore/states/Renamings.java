package dev.orrery.internal.search.explore.states;

import dev.orrery.Context;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.util.values.Copier;
import dev.orrery.internal.util.values.Rng;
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

  private final SymmetryReduction symmetry;
  private final Declarations world;
  private final SearchConfig config;
  private final ComponentTable components;

  /** For each renaming, the new place of each of {@link SymmetryReduction#names()}. */
  private final List<List<Integer>> permutations;

  /** For each renaming, the new index of each of the world's nodes. */
  private final int[][] nodes;

  private final List<UnaryOperator<String>> rewritings = new ArrayList<>();

  Renamings(
      SymmetryReduction symmetry,
      Declarations world,
      SearchConfig config,
      ComponentTable components) {
    this.symmetry = symmetry;
    this.world = world;
    this.config = config;
    this.components = components;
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
      nodes[i] = IntStream.range(0, config.nodes).toArray();
      for (int place = 0; place < names.size(); place++) {
        nodes[i][world.node(names.get(place)).index] =
            world.node(names.get(places.get(place))).index;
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

  /** Names two nodes that a renaming exchanges, such as {@code n-1 from n-2}. */
  String describe(int renaming) {
    int moved =
        IntStream.range(0, config.nodes).filter(i -> node(renaming, i) != i).min().orElseThrow();
    return world.nodes.get(moved).name() + " from " + world.nodes.get(node(renaming, moved)).name();
  }

  <T> T value(int renaming, T value) {
    return Copier.renamed(value, anyContext(), text(renaming));
  }

  /** The id of a component's image under a renaming. */
  int component(int renaming, int id) {
    StateComponent component = components.get(id);
    int[] images = component.images;
    if (images == null) {
      images = imagesOf(component);
      component.images = images;
    }
    return images[renaming];
  }

  /**
   * A component's images under all renamings. Those that agree on the nodes which it names share
   * one.
   */
  private int[] imagesOf(StateComponent component) {
    int[] mentioned = symmetry.signature(component).mentioned;
    Map<List<Integer>, Integer> known = new HashMap<>();
    known.put(IntStream.of(mentioned).boxed().toList(), component.id);
    int[] images = new int[count()];
    Arrays.setAll(
        images,
        renaming ->
            known.computeIfAbsent(
                IntStream.of(mentioned).mapToObj(permutations.get(renaming)::get).toList(),
                unused -> components.intern(renamed(renaming, component)).id));
    return images;
  }

  private StateComponent renamed(int renaming, StateComponent component) {
    if (component instanceof LocalState local) {
      NodeState nodeState = world.nodes.get(node(renaming, local.index));
      return new LocalState(
          nodeState.index,
          nodeState.id(),
          local.node == null
              ? null
              : Copier.renamed(local.node, nodeState.context(), text(renaming)),
          (NodeEnvironment) components.get(component(renaming, local.environment.id)),
          local.time);
    } else if (component instanceof InternedMessage message) {
      ChannelInfo channel =
          config.channel(
              node(renaming, message.channel.from()), node(renaming, message.channel.to()));
      return new InternedMessage(message, channel, value(renaming, message.payload()));
    } else if (component instanceof NodeEnvironment environment) {
      return new NodeEnvironment(environment, anyContext(), text(renaming));
    } else if (component instanceof HistoryValues memories) {
      return new HistoryValues(value(renaming, memories.values));
    }
    return ((EvidenceState) component).renamed(anyContext(), text(renaming));
  }

  /** A context for copying values that hold none, as only a node object can. */
  private Context<?> anyContext() {
    return world.nodes.get(0).context();
  }
}
