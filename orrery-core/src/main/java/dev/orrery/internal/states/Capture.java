package dev.orrery.internal.states;

import dev.orrery.Node;
import dev.orrery.internal.values.Fingerprint;
import dev.orrery.internal.values.Shape;
import dev.orrery.internal.values.Uncapturable;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Refusal;
import dev.orrery.internal.world.Slot;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** Turns what is in a machine into items, and refuses what cannot be one. */
final class Capture {
  private static final String WHAT_TO_DO =
      ". An exhaustive search must copy and compare every state. Mark a field that does not affect"
          + " behaviour, such as a logger, with @Untracked; take time and chance from the context;"
          + " keep threads and sockets out of nodes";

  private final Scope scope;
  private final Items items;

  Capture(Scope scope, Items items) {
    this.scope = scope;
    this.items = items;
  }

  /** The machine must not go on to change the node object. */
  Local local(Machine machine, Slot slot, boolean restarts) {
    Node<?> node = slot.up ? slot.node() : null;
    try {
      Surroundings surroundings = items.intern(new Surroundings(scope, machine, slot, restarts));
      return items.intern(
          new Local(
              slot.index, slot.id(), node, surroundings, scope.isTimed() ? machine.now() : 0));
    } catch (Uncapturable e) {
      throw refusal("the state of " + slot.name(), node == null ? slot.operations : node, e);
    }
  }

  Letter letter(Envelope message) {
    try {
      return items.intern(new Letter(scope, message));
    } catch (Uncapturable e) {
      throw refusal("a message from " + message.from(), message.payload(), e);
    }
  }

  Memories memories(Machine machine) {
    Memories memories = new Memories(machine.properties);
    try {
      return items.intern(memories);
    } catch (Uncapturable e) {
      throw refusal("a history variable", memories.values, e);
    }
  }

  /** The whole state of a machine, which must not move on. */
  int[] state(Machine machine) {
    Successors state = new Successors(scope, items, null);
    int[] head = new int[scope.lettersAt];
    machine.world.slots.forEach(slot -> head[slot.index] = local(machine, slot, false).id);
    int[] used = new int[scope.limits.length];
    for (int i = 0; i < machine.world.actions.size(); i++) {
      if (scope.actionCounter(i) != Scope.FREE) {
        used[scope.actionCounter(i)] = machine.world.actions.get(i).taken;
      }
    }
    head[scope.countsAt] = items.intern(new Counts(used, null)).id;
    head[scope.pastAt] =
        items.intern(
                new Past(
                    scope,
                    Past.marksOf(machine.journal, scope),
                    Past.eventsOf(machine.journal, scope)))
            .id;
    head[scope.memoriesAt] = memories(machine).id;
    state.begin(head, head.length, state.sumOf(head, head.length), -1, machine.network.size());
    machine.network.messages().forEach(message -> state.send(letter(message).id));
    state.end();
    return state.get(0);
  }

  /** Refuses a mutable object that is reachable both from a part and from one claimed before. */
  static void claim(String whose, Object part, Set<Object> owned, String sharedWith) {
    try {
      Fingerprint.claim(part, owned);
    } catch (Uncapturable e) {
      throw new Refusal(
          whose
              + " shares an object with "
              + sharedWith
              + ": "
              + Shape.of(part).name()
              + e.getMessage()
              + ". No two machines of a real system could. Pass a copy or an immutable value, such"
              + " as List.copyOf gives; or mark a field that does not affect behaviour, such as a"
              + " logger, with @Untracked");
    }
  }

  static Set<Object> nothingOwned() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }

  private static Refusal refusal(String what, Object root, Uncapturable cause) {
    String path = cause.getMessage();
    try {
      Fingerprint.of(root);
    } catch (Uncapturable fromRoot) {
      path = Shape.of(root).name() + fromRoot.getMessage();
    }
    return new Refusal(what + " cannot be captured: " + path + WHAT_TO_DO);
  }
}
