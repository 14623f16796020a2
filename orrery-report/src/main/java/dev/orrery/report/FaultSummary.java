package dev.orrery.report;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.result.Note;
import dev.orrery.internal.result.StepText;
import dev.orrery.internal.result.Steps;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A summary of a run's faults in a few lines. Faults of messages are counted when they are many.
 */
final class FaultSummary {
  private static final int MOST_LINES = 40;
  private static final int MOST_MESSAGES = 3;
  private static final int LONGEST_LOSS = 240;

  private final Diagram run;
  private final List<StepLink> lines = new ArrayList<>();

  private FaultSummary(Diagram run) {
    this.run = run;
  }

  static List<StepLink> of(Trace trace, Diagram run) {
    FaultSummary faults = new FaultSummary(run);
    Map<Integer, Diagram.Span> spans = new HashMap<>();
    run.spans.forEach(span -> spans.putIfAbsent(span.from, span));
    for (int at = 0; at < run.steps.size(); at++) {
      faults.add(trace.entries().get(at), run.steps.get(at), spans.get(at));
    }
    run.messages.stream().filter(message -> message.flag != null).forEach(faults::addNeeded);
    faults.add("lost", message -> faults.endsIn(message, "drop") && message.because == null);
    faults.add("duplicated", message -> message.copy);
    faults.add(
        "delayed",
        message ->
            faults.endsIn(message, "deliver")
                && message.held
                && message.because == null
                && message.flag == null);
    faults.lines.sort(Comparator.comparingLong(line -> requireNonNull(line.step())));
    List<StepLink> lines = faults.lines;
    if (lines.size() > MOST_LINES) {
      StepLink more = new StepLink(null, "and " + Text.count(lines.size() - MOST_LINES) + " more");
      return Stream.concat(lines.stream().limit(MOST_LINES), Stream.of(more)).toList();
    }
    return lines;
  }

  private void add(Entry entry, Diagram.Row row, Diagram.@Nullable Span span) {
    Step step = entry.step();
    if (step instanceof Step.Boot boot) {
      boot.clockSteps()
          .forEach(armed -> lines.add(new StepLink(row.number, StepText.phrase(armed, ""))));
    } else if (step instanceof Step.Settle settle && !settle.lost().isEmpty()) {
      lines.add(
          new StepLink(
              row.number, "the network loses " + String.join(", ", settle.lost()) + " for good"));
    } else if (Steps.isFault(step) && !(step instanceof Step.Duplicate) && !isArmedCrash(step)) {
      lines.add(new StepLink(row.number, StepText.phrase(entry) + lasting(row, span)));
    }
    for (Note note : Note.of(entry)) {
      if (note.isFault() && !(note instanceof Note.ClockStep)) {
        List<Integer> struck = row.down.isEmpty() ? row.lanes : row.down;
        String who = struck.size() == 1 ? run.nodes.get(struck.get(0)) : "a node";
        lines.add(new StepLink(row.number, who + " " + note.text()));
      } else if (note instanceof Note.Discarded) {
        lines.add(new StepLink(row.number, Text.clip(note.text(), LONGEST_LOSS)));
      }
    }
  }

  /** Such a crash is listed where it strikes. */
  private static boolean isArmedCrash(Step step) {
    return step instanceof Step.Crash crash && crash.point() != Step.Crash.NOW;
  }

  private String lasting(Diagram.Row row, Diagram.@Nullable Span span) {
    long nanos =
        span != null && span.to < run.steps.size() ? run.steps.get(span.to).time - row.time : 0;
    return nanos > 0 ? ", for " + Text.duration(nanos) : "";
  }

  private void addNeeded(Diagram.Arrow message) {
    lines.add(
        new StepLink(
            run.steps.get(message.sent).number, name(message) + " is slow: it " + message.flag));
  }

  private String name(Diagram.Arrow message) {
    return message.type + " " + run.nodes.get(message.from) + " -> " + run.nodes.get(message.to);
  }

  private void add(String fate, Predicate<Diagram.Arrow> test) {
    List<Diagram.Arrow> messages = run.messages.stream().filter(test).toList();
    if (messages.size() > MOST_MESSAGES) {
      String text = Text.count(messages.size()) + " messages are " + fate + ", from here on";
      long first =
          messages.stream().mapToLong(message -> strike(message).number).min().orElseThrow();
      lines.add(new StepLink(first, text));
      return;
    }
    for (Diagram.Arrow message : messages) {
      Diagram.Row row = strike(message);
      long nanos = row.time - run.steps.get(message.sent).time;
      String by = fate.equals("delayed") ? " by " + Text.duration(nanos) : "";
      lines.add(new StepLink(row.number, name(message) + " is " + fate + by));
    }
  }

  private boolean endsIn(Diagram.Arrow message, String kind) {
    return message.end < run.steps.size() && run.steps.get(message.end).kind.equals(kind);
  }

  private Diagram.Row strike(Diagram.Arrow message) {
    return run.steps.get(Math.min(message.copy ? message.sent : message.end, run.steps.size() - 1));
  }
}
