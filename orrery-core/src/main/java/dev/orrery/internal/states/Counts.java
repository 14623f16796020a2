package dev.orrery.internal.states;

import dev.orrery.NodeId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How much of each bound has been used, and whether an aimed fault could strike just now. */
final class Counts extends Item {
  /** A message has just been delivered to a node, and these rules are aimed at its type. */
  record Moment(NodeId node, List<Integer> rules) {}

  private record Identity(List<Integer> used, @Nullable Moment moment) {}

  final @Nullable Moment moment;
  private final int[] used;
  private final AtomicReferenceArray<@Nullable Counts> next;
  private final Map<Optional<Moment>, Counts> moments = new ConcurrentHashMap<>();

  Counts(int[] used, @Nullable Moment moment) {
    this.used = used;
    this.moment = moment;
    this.next = new AtomicReferenceArray<>(used.length);
  }

  boolean allows(int counter, Scope scope) {
    return counter == Scope.FREE || used[counter] < scope.limits[counter];
  }

  Counts plusOne(int counter, Items items) {
    Counts known = counter == Scope.FREE ? this : next.get(counter);
    if (known == null) {
      int[] more = used.clone();
      more[counter]++;
      known = items.intern(new Counts(more, moment));
      next.set(counter, known);
    }
    return known;
  }

  Counts at(@Nullable Moment other, Items items) {
    return Objects.equals(moment, other)
        ? this
        : moments.computeIfAbsent(
            Optional.ofNullable(other), key -> items.intern(new Counts(used, other)));
  }

  @Override
  long fingerprint(ToLongFunction<Object> printOf) {
    return printOf.applyAsLong(new Identity(IntStream.of(used).boxed().toList(), moment));
  }
}
