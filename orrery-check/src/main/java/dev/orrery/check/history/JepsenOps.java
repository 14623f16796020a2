package dev.orrery.check.history;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.Call;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pairs operations in Jepsen's shape, and gives them the meaning that their format has. */
final class JepsenOps {
  /** Functions whose completion repeats the argument. */
  private static final Set<String> ECHOING =
      Set.of("write", "put", "append", "delete", "cas", "add", "remove", "enqueue");

  private static final Set<String> READING = Set.of("read", "get", "dequeue");
  private static final Set<String> KV = Set.of("get", "put", "append");
  private static final String NO_FUNCTION = "";

  private final Pairing pairing = new Pairing();

  /** Whether there are invocations, once the first operation has shown it. */
  private @Nullable Boolean hasInvocations;

  /** Takes one map of a history. */
  void add(Map<?, ?> op, long line) {
    String process = String.valueOf(op.get("process"));
    if (process.equals("nemesis")) {
      return;
    }
    String type = String.valueOf(op.get("type"));
    Ending ending = ending(type, op);
    Call call =
        new Call(Objects.toString(op.get("f"), NO_FUNCTION), op.get("key"), op.get("value"));
    if (hasInvocations == null) {
      hasInvocations = ending == null;
    }
    if (ending == null && !hasInvocations) {
      throw new BadInputException(
          "this is an invocation, but the operations before it ended without one");
    }
    if (ending == null || !hasInvocations) {
      pairing.invoke(process, process, call, line);
    }
    if (ending != null) {
      end(process, call, ending, line);
    }
  }

  private static @Nullable Ending ending(String type, Map<?, ?> op) {
    return switch (type) {
      case "invoke" -> null;
      case "ok" -> Ending.DONE;
      case "fail" -> Ending.FAILED;
      case "info" -> Ending.UNKNOWN;
      default ->
          throw new BadInputException(
              "an operation's type is invoke, ok, fail or info, but this has "
                  + (op.containsKey("type") ? Values.text(type) : "none"));
    };
  }

  private void end(String process, Call end, Ending ending, long line) {
    Entry begun = pairing.inProgress(process, process);
    String function = begun.function().equals(NO_FUNCTION) ? end.function() : begun.function();
    if (!end.function().equals(NO_FUNCTION)) {
      requireSame("function", function, end.function(), begun);
    }
    if (begun.key() != null && end.key() != null) {
      requireSame("key", begun.key(), end.key(), begun);
    }
    Object argument = begun.value();
    Object result = ending == Ending.DONE ? end.value() : null;
    if (ECHOING.contains(function) && result != null && !isTransaction(result)) {
      argument = argument == null ? result : argument;
      boolean answers = result instanceof Boolean && !result.equals(argument);
      if (!answers) {
        requireSame("value", argument, result, begun);
        result = null;
      }
    }
    Object key = begun.key() == null ? end.key() : begun.key();
    pairing.end(process, new Call(function, key, argument), ending, result, line);
  }

  private static void requireSame(String what, Object invoked, Object ended, Entry begun) {
    if (!invoked.equals(ended)) {
      throw new BadInputException(
          "the operation ends with the %s %s, but was invoked at %s with %s"
              .formatted(what, Values.text(ended), begun.invoked(), Values.text(invoked)));
    }
  }

  private static boolean isTransaction(@Nullable Object value) {
    return value instanceof List<?> accesses
        && !accesses.isEmpty()
        && accesses.stream().allMatch(a -> a instanceof List<?> access && access.size() == 3);
  }

  /** Whether these are Porcupine's key-value operations. */
  boolean arePorcupineKv() {
    List<Entry> entries = pairing.entries();
    return !entries.isEmpty()
        && entries.stream()
            .allMatch(
                e ->
                    e.key() instanceof String
                        && KV.contains(e.function())
                        && (e.value() == null || e.value() instanceof String));
  }

