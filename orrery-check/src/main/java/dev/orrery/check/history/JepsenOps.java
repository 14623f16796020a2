package dev.orrery.check.history;

import dev.orrery.BadInputException;
import dev.orrery.Call;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pairs the invocations and completions of clients, given as maps in Jepsen's shape. */
final class JepsenOps {
  /** Functions whose completion says what was stored, which overrides the invocation. */
  private static final Set<String> STORING = Set.of("write", "put", "cas", "enqueue");

  /** Functions whose completion repeats the argument. Another value could be a result. */
  private static final Set<String> ECHOING = Set.of("append", "delete", "add", "remove");

  private static final Set<String> OTHER_FUNCTIONS =
      Set.of(
          "txn", "acquire", "release", "contains", "transfer", "generate", "send", "poll", "drain");
  private static final Set<String> USUAL_FIELDS =
      Set.of("process", "type", "f", "key", "value", "time", "index", "error", "node");
  private static final Set<String> RESULT_FIELDS =
      Set.of("result", "results", "res", "output", "out", "return", "ret", "response", "val");
  private static final String NO_FUNCTION = "";

  private final Pairing pairing = new Pairing();
  private final Spellings spellings = new Spellings();

  /** The latest invocation of each process, as it was written. */
  private final Map<String, Map<?, ?>> invocations = new HashMap<>();

  /** Whether there are invocations, once the first operation has shown it. */
  private @Nullable Boolean hasInvocations;

  private long highestIndex = Long.MIN_VALUE;

  /** Takes one map of a history. */
  void add(Map<?, ?> op, long line) {
    String process = Edn.name(Values.numeric(op.get("process")));
    if (process.equals("nemesis")) {
      return;
    }
    Ending ending = ending(op);
    Call call = new Call(function(op), op.get("key"), op.get("value"));
    if (isRemark(process, call.function(), ending)) {
      return;
    } else if (hasInvocations == null) {
      hasInvocations = ending == null;
    } else if (ending == null && !hasInvocations) {
      throw new BadInputException(
          "this is an invocation, but the operations before it ended without one");
    }
    Map<?, ?> invocation = ending == null ? Map.of() : invocations.getOrDefault(process, Map.of());
    requireInOrder(op, invocation);
    spellings.note(call.key());
    if (ending == null || !hasInvocations) {
      spellings.note(call.value());
      pairing.invoke(process, process, call, line);
      pairing.stamp(hasInvocations ? op.get("time") : null);
    }
    if (ending == null) {
      invocations.put(process, op);
      return;
    } else if (ending == Ending.DONE) {
      spellings.note(call.value());
      requireResultInValue(op, invocation, pairing.inProgress(process, process).function());
    }
    end(process, call, ending, line);
    pairing.stamp(op.get("time"));
  }

