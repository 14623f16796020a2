package dev.orrery.check.history;

import dev.orrery.BadInputException;
import dev.orrery.check.history.RegisterSemantics.Access;
import dev.orrery.check.history.RegisterSemantics.Kind;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Named registers, which a transaction reads, writes and appends to all at once. */
final class MultiRegisterSemantics
    implements Semantics<Map<Object, Object>, List<MultiRegisterSemantics.Part>> {
  /** One access within a transaction. */
  record Part(Kind kind, Object register, @Nullable Object value) {}

  /** Stands for null in a state. */
  private enum Empty {
    VALUE;

    @Override
    public String toString() {
      return "null";
    }
  }

  private final Map<Object, Object> initial = new HashMap<>();

  /** The value of every register that a state does not name. */
  private final Object fallback;

  /** Takes a map of initial values, or one value for all registers. */
  MultiRegisterSemantics(@Nullable Object start) {
    Object normal = Values.normal(start);
    if (normal instanceof Map<?, ?> values) {
      values.forEach((register, value) -> initial.put(register, stored(value)));
      fallback = Empty.VALUE;
    } else {
      fallback = stored(normal);
    }
  }

  /** A list that nothing was appended to reads as null or as an empty list. */
  private static Object stored(@Nullable Object value) {
    return value == null || value.equals(List.of()) ? Empty.VALUE : value;
  }

  @Override
  public Map<Object, Object> initial() {
    return initial;
  }

  @Override
  public MultiRegisterSemantics startingAt(@Nullable Object value) {
    return new MultiRegisterSemantics(value);
  }

  @Override
  public List<Part> effect(History.Entry entry) {
    if (!Set.of("txn", "read", "write").contains(entry.function())) {
      throw Semantics.noSuchFunction(entry, "txn, and its other names read and write");
    }
    boolean answered = entry.ending() == History.Ending.DONE && entry.result() != null;
    Object accesses = Values.normal(answered ? entry.result() : entry.value());
    if (accesses == null
        && entry.ending() != History.Ending.DONE
        && entry.function().equals("read")) {
      return List.of();
    }
    if (!(accesses instanceof List<?> list)) {
      throw malformed(accesses);
    }
    List<Part> parts = new ArrayList<>();
    for (Object access : list) {
      Part part = part(access);
      if (part.kind != Kind.READ || answered) {
        parts.add(part);
      } else if (entry.ending() == History.Ending.DONE) {
        throw new BadInputException(
            "a transaction that reads must return its accesses, with the values read");
      }
    }
    if (answered && Values.normal(entry.value()) instanceof List<?> asked && !asked.isEmpty()) {
      requireSameChanges(asked, list);
    }
    return parts;
  }

  /** The result is what gets checked, so a write that it left out would vanish. */
  private static void requireSameChanges(List<?> asked, List<?> returned) {
    if (!changes(asked).equals(changes(returned))) {
      throw new BadInputException(
          "the transaction %s returns %s, which has other writes or appends"
              .formatted(Values.text(asked), Values.text(returned)));
    }
  }

  private static List<Part> changes(List<?> accesses) {
    return accesses.stream()
        .map(MultiRegisterSemantics::part)
        .filter(part -> part.kind != Kind.READ)
        .toList();
  }

  private static Part part(@Nullable Object access) {
    if (!(access instanceof List<?> triple) || triple.size() != 3 || triple.get(1) == null) {
      throw malformed(access);
    }
    Kind kind =
        switch (Edn.name(triple.get(0))) {
          case "read", "r" -> Kind.READ;
          case "write", "w" -> Kind.WRITE;
          case "append" -> Kind.APPEND;
          default -> throw malformed(access);
        };
    return new Part(kind, triple.get(1), triple.get(2));
  }

  private static BadInputException malformed(@Nullable Object found) {
    return new BadInputException(
        "a transaction is a list of [read, write or append; register; value], but here is "
            + Values.text(found));
  }

  @Override
  public @Nullable Map<Object, Object> apply(Map<Object, Object> state, List<Part> parts) {
    Map<Object, Object> next = readsOnly(parts) ? state : new HashMap<>(state);
    for (Part part : parts) {
      Object held = next.getOrDefault(part.register, fallback);
      if (part.kind == Kind.READ) {
        if (!held.equals(stored(part.value))) {
          return null;
        }
      } else {
        next.put(
            part.register, part.kind == Kind.WRITE ? stored(part.value) : plus(held, part.value));
      }
    }
    return next;
  }

  private static Object plus(Object held, @Nullable Object item) {
    List<@Nullable Object> longer = new ArrayList<>();
    if (held instanceof List<?> items) {
      longer.addAll(items);
    }
    longer.add(item);
    return longer;
  }

  @Override
  public boolean observes(List<Part> parts) {
    return parts.stream().anyMatch(part -> part.kind == Kind.READ);
  }

  @Override
  public boolean readsOnly(List<Part> parts) {
    return parts.stream().allMatch(part -> part.kind == Kind.READ);
  }

  @Override
  public int weight(Map<Object, Object> state) {
    return state.values().stream().mapToInt(v -> v instanceof List<?> l ? 4 + l.size() : 4).sum();
  }

  @Override
  public Merging<Map<Object, Object>, List<Part>> merging(List<Op<List<Part>>> ops) {
    Set<Part> accesses = new HashSet<>();
    for (Op<List<Part>> op : ops) {
      op.effect()
          .forEach(part -> accesses.add(new Part(part.kind, part.register, stored(part.value))));
    }
    if (accesses.stream().anyMatch(part -> part.kind == Kind.APPEND)) {
      return Semantics.super.merging(ops);
    }
    UnaryOperator<Part> merge =
        part ->
            accesses.contains(new Part(Kind.READ, part.register, stored(part.value)))
                ? part
                : new Part(Kind.WRITE, part.register, RegisterSemantics.Unseen.VALUE);
    return new Merging<>(state -> state, parts -> parts.stream().map(merge).toList());
  }

  /** Registers that no transaction joins are independent. */
  @Override
  public Collection<List<Op<List<Part>>>> split(List<Op<List<Part>>> ops) {
    Map<Object, Object> joinedTo = new HashMap<>();
    for (Op<List<Part>> op : ops) {
      for (Part part : op.effect()) {
        Object one = group(joinedTo, op.effect().get(0).register);
        Object other = group(joinedTo, part.register);
        if (!one.equals(other)) {
          joinedTo.put(other, one);
        }
      }
    }
    Map<Object, List<Op<List<Part>>>> groups = new LinkedHashMap<>();
    for (Op<List<Part>> op : ops) {
      if (!op.effect().isEmpty()) {
        Object group = group(joinedTo, op.effect().get(0).register);
        groups.computeIfAbsent(group, g -> new ArrayList<>()).add(op);
      }
    }
    return groups.values();
  }

  /** Union-find, with path halving. */
  private static Object group(Map<Object, Object> joinedTo, Object register) {
    Object at = register;
    for (Object up = joinedTo.get(at); up != null; up = joinedTo.get(at)) {
      Object above = joinedTo.getOrDefault(up, up);
      joinedTo.put(at, above);
      at = above;
    }
    return at;
  }

  /** A group whose transactions each make one read or write is a plain register. */
  @Override
  public @Nullable FastPathResult<List<Part>> shortcut(List<Op<List<Part>>> ops) {
    List<Op<Access>> plain = new ArrayList<>(ops.size());
    for (Op<List<Part>> op : ops) {
      Part part = op.effect().get(0);
      if (op.effect().size() > 1 || part.kind == Kind.APPEND) {
        return null;
      }
      Object value = stored(part.value);
      boolean reads = part.kind == Kind.READ;
      plain.add(op.with(new Access(part.kind, reads ? value : null, reads ? null : value)));
    }
    Object start = initial.getOrDefault(ops.get(0).effect().get(0).register, fallback);
    FastPathResult<Access> answer = UniqueWrites.decide(start, plain);
    return answer == null ? null : answer.among(ops);
  }

  @Override
  public boolean supplies(List<Part> writer, List<Part> reader) {
    return writer.stream()
        .filter(part -> part.kind == Kind.WRITE)
        .anyMatch(part -> reader.contains(new Part(Kind.READ, part.register, part.value)));
  }
}
