package dev.orrery.internal.search.explore.states;

import static java.util.stream.Collectors.joining;

import dev.orrery.BadInputException;
import dev.orrery.NodeId;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.StateFingerprint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Gives one fingerprint to all the states that differ only by a renaming of interchangeable nodes.
 * States themselves are never renamed, so a path through them is a real one.
 *
 * <p>The nodes are sorted by a signature that no renaming changes. Only nodes that tie, and that
 * cannot be swapped without changing the state, have their orders tried.
 */
final class SymmetryReduction {
  /**
   * Beyond this many orders, ties are left as they are. That merges fewer states, and no wrong
   * ones.
   */
  private static final int MOST_ORDERS = 5040;

  private final SearchConfig config;
  private final ComponentTable components;
  private final List<String> names = new ArrayList<>();
  private final List<Integer> groups = new ArrayList<>();

  /** Finds names in any text, such as that of a timer. */
  private final Pattern anyName;

  SymmetryReduction(Declarations world, SearchConfig config, ComponentTable components) {
    this.config = config;
    this.components = components;
    if (world.bounds.interchangeableGroups().isEmpty()) {
      throw new BadInputException(
          "symmetry needs nodes that the system declares with world.bounds().interchangeable(...)");
    } else if (config.isTimed()) {
      throw new BadInputException(
          "symmetry cannot be used with a clock, since no two nodes' clocks read alike");
    }
    for (List<NodeId> group : world.bounds.interchangeableGroups()) {
      int index = names.size();
      for (NodeId id : group) {
        checkAlike(world, world.node(group.get(0)), world.node(id));
        names.add(id.name());
        groups.add(index);
      }
    }
    String choice =
        names.stream()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(Pattern::quote)
            .collect(joining("|"));
    this.anyName = Pattern.compile("(?<!\\p{Alnum})(?:" + choice + ")(?!\\p{Alnum})");
  }

  private void checkAlike(Declarations world, NodeState a, NodeState b) {
    IntUnaryOperator swap = node -> node == a.index ? b.index : node == b.index ? a.index : node;
    boolean alike =
        a.node().getClass() == b.node().getClass()
            && !names.contains(b.name())
            && world.actions.stream()
                .allMatch(action -> action.nodes.contains(a) == action.nodes.contains(b))
            && world.faults.stream().allMatch(fault -> fault.covers(a) == fault.covers(b))
            && IntStream.range(0, config.nodes)
                .allMatch(
                    other ->
                        config
                                .channel(a.index, other)
                                .behavesLike(config.channel(b.index, swap.applyAsInt(other)))
                            && config
                                .channel(other, a.index)
                                .behavesLike(config.channel(swap.applyAsInt(other), b.index)));
    if (!alike) {
      throw new RefusedException(
          a.name()
              + " and "
              + b.name()
              + " are not interchangeable: they must be in one such group only, and alike"
              + " in class, actions, faults and links");
    }
  }

  long fingerprint(int[] data, int from, int to) {
    StateComponent[] parts = new StateComponent[to - from];
    long[] weights = weights(data, from, to);
    long[] signatures = new long[names.size()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = components.get(data[from + i]);
      long[] own = signature(parts[i]).signatures;
      for (int node = 0; node < own.length; node++) {
        signatures[node] += weights[i] * own[node];
      }
    }
    int[] order = sortedWithinGroups(signatures);
    ToLongFunction<int[]> hashOf = candidate -> fingerprint(parts, weights, candidate);
    return least(order, 0, tiesToPermute(order, signatures, hashOf), hashOf);
  }

  /** Orders the nodes of each group by signature. An insertion sort is fastest for so few. */
  private int[] sortedWithinGroups(long[] signatures) {
    int[] order = new int[signatures.length];
    for (int node = 0; node < order.length; node++) {
      int place = node;
      for (; place > groups.get(node) && signatures[order[place - 1]] > signatures[node]; place--) {
        order[place] = order[place - 1];
      }
      order[place] = node;
    }
    return order;
  }

  private long[] weights(int[] data, int from, int to) {
    long[] weights = new long[to - from];
    long[] ranks = components.ranks();
    for (int i = 0, place = 0; i < weights.length; i++) {
      place =
          i > config.messagesAt
              ? SuccessorBuffer.placeInChannel(
                  ranks[data[from + i - 1]], place, ranks[data[from + i]])
              : 0;
      weights[i] = SuccessorBuffer.weight(place);
    }
    return weights;
  }

