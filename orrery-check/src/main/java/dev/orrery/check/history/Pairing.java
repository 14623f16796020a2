package dev.orrery.check.history;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.Call;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Joins invocations and their ends, as they come in a file, into a history. */
final class Pairing {
  private final List<Entry> entries = new ArrayList<>();

  /** The place in {@link #entries} of each operation in progress. */
  private final Map<Object, Integer> open = new HashMap<>();

  /** Names repeat on every line, and one copy of each is enough. */
  private final Map<String, String> names = new HashMap<>();

  private final Timestamps timestamps = new Timestamps();
  private long position = -1;

  /** Begins an operation, which its end will name by the same id. */
  void invoke(Object id, String process, Call call, long line) {
    Integer earlier = open.put(id, entries.size());
    if (earlier != null) {
      throw new BadInputException(
          "process "
              + process
              + " invokes an operation while the one from "
              + entries.get(earlier).invoked()
              + " is in progress");
    }
    entries.add(
        new Entry(
            shared(process),
            shared(call.function()),
            call.key(),
            call.value(),
            Ending.UNKNOWN,
            null,
            advance(line),
            Long.MAX_VALUE));
  }

  /** Gives the latest invocation or end its time, if the file has one. */
  void stamp(@Nullable Object time) {
    timestamps.add(position, time);
  }

  Timestamps timestamps() {
    return timestamps;
  }

  boolean isInProgress(Object id) {
    return open.containsKey(id);
  }

  /** The operation in progress with this id. */
  Entry inProgress(Object id, String process) {
    Integer place = open.get(id);
    if (place == null) {
      throw new BadInputException(
          "process " + process + " ends an operation that it has not invoked");
    }
    return entries.get(place);
  }

  /** Ends an operation that is in progress, with the call as it is now known. */
  void end(Object id, Call call, Ending ending, @Nullable Object result, long line) {
    int place = requireNonNull(open.remove(id));
    Entry begun = entries.get(place);
    entries.set(
        place,
        new Entry(
            begun.process(),
            shared(call.function()),
            call.key(),
            call.value(),
            ending,
            result,
            begun.invoked(),
            advance(line)));
  }

  /** Ends an operation that is in progress, as it was invoked. */
  void end(Object id, String process, Ending ending, @Nullable Object result, long line) {
    Entry begun = inProgress(id, process);
    end(id, new Call(begun.function(), begun.key(), begun.value()), ending, result, line);
  }

  /**
   * Positions are line numbers, so long as each line holds at most one event. Else they count on.
   */
  private long advance(long line) {
    position = Math.max(position + 1, line);
    return position;
  }

  private String shared(String name) {
    return names.computeIfAbsent(name, Function.identity());
  }

  List<Entry> entries() {
    return entries;
  }
}
