package dev.orrery.internal.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The figures of simulated runs, and of the failures found in them. */
public sealed interface SearchFigures extends Figures {
  /** How many runs were made, and their steps. */
  record Runs(long runs, long events) implements SearchFigures {}

  /** How often each fault struck, and in how many runs each {@code sometimes} was reached. */
  record Coverage(SortedMap<String, Long> faults, SortedMap<String, Long> reached)
      implements SearchFigures {
    public Coverage {
      faults = new TreeMap<>(faults);
      reached = new TreeMap<>(reached);
    }
  }

  /** What only a campaign counts. */
  record Campaign(
      SortedMap<String, Long> actions,
      SortedMap<String, Long> checked,
      List<String> held,
      List<Novelty> novelty)
      implements SearchFigures {
    public Campaign {
      actions = new TreeMap<>(actions);
      checked = new TreeMap<>(checked);
    }
  }

  /** How many features of behaviour had been seen after so many runs. */
  record Novelty(long runs, int features) {}

  /** The number of the run that is shown. */
  record Run(long run) implements SearchFigures {}

  /** What two results share if they are of the same bug. */
  record Signature(String signature) implements SearchFigures {}

  /** The faults that shrinking left, and the steps that it began with. */
  record Shrunk(long shrunkFaults, long originalSteps) implements SearchFigures {}

  /** Other failures that shrinking met, each in a line. */
  record AlsoMet(List<String> alsoMet) implements SearchFigures {}

  /** The one cause that this result of a campaign that kept going is about. */
  record Cause(String cause, long failures) implements SearchFigures {}

  /** Every cause of such a campaign. */
  record Causes(List<ListedCause> causes, long failures) implements SearchFigures {
    /** The same, with the names of the reports of the causes that have one. */
    public Causes linkedTo(Map<String, String> reports) {
      return new Causes(
          causes.stream()
              .map(
                  c ->
                      new ListedCause(
                          c.cause,
                          c.failures,
                          c.firstRun,
                          c.verdict,
                          c.hash,
                          c.run,
                          c.steps,
                          reports.get(c.cause)))
              .toList(),
          failures);
    }
  }

  /** A cause, and the run that shows it. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record ListedCause(
      String cause,
      long failures,
      long firstRun,
      String verdict,
      String hash,
      @Nullable Long run,
      @Nullable Long steps,
      @Nullable String report) {}
}
