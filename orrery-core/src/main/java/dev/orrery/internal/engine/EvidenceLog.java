package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.Call;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Event;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.History;
import dev.orrery.internal.result.Steps;
import dev.orrery.internal.util.values.Hasher;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.TypeTag;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Client operations and emitted events. They are kept only when something will read them. */
public final class EvidenceLog {

  /**
   * The start of an operation, or if it has an ending its end.
   *
   * @param value the result of one that is done
   */
  @TypeTag(0xB1F5C3ECA7910889L)
  public record Mark(
      NodeId node,
      long number,
      Call call,
      History.@Nullable Ending ending,
      @Nullable Object value) {}

  final List<Mark> marks = new ArrayList<>();
  final List<Event> events = new ArrayList<>();

  /** The process of each operation that a thread has invoked. That of any other is its node. */
  private final Map<Operation, String> processes = new HashMap<>(0);

  final OperationAudit audit;
  private final Simulator simulator;
  private final boolean keeps;

  EvidenceLog(Simulator simulator, Collection<Check> checks) {
    this.simulator = simulator;
    this.keeps = !checks.isEmpty();
    this.audit = new OperationAudit(checks);
  }

  void emit(NodeState nodeState, Record event) {
    simulator.mix(Hasher.hash(event));
    simulator.showed(nodeState, "emits", event);
    if (keeps) {
      events.add(new Event(nodeState.name(), simulator.steps(), event));
    }
    if (simulator.recorder != null) {
      simulator.recorder.emitted(nodeState, event);
    }
  }

  /** Says which process is about to invoke an operation. */
  void attribute(Operation operation, String process) {
    if (keeps || simulator.recorder != null) {
      processes.put(operation, process);
    }
  }

  private static String processOf(Mark mark, Map<Operation, String> processes) {
    return processes.isEmpty()
        ? mark.node.name()
        : processes.getOrDefault(new Operation(mark.node, mark.number), mark.node.name());
  }

  void invoke(NodeState nodeState, long number, Call call) {
    nodeState.operations.put(number, call);
    audit.invoked(call);
    simulator.mix(Hasher.hash(call));
    simulator.showed(nodeState, "invokes", call);
    add(new Mark(nodeState.id(), number, call, null, null));
  }

  /** Ends an operation at the client's own word, and not by a time-out or a crash. */
  void endByClient(
      NodeState nodeState, long number, History.Ending ending, @Nullable Object result) {
    Call call = nodeState.operations.get(number);
    if (call != null) {
      audit.endedByClient(call);
      end(nodeState, number, ending, result);
    }
  }

  void end(NodeState nodeState, long number, History.Ending ending, @Nullable Object result) {
    Call call = nodeState.operations.remove(number);
    if (call != null) {
      simulator.cancelTimer(nodeState, Steps.TIMEOUT + number);
      simulator.mix(Mix.fold(Hasher.hash(ending), Hasher.hash(result)));
      simulator.showed(nodeState, "ends an operation with", result);
      add(new Mark(nodeState.id(), number, call, ending, result));
    }
  }

  private void add(Mark mark) {
    if (keeps) {
      marks.add(mark);
    }
    if (simulator.recorder != null) {
      simulator.recorder.marked(mark, processOf(mark, processes));
    }
  }

  public Evidence evidence() {
    return new Evidence(history(marks, processes), List.copyOf(events));
  }

  public static History history(List<Mark> marks) {
    return history(marks, Map.of());
  }

  private static History history(List<Mark> marks, Map<Operation, String> processes) {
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
                processOf(start, processes),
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

  public List<Mark> marks() {
    return Collections.unmodifiableList(marks);
  }

  public List<Event> events() {
    return Collections.unmodifiableList(events);
  }
}
