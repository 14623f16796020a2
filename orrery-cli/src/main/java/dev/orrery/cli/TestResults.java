package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.cli.TestWorker.Name;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Text;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints one result for each test, a pass in one line, and sums them up. */
final class TestResults {
  private final Output output;
  private final String seed;
  private final List<String> replayOptions;
  private final Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
  private final long started = System.nanoTime();
  private int skipped;

  TestResults(Output output, String seed, List<String> replayOptions) {
    this.output = output;
    this.seed = seed;
    this.replayOptions = replayOptions;
  }

  /** Saves a test's failure at once, so that nothing can lose it. */
  Consumer<Result> earlyFindings(Name test) {
    return output.earlyFindings(stem(test), replayOptions);
  }

  void print(Name test, TestWorker.Answer answer) {
    switch (answer) {
      case TestWorker.Skipped skip -> skip(test, skip.reason());
      case TestWorker.Judged judged -> print(test, judged.result());
      case TestWorker.Broken broken ->
          print(test, Results.plain(Verdict.ERROR, test.name(), broken.reason()));
    }
  }

  private void print(Name test, Outcome result) {
    verdicts.merge(result.verdict(), 1, Integer::sum);
    Outcome named = named(test, result);
    if (result.verdict() == Verdict.PASSED) {
      output.print(named);
      return;
    }
    gap();
    if (result.trace() == null) {
      output.print(named);
    } else {
      output.save(named, stem(test), replayOptions);
    }
    gap();
  }

  private void gap() {
    if (!output.json) {
      output.narrate("");
    }
  }

  /** Among many results, each headline must name its test, and a pass show only what is odd. */
  private static Outcome named(Name test, Outcome result) {
    Outcome.Body body = result.body();
    String property = body.property() == null ? "" : "'" + body.property() + "' breaks in ";
    Outcome.Body headed =
        new Outcome.Body(
            body.verdict(),
            body.property(),
            body.reason(),
            title(test),
            property + body.totals(),
            body.sections().stream().map(TestResults::brief).toList(),
            body.figures());
    return new Outcome(headed, result.trace())
        .with(new Figures.SystemName(test.name()), new Figures.Label(label(test)));
  }

  private static Section brief(Section section) {
    return section instanceof Section.Facts coverage
        ? new Section.Continued(
            coverage.facts().stream()
                .filter(fact -> fact.label().equals("noticed"))
                .map(fact -> "noticed   " + fact.text())
                .collect(Collectors.joining("\n")))
        : section;
  }

  private void skip(Name test, String reason) {
    skipped++;
    if (output.json) {
      var json = Json.object().put("verdict", "skipped").put("reason", reason);
      json.put("system", test.name());
      output.out().println(test.label().isEmpty() ? json : json.put("label", test.label()));
    } else {
      output.narrate("SKIPPED  " + Text.escape(title(test)) + "     " + Text.escape(reason));
    }
  }

  private static @Nullable String label(Name test) {
    return test.label().isEmpty() ? null : test.label();
  }

  private static String title(Name test) {
    // JUnit's usual label begins with the index, which the name has already.
    String label = test.label().replaceFirst("^\\[\\d+] ", "");
    return (test.name() + " " + Text.clip(label, 60)).strip();
  }

  private String stem(Name test) {
    return test.name().replace("[", "-").replace("]", "") + "-" + seed;
  }

  /** Prints the sum, and returns the command's status. */
  int finish(boolean interrupted) {
    int total = skipped + verdicts.values().stream().mapToInt(count -> count).sum();
    if (total == 0 && !interrupted) {
      if (output.status() == ExitStatus.PASSED) {
        throw new BadInputException("JUnit finds no test there");
      }
      return output.status();
    }
    StringJoiner counts = new StringJoiner(", ");
    verdicts.forEach((verdict, count) -> counts.add(count + " " + Text.word(verdict)));
    if (skipped > 0) {
      counts.add(skipped + " skipped");
    }
    if (interrupted) {
      counts.add("interrupted before the rest");
    }
    gap();
    output.narrate(
        "%s in %s s, seed %s: %s"
            .formatted(
                Text.count(total, "test"),
                Math.round(Results.secondsSince(started)),
                seed,
                counts));
    // A command that has judged nothing, or not all that it was given, has not passed.
    return interrupted || verdicts.isEmpty()
        ? ExitStatus.graver(output.status(), ExitStatus.INCONCLUSIVE)
        : output.status();
  }
}