  /** For each place in the order, the end of the stretch of nodes whose orders must be tried. */
  private int[] tiesToPermute(int[] order, long[] signatures, ToLongFunction<int[]> hashOf) {
    int[] ends = new int[order.length];
    Arrays.setAll(ends, place -> place + 1);
    long orders = 1;
    for (int start = 0, end; start < order.length; start = end) {
      end = start + 1;
      while (end < order.length
          && signatures[order[end]] == signatures[order[start]]
          && groups.get(end).equals(groups.get(start))) {
        end++;
      }
      long more = 1;
      for (int factor = Math.min(end - start, 8); factor > 1; factor--) {
        more *= factor;
      }
      if (more > 1 && orders * more <= MOST_ORDERS && !canAllSwap(order, start, end, hashOf)) {
        orders *= more;
        Arrays.fill(ends, start, end, end);
      }
    }
    return ends;
  }

  private static boolean canAllSwap(int[] order, int start, int end, ToLongFunction<int[]> hashOf) {
    long fingerprint = hashOf.applyAsLong(order);
    return IntStream.range(start + 1, end)
        .allMatch(i -> hashOf.applyAsLong(swapped(order, start, i)) == fingerprint);
  }

  private static long least(int[] order, int place, int[] ends, ToLongFunction<int[]> hashOf) {
    if (place == order.length) {
      return hashOf.applyAsLong(order);
    }
    long least = least(order, place + 1, ends, hashOf);
    for (int other = place + 1; other < ends[place]; other++) {
      least = Math.min(least, least(swapped(order, place, other), place + 1, ends, hashOf));
    }
    return least;
  }

  private static int[] swapped(int[] order, int a, int b) {
    int[] copy = order.clone();
    copy[a] = order[b];
    copy[b] = order[a];
    return copy;
  }

  /**
   * The fingerprint of a state in which the node at each place of an order takes that place's name.
   */
  private long fingerprint(StateComponent[] parts, long[] weights, int[] order) {
    int[] places = new int[order.length];

    for (int place = 0; place < order.length; place++) {
      places[order[place]] = place;
    }
    long sum = 0;
    for (int i = 0; i < parts.length; i++) {
      StateComponent component = parts[i];
      SymmetrySignature signature = signature(component);
      long key = 0;
      for (int node : signature.mentioned) {
        key = Mix.of(key, places[node]);
      }
      Long fingerprint = signature.renamed.get(key);
      if (fingerprint == null) {
        fingerprint = renamed(component, node -> names.get(places[node]));
        signature.renamed.put(key, fingerprint);
      }
      sum += weights[i] * fingerprint;
    }
    return sum;
  }

  SymmetrySignature signature(StateComponent component) {
    SymmetrySignature signature = component.signature;
    if (signature == null) {
      BitSet mentioned = new BitSet();
      long nameless =
          renamed(
              component,
              node -> {
                mentioned.set(node);
                return "\0" + groups.get(node);
              });
      long[] signatures = new long[names.size()];
      Arrays.setAll(
          signatures,
          marked ->
              mentioned.get(marked)
                  ? renamed(component, node -> node == marked ? "\0" : "\0" + groups.get(node))
                  : nameless);
      signature = new SymmetrySignature(signatures, mentioned.stream().toArray());
      component.signature = signature;
    }
    return signature;
  }

  private long renamed(StateComponent component, IntFunction<String> newName) {
    UnaryOperator<String> rewrite = rewriting(newName);
    return component.fingerprint(value -> StateFingerprint.renamed(value, rewrite));
  }

  /** The interchangeable nodes, group after group. */
  List<String> names() {
    return names;
  }

  /** For each of those, where its group starts. */
  List<Integer> groups() {
    return groups;
  }

  /** Rewrites each name in a text, given its place among the {@link #names()}. */
  UnaryOperator<String> rewriting(IntFunction<String> newName) {
    return text -> {
      // Nearly every text is a node's id, and the pattern costs many times what this does.
      int place = names.indexOf(text);
      return place >= 0
          ? newName.apply(place)
          : anyName
              .matcher(text)
              .replaceAll(
                  found -> Matcher.quoteReplacement(newName.apply(names.indexOf(found.group()))));
    };
  }
}
