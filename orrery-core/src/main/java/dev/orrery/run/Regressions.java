package dev.orrery.run;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.Section;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The results of the traces that a search replays before its first run.
 *
 * @param failing the results that did not pass
 * @param noneReplayed whether traces were asked for, and there was none of this system
 */
record Regressions(List<Result> failing, boolean noneReplayed) {
  /** Replays them all, or only up to the first that does not pass. */
  static Regressions replay(
      Subject subject, List<Path> places, boolean all, Consumer<String> remarks) {
    List<Result> failing = new ArrayList<>();
    int replayed = 0;
    for (Path file : places.stream().map(TraceFile::in).flatMap(List::stream).toList()) {
      Trace trace = TraceFile.read(file);
      if (!trace.header().system().equals(subject.name())) {
        remarks.accept(file + " is a trace of " + trace.header().system() + ", and is left out");
      } else if (all || failing.isEmpty()) {
        replayed++;
        Result result =
            Outcome.of(Replay.lenient(subject, trace)).with(new Figures.File(file.toString()));
        if (result.verdict() != Verdict.PASSED) {
          remarks.accept("the regression " + file + " does not pass");
          failing.add(result);
        }
      }
    }
    if (!places.isEmpty()) {
      remarks.accept("replayed " + Text.count(replayed, "regression"));
    }
    return new Regressions(failing, !places.isEmpty() && replayed == 0);
  }

  /** A search's result, which cannot be better than that of a regression before it. */
  Result counted(Result search) {
    if (noneReplayed && search.verdict() == Verdict.PASSED) {
      return preceding(
          search,
          Verdict.INCONCLUSIVE,
          null,
          "no regression was replayed, since none of the traces is of this system");
    }
    List<Verdict> gravestFirst =
        List.of(Verdict.ERROR, Verdict.VIOLATED, Verdict.INCONCLUSIVE, Verdict.PASSED);
    Result gravest =
        Stream.concat(Stream.of(search), failing.stream())
            .min(Comparator.comparingInt(result -> gravestFirst.indexOf(result.verdict())))
            .orElseThrow();
    if (gravest.verdict() == search.verdict()) {
      return search;
    }
    return preceding(
        search,
        gravest.verdict(),
        gravest.property(),
        Text.count(failing.size(), "regression") + " did not pass");
  }

  private static Result preceding(
      Result search, Verdict verdict, @Nullable String property, String reason) {
    Outcome followed = Outcome.of(search);
    return Outcome.headed(verdict, reason, "the search that followed:")
        .because(property, reason)
        .showing(new Section.Quotation(followed))
        .with(followed.body().figures());
  }
}
