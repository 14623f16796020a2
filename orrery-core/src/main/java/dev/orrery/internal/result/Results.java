package dev.orrery.internal.result;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds {@link Result}s, so that every driver words its verdicts alike. */
public final class Results {
  private Results() {}

  /** The first line of every account: the verdict, its subject, and a few figures. */
  public static String headline(Verdict verdict, String subject, String figures) {
    return (verdict.name()
            + "  "
            + Text.escape(subject)
            + (figures.isEmpty() ? "" : "     " + figures))
        .strip();
  }

  /** A failure with the steps that led to it. */
  public static Result failure(
      Failure failure, Trace trace, String figuresText, ObjectNode figures) {
    String subject = failure.isViolation() ? failure.property() : trace.header().system();
    String text =
        paragraphs(
            headline(failure.verdict(), subject, figuresText),
            TraceText.counterexample(trace),
            TraceText.hostOutput(trace),
            indent(failure.reason()));
    return of(failure, trace, text, figures);
  }

  /** A failure whose account is given. */
  public static Result of(Failure failure, Trace trace, String text, ObjectNode figures) {
    figures.put("steps", trace.steps()).put("hash", trace.outcome().hash());
    String property = failure.isViolation() ? failure.property() : null;
    String reason =
        failure.reason().isEmpty()
            ? "it does not hold after step " + trace.steps()
            : failure.reason();
    return new Result(failure.verdict(), property, reason, text, trace, figures);
  }

  /** A failure whose steps are not known. */
  public static Result withoutTrace(
      Failure failure, String system, String figuresText, ObjectNode figures) {
    String property = failure.isViolation() ? failure.property() : null;
    String text =
        paragraphs(
            headline(failure.verdict(), property == null ? system : property, figuresText),
            indent(failure.reason()));
    return new Result(failure.verdict(), property, failure.reason(), text, null, figures);
  }

  /** A verdict that needs only a reason. */
  public static Result plain(Verdict verdict, String subject, String reason, ObjectNode figures) {
    return new Result(
        verdict,
        null,
        reason,
        paragraphs(headline(verdict, subject, ""), indent(reason)),
        null,
        figures);
  }

  /** Joins the parts that are not empty with blank lines. */
  public static String paragraphs(String... parts) {
    return Stream.of(parts).filter(part -> !part.isBlank()).collect(Collectors.joining("\n\n"));
  }

  public static String indent(String text) {
    return text.lines()
        .map(line -> ("  " + Text.escape(line.replace("\t", "  "))).stripTrailing())
        .collect(Collectors.joining("\n"));
  }

  /** The name, without an ending, under which the evidence of a campaign's result is saved. */
  public static String stem(String system, Result result) {
    ObjectNode figures = result.figures();
    String which = figures.has("seed") ? figures.get("seed").asText() : "replayed-" + result.hash();
    return system
        + "-"
        + which
        + (figures.has("cause") && figures.has("run") ? "-run-" + figures.get("run") : "");
  }

  /** Seconds since a reading of {@link System#nanoTime()}, to the millisecond. */
  public static double secondsSince(long start) {
    return Math.round((System.nanoTime() - start) / 1e6) / 1e3;
  }
}