  /** Whether values are plainly {@code [key value]}, as in Jepsen's tests of independent keys. */
  boolean lookIndependent() {
    boolean shown = false;
    for (Entry entry : pairing.entries()) {
      if (entry.key() != null
          || !(entry.value() instanceof List<?> pair)
          || pair.size() != 2
          || isTransaction(pair)) {
        return false;
      }
      boolean emptyRead = READING.contains(entry.function()) && pair.get(1) == null;
      boolean nestedCas =
          entry.function().equals("cas")
              && pair.get(1) instanceof List
              && !(pair.get(0) instanceof List);
      shown |= emptyRead || nestedCas || isTransaction(pair.get(1));
    }
    return shown;
  }

  /** Moves the key of each {@code [key value]} to where it belongs. */
  void unwrapKeys() {
    pairing.entries().replaceAll(JepsenOps::unwrapped);
  }

  private static Entry unwrapped(Entry entry) {
    Object wrapped = entry.value() == null ? entry.result() : entry.value();
    if (wrapped == null && entry.ending() != Ending.DONE) {
      return entry;
    }
    Object key = pair(wrapped, entry).get(0);
    Object value = entry.value() == null ? null : pair(entry.value(), entry).get(1);
    Object result = entry.result();
    if (result != null && !(result instanceof Boolean)) {
      requireSame("key", String.valueOf(key), String.valueOf(pair(result, entry).get(0)), entry);
      result = pair(result, entry).get(1);
    }
    return new Entry(
        entry.process(),
        entry.function(),
        key,
        value,
        entry.ending(),
        result,
        entry.invoked(),
        entry.ended());
  }

  private static List<?> pair(@Nullable Object value, Entry entry) {
    if (value instanceof List<?> pair && pair.size() == 2) {
      return pair;
    }
    throw new BadInputException(
        "the operation at "
            + entry.invoked()
            + " has the value "
            + Values.text(value)
            + ", which is not [key value]");
  }

  /** Whether transactions spell their accesses as Knossos does, and not as Elle does. */
  boolean haveKnossosTransactions() {
    return pairing.entries().stream()
        .map(Entry::value)
        .filter(JepsenOps::isTransaction)
        .map(accesses -> ((List<?>) ((List<?>) requireNonNull(accesses)).get(0)).get(0))
        .anyMatch(function -> "read".equals(function) || "write".equals(function));
  }

  /** The history, with what the format means made explicit. */
  History history(HistoryFile.Format format) {
    List<Entry> entries = pairing.entries();
    entries.removeIf(
        entry -> entry.function().equals(NO_FUNCTION) && entry.ending() == Ending.FAILED);
    entries.replaceAll(entry -> interpreted(entry, format));
    return new History(Collections.unmodifiableList(entries));
  }

  private static Entry interpreted(Entry entry, HistoryFile.Format format) {
    Ending ending = entry.ending();
    Object result = entry.result();
    boolean reads = READING.contains(entry.function()) && !isTransaction(entry.value());
    if (format == HistoryFile.Format.PORCUPINE_LOG) {
      if (entry.function().equals("cas") && ending == Ending.FAILED) {
        ending = Ending.DONE;
        result = false;
      }
    } else if (format == HistoryFile.Format.PORCUPINE_KV) {
      result = (reads && ending == Ending.DONE && result == null) ? "" : result;
    } else if (entry.function().equals("read") && ending == Ending.DONE && result == null) {
      // To Knossos a read of nil matches any state, so it says as little as one that never ended.
      ending = Ending.UNKNOWN;
    } else if (result instanceof List<?> accesses && isTransaction(accesses)) {
      result = accesses.stream().filter(access -> !isReadOfNil((List<?>) access)).toList();
    }
    Object value = reads ? null : entry.value();
    return new Entry(
        entry.process(),
        entry.function(),
        entry.key(),
        value,
        ending,
        result,
        entry.invoked(),
        entry.ended());
  }

  private static boolean isReadOfNil(List<?> access) {
    return "read".equals(access.get(0)) && access.get(2) == null;
  }
}
