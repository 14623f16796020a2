package dev.orrery.check.trace;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Traces;
import dev.orrery.evidence.Event;
import dev.orrery.internal.util.input.JsonInput;
import dev.orrery.internal.util.input.TextInput;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Trace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The events of one run, and what is known of their order. */
public final class EventLog {
  private final List<LoggedEvent> events;
  private final boolean inOrder;

  /** Each node's events are in its own order. Unless they are all in order, that is all we know. */
  EventLog(List<LoggedEvent> events, boolean inOrder) {
    this.events = events;
    this.inOrder = inOrder;
  }

  /** Events in the order in which they happened. */
  public static EventLog of(List<Event> events) {
    List<LoggedEvent> logged = new ArrayList<>(events.size());
    for (Event event : events) {
      String place = event.step() > 0 || logged.isEmpty() ? "step " + event.step() : "";
      logged.add(
          new LoggedEvent(
              event.node(),
              event.value().getClass().getSimpleName(),
              event.value(),
              place,
              false,
              event.step(),
              Map.of()));
    }
    return new EventLog(logged, true);
  }

  /** The events in a trace, in the order of its steps. */
  public static EventLog of(Trace trace) {
    List<LoggedEvent> logged = new ArrayList<>();
    for (Entry entry : trace.entries()) {
      for (Entry.Emitted event : entry.events()) {
        logged.add(
            new LoggedEvent(
                event.node(),
                event.type(),
                event.value(),
                "step " + entry.number(),
                false,
                entry.number(),
                Map.of()));
      }
    }
    return new EventLog(logged, true);
  }

  /**
   * Reads one trace, or the event logs of one run. Logs are merged by each node's own order and by
   * the vector clocks and message ids in them. Timestamps are ignored.
   *
   * @throws BadInputException naming the file and line, if one is malformed
   */
  public static EventLog read(List<Path> files) {
    if (files.size() == 1 && isTrace(files.get(0))) {
      return Traces.from(files.get(0), EventLog::of);
    }
    return EventFiles.read(files);
  }

  /** Whether a file starts as a trace, which holds a whole run. False if it cannot be read. */
  public static boolean isTrace(Path file) {
    try {
      return TextInput.read(
          file,
          input -> Stream.ofNullable(new JsonInput(input).nextRecord()).anyMatch(Traces::isHeader));
    } catch (BadInputException e) {
      return false;
    }
  }

  /** The number of events. */
  public int size() {
    return events.size();
  }

  List<LoggedEvent> events() {
    return events;
  }

  boolean inOrder() {
    return inOrder;
  }
}
