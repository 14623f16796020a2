package dev.orrery.run;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.result.TraceText;
import dev.orrery.internal.util.input.TextInput;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** A scenario's steps as readable text, and holding a scenario to a stored copy of that. */
public final class Transcript {
  /** The property that breaks when a scenario departs from its transcript. */
  public static final String PROPERTY = "the scenario matches its transcript";

  private static final int CONTEXT_LINES = 4;

  private Transcript() {}

  /**
   * Every step, with what it changed and sent. Steps are not numbered, so that diffs stay small.
   */
  public static String of(Trace trace) {
    return TraceText.transcript(trace);
  }

  /** Stores the transcript of a scenario that has passed, and returns its result unchanged. */
  public static Result update(Result result, Path golden) {
    Trace trace = result.trace();
    if (result.verdict() == Verdict.PASSED && trace != null) {
      try {
        Files.createDirectories(requireNonNull(golden.toAbsolutePath().getParent()));
        Files.writeString(golden, of(trace));
      } catch (IOException e) {
        throw new BadInputException(golden + ": cannot be written (" + e + ")", e);
      }
    }
    return result;
  }

  /**
   * Turns a pass into a violation if its transcript differs from the stored one. Line endings,
   * blank lines and indentation do not count.
   *
   * @param howToUpdate the flag that regenerates the file, for the message
   */
  public static Result check(Result result, Path golden, String howToUpdate) {
    Trace trace = result.trace();
    if (result.verdict() != Verdict.PASSED || trace == null) {
      return result;
    } else if (!Files.exists(golden)) {
      throw new BadInputException(golden + ": no such transcript; write it with " + howToUpdate);
    }
    return TextInput.read(golden, expected -> compare(result, trace, expected, howToUpdate));
  }

  private static Result compare(
      Result result, Trace trace, TextInput expected, String howToUpdate) {
    List<String> actual = of(trace).lines().filter(line -> !line.isBlank()).toList();
    for (int i = 0; i <= actual.size(); i++) {
      String wanted = Objects.requireNonNullElse(expected.nextLine(), "(the end)");
      String found = i < actual.size() ? actual.get(i).strip() : "(the end)";
      if (!wanted.equals(found)) {
        String before =
            actual.subList(Math.max(0, i - CONTEXT_LINES), i).stream()
                .map(line -> "  " + line + "\n")
                .collect(Collectors.joining());
        String reason =
            expected.place()
                + ": the run differs from here\n"
                + before
                + "- "
                + wanted
                + "\n+ "
                + found
                + "\nIf that is intended, regenerate it with "
                + howToUpdate;
        return Outcome.headed(Verdict.VIOLATED, PROPERTY, trace.header().system())
            .because(PROPERTY, reason)
            .showing(new Section.Remark(reason))
            .withTrace(trace)
            .with(Outcome.of(result).body().figures());
      }
    }
    return result;
  }
}
