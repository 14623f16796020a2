package dev.orrery.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.internal.result.RequiredTiming;
import dev.orrery.internal.result.StepText;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Marks where a run goes wrong, with flags in the diagram and lines for the first screen. */
final class FailureMarkers {
  private static final int MOST_CHANGES = 3;
  private static final int MOST_POINTED_AT = 6;

  private final Trace trace;
  private final TraceDiagram traced;
  private final Diagram run;
  private final List<StepLink> lines = new ArrayList<>();

  private FailureMarkers(Trace trace, TraceDiagram traced) {
    this.trace = trace;
    this.traced = traced;
    this.run = traced.run;
  }

  /** Flags the run, and returns the lines. */
  static List<StepLink> of(Trace trace, TraceDiagram traced, JsonNode detail) {
    FailureMarkers pointers = new FailureMarkers(trace, traced);
    List<Long> steps = trace.outcome().inputs().steps();
    if (detail.path("kind").asText().equals("trace-validation")) {
      pointers.rejection(detail.path("event").path("step").asLong(-1));
    } else if (trace.outcome().property() != null && detail.isMissingNode() && !steps.isEmpty()) {
      steps.stream().limit(MOST_POINTED_AT).forEach(pointers::pointedAt);
    } else if (trace.outcome().property() != null && detail.isMissingNode()) {
      pointers.violation();
    }
    pointers.timing();
    return pointers.lines;
  }

  private void rejection(long step) {
    run.step(step)
        .ifPresent(
            row -> {
              row.flag = "leaves the spec";
              run.opensAt = step;
              lines.add(new StepLink(step, "is where the run leaves the spec."));
            });
  }

  private void pointedAt(long step) {
    run.step(step)
        .map(
            row ->
                row.lanes.stream().map(run.nodes::get).collect(joining(", "))
                    + " "
                    + String.join("; ", row.events))
        .ifPresent(text -> lines.add(new StepLink(step, Text.clip(text, 200))));
  }

  private void violation() {
    Diagram.Row last = run.steps.get(run.steps.size() - 1);
    Optional<Diagram.Span> watched =
        run.spans.stream().filter(span -> List.of("loop", "watch").contains(span.kind)).findAny();
    if (watched.isPresent() && last.kind.equals("judge")) {
      last.flag = "still not true";
      liveness(watched.get(), last);
    } else {
      last.flag = "breaks here";
      lines.add(new StepLink(last.number, "breaks it: " + describe(last)));
    }
  }

  private void liveness(Diagram.Span span, Diagram.Row last) {
    Diagram.Row first = run.steps.get(span.from);
    long length = last.number - first.number - 1;
    String loop =
        length == 0
            ? "reaches a state in which the system may stay for ever, and it is not true there."
            : "begins a loop of "
                + Text.count(length, "step")
                + " that can repeat for ever, and it is true nowhere in the loop.";
    String wait =
        "begins the "
            + Text.duration(last.time - first.time)
            + " in which it had to come true, after faults had stopped. It never did.";
    lines.add(new StepLink(first.number, span.kind.equals("loop") ? loop : wait));
  }

  private String describe(Diagram.Row row) {
    Diagram.Arrow message = row.message == null ? null : run.messages.get(row.message);
    String what =
        message != null && row.kind.equals("deliver")
            ? run.nodes.get(message.to)
                + " receives "
                + Text.clip(message.text, 80)
                + " from "
                + run.nodes.get(message.from)
            : phrase(row);
    String changes =
        row.changes.stream()
            .limit(MOST_CHANGES)
            .map(
                c ->
                    c.field()
                        + " becomes "
                        + (c.value().isEmpty() ? "none" : Text.clip(c.value(), 40)))
            .collect(joining(", "));
    return what + (changes.isEmpty() ? "" : ", and " + changes) + ".";
  }

  private String phrase(Diagram.Row row) {
    Entry last = trace.entries().get(trace.entries().size() - 1);
    if (last.step() instanceof Step.Fire) {
      return row.threads.isEmpty() ? row.what + " fires at " + row.who : row.who + " " + row.what;
    }
    return StepText.phrase(last);
  }

  /** An exhaustive search says which messages must be how late for its timers to fire first. */
  private void timing() {
    RequiredTiming timing = RequiredTiming.of(trace.header());
    if (timing.text().isEmpty() || run.steps.stream().noneMatch(row -> row.kind.equals("fire"))) {
      return;
    }
    Long step = null;
    String slow =
        timing.possible()
            ? "must take over " + Text.duration(timing.nanos())
            : "could not be slow enough";
    for (MessageId id : timing.messages()) {
      Optional<Diagram.Arrow> message = traced.message(id);
      message.ifPresent(arrow -> arrow.flag = slow);
      Long overtaker = message.map(arrow -> flagTimers(arrow, timing.timers())).orElse(null);
      step = step == null ? overtaker : step;
    }
    String text = timing.text();
    lines.add(
        new StepLink(
            step, (step == null ? "Timing: " : "fires a timer first, which ") + text + "."));
  }

  /** Flags the named timers that fire while a message is on its way, and returns the first. */
  private @Nullable Long flagTimers(Diagram.Arrow message, List<RequiredTiming.Timer> timers) {
    Long first = null;
    for (int at = message.sent + 1; at < Math.min(message.end, run.steps.size()); at++) {
      if (trace.entries().get(at).step() instanceof Step.Fire fire
          && timers.contains(new RequiredTiming.Timer(fire.node(), fire.timer()))) {
        Diagram.Row row = run.steps.get(at);
        row.flag = row.flag.isEmpty() ? "fires before " + message.type + " arrives" : row.flag;
        first = first == null ? row.number : first;
      }
    }
    return first;
  }
}
