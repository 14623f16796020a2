package dev.orrery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.result.CheckFigures;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.util.input.BadLineException;
import dev.orrery.internal.util.input.Jackson;
import dev.orrery.internal.util.input.JsonFormat;
import dev.orrery.internal.util.input.OutputFiles;
import dev.orrery.internal.util.input.Words;
import dev.orrery.internal.util.values.Text;
import dev.orrery.report.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a check of a file, and prints what it found. */
final class Findings {

  private static final String ENDING = ".result.json";

  private Findings() {}

  /**
   * Prints one result with its report, and under {@code --out} saves it as JSON.
   *
   * @param evidence adds what was checked to the report; it is called only if there will be one
   */
  static void print(Output output, Result result, UnaryOperator<Report> evidence) {
    String file = Outcome.of(result).find(Figures.File.class).orElseThrow().file();
    if (output.wantsReport(result)) {
      Report report = evidence.apply(Report.of(result)).replay(output.sameCommand(result));
      output.print(result, report, output.file(file, ".html"), Map.of(), List.of());
    } else {
      output.print(result);
    }
    if (output.directory != null) {
      save(result, Words.fileName(file), output);
    }
  }

  /**
   * Runs a check.
   *
   * @param covered what was checked, in words
   * @param given the same as figures
   * @param counted the figures that only the finding can give
   */
  static Result of(
      String file,
      String property,
      String covered,
      List<Figures> given,
      Supplier<Finding> check,
      Function<Finding, List<Figures>> counted) {
    List<Figures> figures = new ArrayList<>(given);
    figures.add(new Figures.File(file));
    long start = System.nanoTime();
    Verdict verdict;
    String reason;
    try {
      Finding finding = check.get();
      verdict = verdict(finding);
      reason = finding.reason();
      figures.addAll(counted.apply(finding));
      if (finding.detail() != null) {
        figures.add(new CheckFigures.Detail(finding.detail()));
      }
    } catch (BadLineException e) {
      // An error in an event log names its own file, which may be one of several.
      throw e;
    } catch (BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    } catch (RuntimeException | AssertionError e) {
      verdict = Verdict.ERROR;
      reason =
          "the check threw "
              + e
              + Stream.of(e.getStackTrace())
                  .limit(5)
                  .map(frame -> "\n  at " + frame)
                  .collect(Collectors.joining());
    }
    return Outcome.headed(verdict, file, covered)
        .because(property, reason)
        .showing(new Section.Continued(reason))
        .with(figures)
        .with(Figures.Seconds.since(start));
  }

  private static Verdict verdict(Finding finding) {
    return switch (finding.kind()) {
      case PASSED -> Verdict.PASSED;
      case VIOLATED -> Verdict.VIOLATED;
      case VACUOUS, INCONCLUSIVE -> Verdict.INCONCLUSIVE;
    };
  }

  private static void save(Result result, String stem, Output output) {
    ObjectNode json = result.toJson().setAll(JsonFormat.RESULT.header());
    try {
      Path file =
          OutputFiles.save(
              output.folder(),
              stem,
              ENDING,
              old -> mayReplace(old, result),
              out -> out.write((json + "\n").getBytes(UTF_8)));
      if (!file.endsWith(stem + ENDING)) {
        output.remark("orrery: " + stem + ENDING + " is kept, and this result is in " + file);
      }
    } catch (IOException e) {
      output.cannotSave("the result", e);
    }
  }

  /** Whether the file is a saved result that holds no violation, or this same one. */
  private static boolean mayReplace(Path file, Result result) {
    try {
      JsonNode old = Jackson.MAPPER.readTree(file.toFile());
      return JsonFormat.RESULT.isNamedBy(old)
          && (!old.path("verdict").asText().equals(Text.word(Verdict.VIOLATED))
              || old.path("reason").asText().equals(result.reason()));
    } catch (IOException notAResult) {
      return false;
    }
  }
}
