package dev.orrery.internal.world;

import static java.util.Objects.requireNonNull;

import dev.orrery.Call;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Event;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.History;
import dev.orrery.internal.values.Hasher;
import dev.orrery.internal.values.Mix;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Client operations and emitted events. They are kept only when something will read them. */
public final class Journal {
  /** Starts the name of the timer that times an operation out. */
  public static final String TIMEOUT = "time-out of operation ";

  /**
   * The start of an operation, or if it has an ending its end.
   *
   * @param value the result of one that is done
   */
  public record Mark(
      NodeId node,
      long number,
      Call call,
      History.@Nullable Ending ending,
      @Nullable Object value) {}

  public final List<Mark> marks = new ArrayList<>();
  public final List<Event> events = new ArrayList<>();

  private final Machine machine;
  private final boolean keeps;

  Journal(Machine machine, Collection<Check> checks) {
    this.machine = machine;
    this.keeps = !checks.isEmpty();
  }

  void emit(Slot slot, Record event) {
    machine.mix(Hasher.hash(event));
    if (keeps) {
      events.add(new Event(slot.name(), machine.steps(), event));
    }
    if (machine.recorder != null) {
      machine.recorder.emitted(slot, event);
    }
  }

  void invoke(Slot slot, long number, Call call) {
    slot.operations.put(number, call);
    machine.mix(Hasher.hash(call));
    add(new Mark(slot.id(), number, call, null, null));
  }

  void end(Slot slot, long number, History.Ending ending, @Nullable Object result) {
    Call call = slot.operations.remove(number);
    if (call != null) {
      machine.cancelTimer(slot, TIMEOUT + number);
      machine.mix(Mix.fold(Hasher.hash(ending), Hasher.hash(result)));
      add(new Mark(slot.id(), number, call, ending, result));
    }
  }

  private void add(Mark mark) {
    if (keeps) {
      marks.add(mark);
    }
    if (machine.recorder != null) {
      machine.recorder.marked(mark);
    }
  }

  public Evidence evidence() {
    return new Evidence(history(marks), List.copyOf(events));
  }

  public static History history(List<Mark> marks) {
    Map<Operation, Integer> ends = new HashMap<>();
    for (int i = 0; i < marks.size(); i++) {
      ends.put(new Operation(marks.get(i).node, marks.get(i).number), i);
    }
    List<History.Entry> entries = new ArrayList<>();
    for (int i = 0; i < marks.size(); i++) {
      Mark start = marks.get(i);
      if (start.ending == null) {
        int last = requireNonNull(ends.get(new Operation(start.node, start.number)));
        Mark end = marks.get(last);
        Call call = start.call;
        History.Ending ending = end.ending == null ? History.Ending.UNKNOWN : end.ending;
        long ended = ending == History.Ending.UNKNOWN ? Long.MAX_VALUE : last;
        entries.add(
            new History.Entry(
                start.node.name(),
                call.function(),
                call.key(),
                call.value(),
                ending,
                end.value,
                i,
                ended));
      }
    }
    return new History(entries);
  }
}
