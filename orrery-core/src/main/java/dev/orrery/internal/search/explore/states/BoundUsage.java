package dev.orrery.internal.search.explore.states;

import dev.orrery.NodeId;
import dev.orrery.internal.util.values.TypeTag;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The state component that counts how much of each bound is used, and holds the trigger of any
 * fault that may strike now.
 */
final class BoundUsage extends StateComponent {
  /**
   * The node that has just received a message, and the fault rules whose {@code after} names its
   * type.
   */
  @TypeTag(0x5DCCE731A8DF0EB5L)
  record Trigger(NodeId node, List<Integer> rules) {}

  @TypeTag(0x39887953162167ECL)
  private record UsageKey(List<Integer> used, @Nullable Trigger trigger) {}

  final @Nullable Trigger trigger;
  private final int[] used;
  private final AtomicReferenceArray<@Nullable BoundUsage> next;
  private final Map<Optional<Trigger>, BoundUsage> byTrigger = new ConcurrentHashMap<>();

  BoundUsage(int[] used, @Nullable Trigger trigger) {
    this.used = used;
    this.trigger = trigger;
    this.next = new AtomicReferenceArray<>(used.length);
  }

  boolean allows(int counter, SearchConfig config) {
    return counter == SearchConfig.UNBOUNDED || used[counter] < config.limits[counter];
  }

  BoundUsage plusOne(int counter, ComponentTable components) {
    BoundUsage known = counter == SearchConfig.UNBOUNDED ? this : next.get(counter);
    if (known == null) {
      int[] more = used.clone();
      more[counter]++;
      known = components.intern(new BoundUsage(more, trigger));
      next.set(counter, known);
    }
    return known;
  }

  BoundUsage at(@Nullable Trigger other, ComponentTable components) {
    return Objects.equals(trigger, other)
        ? this
        : byTrigger.computeIfAbsent(
            Optional.ofNullable(other), key -> components.intern(new BoundUsage(used, other)));
  }

  @Override
  long fingerprint(ToLongFunction<Object> hashOf) {
    return hashOf.applyAsLong(new UsageKey(IntStream.of(used).boxed().toList(), trigger));
  }
}
