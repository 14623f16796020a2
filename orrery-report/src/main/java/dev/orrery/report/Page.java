package dev.orrery.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Verdict;
import dev.orrery.check.history.HistoryFile;
import dev.orrery.evidence.History;
import dev.orrery.internal.result.CheckFigures;
import dev.orrery.internal.result.Explanation;
import dev.orrery.internal.result.Faults;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.InterleavingTable;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.SearchFigures;
import dev.orrery.internal.result.SweepFigures;
import dev.orrery.internal.result.TraceText;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data of a report, under the names that its script reads. */
@JsonInclude(Include.NON_EMPTY)
final class Page {
  String verdict = "";
  String title = "";
  String reason = "";

  String replay = "";
  String text = "";
  final List<String> facts = new ArrayList<>();
  final List<String> parameters = new ArrayList<>();
  List<StepLink> pointers = List.of();
  List<StepLink> faults = List.of();
  List<StepLink> mishaps = List.of();
  List<StepLink> exits = List.of();
  List<Explanation.Reading> readings = List.of();
  List<Explanation.Line> story = List.of();
  String legend = "";
  List<String> repeats = List.of();
  String necessity = "";
  boolean shrunk;

  /** The tab that is shown first, unless that is the first tab. */
  String opensAt = "";

  List<InterleavingTable> threads = List.of();
  @Nullable Diagram run;
  @Nullable Timeline history;
  @Nullable SnapshotDiagram snapshots;
  @Nullable JsonNode rejection;
  @Nullable JsonNode sweep;
  @Nullable JsonNode margins;
  @Nullable JsonNode campaign;

  /** What a check said for the sake of a report. */
  private transient JsonNode detail = MissingNode.getInstance();

  void addResult(Outcome result) {
    boolean passed = result.verdict() == Verdict.PASSED;
    verdict = Text.word(result.verdict());
    text = result.text();
    reason = result.reason();
    shrunk = KeyFigures.isShrunk(result);
    String subject = subjectOf(result);
    boolean aboutProperty =
        result.verdict() == Verdict.VIOLATED && !result.has(SearchFigures.Causes.class);
    title = aboutProperty && result.property() != null ? result.property() : subject;
    if (!title.equals(subject) && result.trace() == null) {
      facts.add(subject);
    }
    facts.addAll(KeyFigures.of(result));
    // The script draws these parts as --json prints them.
    ObjectNode json =
        result.without(CheckFigures.Detail.class).without(Figures.Seconds.class).figures();
    sweep = json.remove("sweep");
    margins = json.get("margins");
    if (result.has(SearchFigures.Coverage.class)) {
      campaign = json;
      boolean many =
          result.find(SearchFigures.Runs.class).filter(made -> made.runs() > 1).isPresent();
      opensAt = passed && !result.has(SweepFigures.Sweep.class) && many ? "coverage" : "";
    }
    addDetail(result.find(CheckFigures.Detail.class).map(CheckFigures.Detail::detail).orElse(null));
  }

  private static String subjectOf(Outcome result) {
    return result
        .find(Figures.SystemName.class)
        .map(Figures.SystemName::system)
        .or(() -> result.find(Figures.File.class).map(Figures.File::file))
        .orElseGet(() -> Text.escape(result.body().title()));
  }

  private void addDetail(@Nullable JsonNode found) {
    if (found != null && !found.isNull()) {
      detail = found;
    }
    if (isOf("trace-validation")) {
      rejection = detail;
      // The rest of it is a table of events, which has a tab of its own.
      reason = detail.path("why").asText();
    }
  }

  private boolean isAboutOperations() {
    return isOf("linearizability") || isOf("anomalies");
  }

  private boolean isOf(String kind) {
    return detail.path("kind").asText().equals(kind);
  }

  void addTrace(Trace trace) {
    Trace.Header header = trace.header();
    if (detail.isMissingNode()) {
      addDetail(trace.outcome().detail());
    }
    if (!header.system().equals(title)) {
      facts.add(0, header.system());
    }
    header.parameters().forEach((name, value) -> parameters.add(name + "=" + value));
    if (trace.entries().isEmpty()) {
      return;
    }
    TraceDiagram traced = new TraceDiagram(trace);
    pointers = FailureMarkers.of(trace, traced, detail);
    addExplanation(trace, traced.run);
    if (verdict.equals("violated") && !pointers.isEmpty() && detail.isMissingNode()) {
      // The pointers say all that the result adds, and the first line of a liveness failure.
      boolean judged = trace.entries().get(trace.entries().size() - 1).step() instanceof Step.Judge;
      boolean isLiveness = judged && trace.outcome().inputs().steps().isEmpty();
      reason = trace.outcome().reason().lines().skip(isLiveness ? 1 : 0).collect(joining("\n"));
    }
    traced.run.keepEnd();
    run = traced.run;
    threads = InterleavingTable.of(trace);
    addHistory(HistoryFile.historyOf(trace), callingSteps(trace));
    addSnapshots(SnapshotLog.of(trace));
    if (opensAt.isEmpty()
        && sweep == null
        && !isAboutOperations()
        && !isOf("cut")
        && rejection == null) {
      opensAt =
          !threads.isEmpty() && (faults.isEmpty() || story.isEmpty())
              ? "threads"
              : trace.steps() > Explanation.MOST_ROWS && !story.isEmpty() ? "story" : "diagram";
    }
  }

  private void addExplanation(Trace trace, Diagram diagram) {
    Explanation explanation = new Explanation(trace);
    faults = new ArrayList<>(StepLink.of(explanation.faults()));
    long unlisted = Faults.count(trace.entries()) - faults.size();
    if (unlisted > 0) {
      faults.add(new StepLink(null, "and " + Text.count(unlisted) + " more"));
    }
    mishaps = new ArrayList<>(diagram.slowMessages());
    mishaps.addAll(StepLink.of(explanation.mishaps()));
    exits = StepLink.of(explanation.exits());
    necessity = explanation.necessity();
    boolean failed = trace.outcome().property() != null || !trace.outcome().reason().isEmpty();
    if (failed && !TraceText.isShownWhole(trace)) {
      readings = explanation.knowsReads() ? explanation.readings() : List.of();
      story = explanation.story(Explanation.MOST_ROWS);
      legend = explanation.legend(story);
      repeats = explanation.repeats();
      if (explanation.knowsReads() || !trace.outcome().inputs().steps().isEmpty()) {
        explanation.grounds().forEach(diagram::flagGround);
      }
    }
  }

  private static List<Long> callingSteps(Trace trace) {
    return trace.entries().stream()
        .flatMap(
            entry ->
                entry.operations().stream()
                    .filter(operation -> operation.mark().equals("invoke"))
                    .map(operation -> entry.number()))
        .toList();
  }

  void addHistory(History operations, List<Long> steps) {
    JsonNode found = isAboutOperations() ? detail : MissingNode.getInstance();
    Timeline timeline = Timeline.of(operations, steps, found);
    history = timeline.operations().isEmpty() ? null : timeline;
    if (history != null && !found.isMissingNode()) {
      opensAt = sweep == null ? "history" : opensAt;
    }
    if (history != null && isOf("linearizability") && !verdict.equals("inconclusive")) {
      // The rest of it is a table of the operations, which the timeline shows better.
      reason = reason.lines().findFirst().orElse("").replace("marked *", "marked ✕");
    }
  }

  void addSnapshots(List<SnapshotLog.Event> events) {
    snapshots = SnapshotDiagram.of(events, detail);
  }
}
