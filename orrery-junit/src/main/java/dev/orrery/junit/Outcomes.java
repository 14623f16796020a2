package dev.orrery.junit;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.result.EarlyTraces;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.util.input.OutputFiles;
import dev.orrery.internal.util.input.Words;
import dev.orrery.report.Report;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns results into JUnit's terms: a pass is printed, and anything else is thrown. */
final class Outcomes {
  private final TestSite site;
  private final Runnable onError;
  private final EarlyTraces earlyTraces;

  Outcomes(TestSite site, Runnable onError) {
    this.site = site;
    this.onError = onError;
    this.earlyTraces =
        new EarlyTraces(folder(), site.stem(), this::replayCommand, System.out::println);
  }

  /** Announces and saves each failure that a search gives it, until the final trace is saved. */
  Consumer<Result> earlyFindings() {
    return earlyTraces;
  }

  /** Accepts a result, saving its trace unless it passed. */
  void accept(Result result) {
    if (result.verdict() == Verdict.ERROR) {
      onError.run();
    }
    Trace trace = result.trace();
    accept(
        result, trace == null || result.verdict() == Verdict.PASSED ? null : save(trace, result));
  }

  /** Accepts a result whose trace is in this file, if in any. */
  void accept(Result result, @Nullable Path trace) {
    String replay = trace == null ? "" : replayCommand(trace);
    String footer =
        (trace == null ? "" : "replay  " + replay + "\n") + report(result, trace, replay);
    String account = Results.text(result, footer.strip());
    if (result.verdict() == Verdict.PASSED) {
      System.out.println(account);
      return;
    }
    String text = "\n" + account + "\n";
    if (result.verdict() == Verdict.VIOLATED) {
      throw pointingAtTest(new AssertionError(text));
    }
    throw pointingAtTest(new IllegalStateException(text));
  }

  /** Writes the report if one is due, and returns the line that names it. */
  private String report(Result result, @Nullable Path trace, String replay) {
    boolean beside = trace != null && folder().equals(trace.getParent());
    String stem =
        beside
            ? String.valueOf(requireNonNull(trace).getFileName()).replaceFirst("\\.jsonl$", "")
            : Words.fileName(site.stem());
    try {
      return Results.needsReport(result)
          ? "report  " + Report.of(result).replay(replay).save(folder(), stem)
          : "";
    } catch (IOException | BadInputException e) {
      // The verdict stands without its picture.
      return "the report cannot be written in " + folder() + " (" + e + ")";
    }
  }

  private Path folder() {
    return directory().resolve(Words.fileName(testClass()));
  }

  private Path save(Trace trace, Result result) {
    try {
      Path file = TraceFile.save(trace, folder(), Words.fileName(site.stem()));
      earlyTraces.supersede(result);
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(
          "\n" + result.text() + "\n\nand the trace cannot be saved in " + folder(), e);
    }
  }

  /** Refuses a folder that cannot be written now, and not after hours of searching. */
  void requireWritable() {
    OutputFiles.requireWritable(folder());
  }

  private Path directory() {
    return Path.of(
        site.setting("orrery.out").orElse(isGradle() ? "build/orrery" : "target/orrery"));
  }

  private String replayCommand(Path trace) {
    String replay = "-Dorrery.replay=" + trace;
    return Words.shell(
        isGradle()
            ? List.of("gradle", "test", "--tests", testClass() + "." + testMethod(), replay)
            : List.of("mvn", "test", "-Dtest=" + testClass() + "#" + testMethod(), replay));
  }

  private static boolean isGradle() {
    return System.getProperty("org.gradle.test.worker") != null;
  }

  private String testClass() {
    String name = site.type().getName();
    return name.substring(name.lastIndexOf('.') + 1);
  }

  private String testMethod() {
    return site.method().getName();
  }

  /** The frames of JUnit and of this class would only bury the message. */
  private <T extends Throwable> T pointingAtTest(T thrown) {
    String file = testClass().split("\\$", 2)[0] + ".java";
    String type = site.type().getName();
    thrown.setStackTrace(
        new StackTraceElement[] {new StackTraceElement(type, testMethod(), file, -1)});
    return thrown;
  }
}
