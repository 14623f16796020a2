package dev.orrery.internal.util.spec;

import dev.orrery.Action;
import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.Untracked;
import dev.orrery.World;
import dev.orrery.internal.util.values.Hasher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A spec as a system of one node, whose state is the spec's and whose actions are the spec's. */
final class SpecNode<S> implements Node<Void> {
  @Untracked private final Parts<S> spec;
  private S state;

  private SpecNode(Parts<S> spec) {
    this.spec = spec;
    this.state = spec.initial().get(0);
  }

  static <S> void define(World world, Parts<S> spec) {
    NodeRef<SpecNode<S>> node = world.node("spec", () -> new SpecNode<>(spec));
    Function<Predicate<S>, BooleanSupplier> now =
        condition -> () -> condition.test(node.state().state);
    for (Parts.Transition<S> transition : spec.actions()) {
      Action<SpecNode<S>> action =
          world.action(
              transition.name(),
              node,
              (self, context) -> self.become(transition.next().apply(self.state), context));
      action.when(self -> transition.next().apply(self.state).iterator().hasNext());
      if (transition.fair()) {
        action.fair();
      }
    }
    spec.always().forEach(property -> world.always(property.name(), now.apply(property.holds())));
    spec.sometimes()
        .forEach(property -> world.sometimes(property.name(), now.apply(property.holds())));
    spec.leadsTo()
        .forEach(
            property ->
                world.leadsTo(
                    property.name(), now.apply(property.cause()), now.apply(property.effect())));
    world.bounds().within(now.apply(spec.within())).noDeadlockUntil(now.apply(spec.mayStop()));
  }

  @Override
  public void onStart(Context<Void> context) {
    become(spec.initial(), context);
  }

  /** A trace names a choice by its place, so the order must not be that of a hash table. */
  private void become(Iterable<S> options, Context<Void> context) {
    Map<Long, List<S>> byHash = new TreeMap<>();
    options.forEach(
        option ->
            byHash.computeIfAbsent(Hasher.hash(option), hash -> new ArrayList<>()).add(option));
    state = context.random().pick(byHash.values().stream().flatMap(List::stream).toList());
  }

  @Override
  public void onMessage(Context<Void> context, NodeId from, Void message) {}

  @Override
  public @Nullable Record view() {
    return state instanceof Record fields ? fields : null;
  }
}