  private static @Nullable Ending ending(Map<?, ?> op) {
    String type = Edn.name(op.get("type"));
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

  /** Elle's own examples leave out the function of a transaction. */
  private String function(Map<?, ?> op) {
    if (op.get("f") != null) {
      return Edn.name(op.get("f"));
    }
    boolean begins = Edn.name(op.get("type")).equals("invoke") || !hasInvocations();
    return begins && Entries.isTransaction(op.get("value")) ? "txn" : NO_FUNCTION;
  }

  /** Whether a named process, such as a second nemesis, reports something that nobody invoked. */
  private boolean isRemark(String process, String function, @Nullable Ending ending) {
    if (ending == null || !isNamed(process) || pairing.isInProgress(process)) {
      return false;
    }
    return ending == Ending.UNKNOWN
        ? hasInvocations() || !isOfAModel(function)
        : hasInvocations() && !isOfAModel(function);
  }

  private static boolean isNamed(String process) {
    return !process.equals("null") && !process.chars().allMatch(Character::isDigit);
  }

  private static boolean isOfAModel(String function) {
    return Entries.reads(function)
        || STORING.contains(function)
        || ECHOING.contains(function)
        || OTHER_FUNCTIONS.contains(function);
  }

  /** Some writers give a completion the index of its invocation, which says nothing of order. */
  private void requireInOrder(Map<?, ?> op, Map<?, ?> invocation) {
    if (op.get("index") instanceof Long index
        && index >= 0
        && !index.equals(invocation.get("index"))) {
      if (index < highestIndex) {
        throw new BadInputException(
            "the lines are out of order: the index %d comes after %d; sort them by index"
                .formatted(index, highestIndex));
      }
      highestIndex = index;
    }
  }

  /** A result in another field would be taken for a read of nil, or for a success. */
  private static void requireResultInValue(Map<?, ?> op, Map<?, ?> invocation, String function) {
    boolean lacksResult = Entries.reads(function) && op.get("value") == null;
    for (Map.Entry<?, ?> field : op.entrySet()) {
      String name = String.valueOf(field.getKey());
      Object held = field.getValue();
      if (held == null || USUAL_FIELDS.contains(name) || held.equals(invocation.get(name))) {
        continue;
      }
      boolean misplaced =
          RESULT_FIELDS.contains(name)
              ? lacksResult || (held.equals(false) && !Entries.reads(function))
              : lacksResult && !op.containsKey("value");
      if (misplaced) {
        throw new BadInputException(
            "the result of a %s belongs in the field 'value', but this one has %s in '%s'"
                .formatted(function, Values.text(held), name));
      }
    }
  }

  private void end(String process, Call end, Ending ending, long line) {
    Entry begun = pairing.inProgress(process, process);
    String function = begun.function().equals(NO_FUNCTION) ? end.function() : begun.function();
    if (!end.function().equals(NO_FUNCTION) && !end.function().equals(function)) {
      throw changed("function", function, end.function(), begun);
    } else if (begun.key() != null && end.key() != null && !begun.key().equals(end.key())) {
      throw changed("key", begun.key(), end.key(), begun);
    }
    Object argument = begun.value();
    Object result = ending == Ending.DONE ? end.value() : null;
    boolean repeats = STORING.contains(function) || ECHOING.contains(function);
    if (repeats && result != null && !Entries.isTransaction(result)) {
      boolean differs = argument != null && !argument.equals(result);
      boolean answers = differs && result instanceof Boolean;
      if (differs && !answers && ECHOING.contains(function)) {
        throw changed("value", argument, result, begun);
      } else if (!answers) {
        argument = result;
        result = null;
      }
    }
    Object key = begun.key() == null ? end.key() : begun.key();
    pairing.end(process, new Call(function, key, argument), ending, result, line);
  }

  /** The error for a completion that contradicts its invocation. */
  static BadInputException changed(
      String what, @Nullable Object invoked, @Nullable Object ended, Entry begun) {
    return new BadInputException(
        "the operation ends with the %s %s, but was invoked at %s with %s"
            .formatted(what, Values.text(ended), begun.invoked(), Values.text(invoked)));
  }

  boolean hasInvocations() {
    return Boolean.TRUE.equals(hasInvocations);
  }

  Timestamps timestamps() {
    return pairing.timestamps();
  }

  /** The operations of clients, once all maps have been added. */
  List<Entry> finish() {
    List<Entry> entries = pairing.entries();
    entries.removeIf(e -> e.function().equals(NO_FUNCTION) && e.ending() == Ending.FAILED);
    // To Jepsen only numbers are clients. One with a name that does a client's work is kept, since
    // its read may be the one that shows the fault.
    Set<String> ofClients = new HashSet<>();
    entries.stream().filter(e -> !isNamed(e.process())).forEach(e -> ofClients.add(e.function()));
    if (!ofClients.isEmpty()) {
      entries.removeIf(e -> !ofClients.contains(e.function()) && !isOfAModel(e.function()));
    }
    entries.replaceAll(
        e ->
            Entries.holding(
                e,
                spellings.plain(e.key()),
                spellings.plain(e.value()),
                spellings.plain(e.result())));
    return entries;
  }
}
