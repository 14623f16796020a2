package dev.orrery.suites.evaluate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Seeds;
import dev.orrery.Verdict;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.values.Text;
import dev.orrery.suites.evaluate.WorkflowScenario.Outcome;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The result of one scenario under one seed, which follows from its {@link Dossier} alone.
 *
 * @param points crash points, those within a recovery among them
 * @param recovered crashed runs that completed
 * @param halted runs that ended in a certified halt
 * @param invariants every one that some run broke
 * @param crash where the first run that did not pass was crashed
 */
record Ruling(
    WorkflowScenario scenario,
    long seed,
    Cause cause,
    long runs,
    long points,
    long recovered,
    long halted,
    long violated,
    long spoiled,
    List<String> invariants,
    String crash,
    String reason) {

  private static final Pattern STRETCH = Pattern.compile("([0-9]+)-([0-9]+)");

  /** Who is to blame. Where runs differ, the later here prevails. */
  enum Cause {
    OK(Verdict.PASSED),
    UNTESTED(Verdict.INCONCLUSIVE),
    INFRA_FAULT(Verdict.ERROR),
    WORKFLOW_FAULT(Verdict.VIOLATED);

    final Verdict verdict;

    Cause(Verdict verdict) {
      this.verdict = verdict;
    }

    /** Whether the workflow was shown to be right or wrong. */
    boolean isDecided() {
      return this == OK || this == WORKFLOW_FAULT;
    }

    String words() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record Heard(Dossier.Entry entry, Judge.Judgement judgement) {
    Cause cause() {
      return causeOf(judgement);
    }

    boolean passedAs(Outcome outcome) {
      return cause() == Cause.OK && judgement.outcome() == outcome;
    }

    String reason() {
      if (cause() == Cause.UNTESTED) {
        return Objects.requireNonNull(judgement.untested());
      }
      return judgement.violations().isEmpty()
          ? Objects.requireNonNullElse(judgement.spoiled(), "the evidence of a run has no end")
          : judgement.violations().entrySet().stream()
              .map(broken -> broken.getKey().words + ": " + Text.clip(broken.getValue(), 2000))
              .collect(Collectors.joining("\n"));
    }
  }

  /** Who is to blame for one run. */
  static Cause causeOf(Graph graph, List<Observation> run) {
    return causeOf(Judge.of(graph, run));
  }

  private static Cause causeOf(Judge.Judgement judgement) {
    if (!judgement.violations().isEmpty()) {
      return Cause.WORKFLOW_FAULT;
    } else if (judgement.untested() != null) {
      return Cause.UNTESTED;
    }
    return judgement.spoiled() != null || judgement.outcome() == null
        ? Cause.INFRA_FAULT
        : Cause.OK;
  }

  static Ruling of(Dossier dossier) {
    WorkflowScenario scenario = dossier.graph.scenario;
    List<Heard> all =
        dossier.entries().stream()
            .map(entry -> new Heard(entry, Judge.of(dossier.graph, entry.observations())))
            .toList();
    Cause worst = all.stream().map(Heard::cause).max(Comparator.naturalOrder()).orElse(Cause.OK);
    Optional<Heard> first =
        all.stream().filter(heard -> worst != Cause.OK && heard.cause() == worst).findFirst();
    long points =
        all.stream()
            .flatMap(heard -> heard.entry.cases().stream())
            .mapToLong(Ruling::pointsOf)
            .sum();
    boolean uncrashed =
        worst == Cause.OK
            && (all.isEmpty()
                || (points == 0
                    && scenario.expected() == Outcome.CRASH_RECOVERED
                    && scenario.openIntent() == null));
    return new Ruling(
        scenario,
        dossier.seed,
        uncrashed ? Cause.INFRA_FAULT : worst,
        runs(all, heard -> true),
        points,
        runs(all, heard -> heard.passedAs(Outcome.CRASH_RECOVERED)),
        runs(all, heard -> heard.passedAs(Outcome.HALT)),
        runs(all, heard -> heard.cause() == Cause.WORKFLOW_FAULT),
        runs(all, heard -> heard.cause() == Cause.INFRA_FAULT),
        all.stream()
            .flatMap(heard -> heard.judgement.violations().keySet().stream())
            .map(broken -> broken.words)
            .distinct()
            .toList(),
        first.map(heard -> heard.entry.first()).orElse(""),
        uncrashed ? "no crash was tried" : first.map(Heard::reason).orElse(""));
  }

  /** A point is counted with its one plain crash, and not again with the power losses there. */
  private static long pointsOf(String crashCase) {
    if (crashCase.contains(":")) {
      return 1;
    } else if (!crashCase.startsWith("c", crashCase.lastIndexOf('+') + 1)) {
      return 0;
    }
    long points = 1;
    for (Matcher stretch = STRETCH.matcher(crashCase); stretch.find(); ) {
      points *= Long.parseLong(stretch.group(2)) - Long.parseLong(stretch.group(1)) + 1;
    }
    return points;
  }

  private static long runs(List<Heard> all, Predicate<Heard> chosen) {
    return all.stream().filter(chosen).mapToLong(heard -> heard.entry.cases().size()).sum();
  }

  @Nullable String property() {
    return invariants.isEmpty() ? null : invariants.get(0);
  }

  /** Such as {@code pipeline-recovers, seed 00000001, crash after send...}. */
  String place() {
    return scenario.name() + ", seed " + Seeds.format(seed) + (crash.isEmpty() ? "" : ", " + crash);
  }

  ObjectNode toJson() {
    ObjectNode json =
        Json.object().put("scenario", scenario.name()).put("seed", Seeds.format(seed));
    json.put("shape", Text.word(scenario.shape())).put("expected", Text.word(scenario.expected()));
    json.put("verdict", Text.word(cause.verdict)).put("cause", cause.words());
    json.put("runs", runs).put("points", points).put("recovered", recovered).put("halted", halted);
    json.put("violated", violated).put("spoiled", spoiled);
    if (!invariants.isEmpty()) {
      json.put("property", property()).set("invariants", Json.of(invariants));
    }
    return cause == Cause.OK ? json : json.put("crash", crash).put("reason", reason);
  }
}
