package dev.orrery.check.history;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A model with its states and effects numbered, which computes each transition once. */
final class TransitionTable<S, E> {
  static final int IMPOSSIBLE = -1;
  private static final int STATE_COST = 10;
  private static final int TRANSITION_COST = 4;

  private final Semantics<S, E> semantics;
  private final Semantics.Merging<S, E> merge;
  private final Budget budget;
  private final List<S> states = new ArrayList<>();
  private final Map<S, Integer> stateNumbers = new HashMap<>();
  private final List<E> effects = new ArrayList<>();
  private final Map<E, Integer> effectNumbers = new HashMap<>();

  /**
   * An open-addressed table from (state + 1, effect) to the next state. Zero marks a free place.
   */
  private long[] keys = new long[16];

  private int[] targets = new int[16];
  private int transitions;

  TransitionTable(Semantics<S, E> semantics, List<Op<E>> ops, Budget budget) {
    this.semantics = semantics;
    this.merge = semantics.merging(ops);
    this.budget = budget;
  }

  int initial() {
    return stateNumber(semantics.initial());
  }

  /** Numbers effects from zero, giving equal ones the same number. */
  int effectNumber(E exact) {
    E effect = merge.effects().apply(exact);
    Integer known = effectNumbers.putIfAbsent(effect, effects.size());
    if (known != null) {
      return known;
    }
    effects.add(effect);
    return effects.size() - 1;
  }

  /** The state after an effect, or {@link #IMPOSSIBLE}. */
  int next(int state, int effect) {
    budget.spend(1);
    long key = (long) (state + 1) << 32 | effect;
    int place = place(key);
    if (keys[place] == key) {
      return targets[place];
    }
    S next = semantics.apply(states.get(state), effects.get(effect));
    int target = next == null ? IMPOSSIBLE : stateNumber(next);
    budget.spend(TRANSITION_COST);
    keys[place] = key;
    targets[place] = target;
    if (++transitions * 2 > keys.length) {
      grow();
    }
    return target;
  }

  private int stateNumber(S state) {
    budget.spend(semantics.weight(state));
    S merged = merge.states().apply(state);
    Integer known = stateNumbers.putIfAbsent(merged, states.size());
    if (known != null) {
      return known;
    }
    budget.spend(STATE_COST);
    states.add(merged);
    return states.size() - 1;
  }

  private int place(long key) {
    int mask = keys.length - 1;
    int place = Long.hashCode(key * 0x9E3779B97F4A7C15L) & mask;
    while (keys[place] != 0 && keys[place] != key) {
      place = (place + 1) & mask;
    }
    return place;
  }

  private void grow() {
    long[] oldKeys = keys;
    int[] oldTargets = targets;
    keys = new long[oldKeys.length * 2];
    targets = new int[keys.length];
    for (int i = 0; i < oldKeys.length; i++) {
      if (oldKeys[i] != 0) {
        int place = place(oldKeys[i]);
        keys[place] = oldKeys[i];
        targets[place] = oldTargets[i];
      }
    }
  }
}
