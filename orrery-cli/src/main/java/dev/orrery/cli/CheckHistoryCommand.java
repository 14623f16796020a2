package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.check.history.HistoryCheck;
import dev.orrery.check.history.HistoryFile;
import dev.orrery.check.history.Linearizability;
import dev.orrery.check.trace.EventLog;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import dev.orrery.internal.result.CheckFigures;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.util.values.Text;
import dev.orrery.report.Report;
import dev.orrery.tracefile.TraceFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "history",
    description = "Check histories for linearizability, isolation or lost records.")
final class CheckHistoryCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "A history or trace of Orrery's, Jepsen's EDN or JSON, or a log of Porcupine's.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--model",
      required = true,
      paramLabel = "M",
      description =
          "For linearizability: register, cas-register, multi-register, kv, mutex, set, queue,"
              + " counter, or a class that is a Supplier<Model>. For isolation: list-append or"
              + " rw-register. Also bank, unique-ids, log, counter-bounds and set-contents.")
  String model = "";

  @Mixin HistoryOptions history = new HistoryOptions();
  @Mixin CheckOptions options = new CheckOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    HistoryChecker checker = HistoryChecker.of(model, history, options);
    output.prepare();
    for (Path file : files) {
      try {
        HistoryFile read = history.read(file);
        Findings.print(
            output, judge(file, read, checker), report -> withEvidence(report, file, read));
      } catch (BadInputException e) {
        output.reject(e);
      }
    }
    return output.status();
  }

  static Report withEvidence(Report report, Path file, HistoryFile read) {
    return EventLog.isTrace(file)
        ? report.trace(TraceFile.read(file))
        : report.history(read.history());
  }

  static Result judge(Path file, HistoryFile read, HistoryChecker checker) {
    List<History.Entry> entries = read.history().entries();
    List<Figures> figures = new ArrayList<>();
    figures.add(
        new CheckFigures.Operations(
            checker.model(),
            read.format().toString(),
            entries.size(),
            count(entries, History.Ending.DONE),
            count(entries, History.Ending.FAILED),
            count(entries, History.Ending.UNKNOWN)));
    List<String> endings =
        Stream.of(History.Ending.values())
            .map(ending -> Text.count(count(entries, ending)) + " " + Text.word(ending))
            .toList();
    String covered =
        entries.isEmpty()
            ? ""
            : Text.count(entries.size(), "operation")
                + " ("
                + String.join(", ", endings)
                + "), read as "
                + read.format();
    if (checker.level() != null) {
      figures.add(new CheckFigures.Level(checker.property()));
      covered += covered.isEmpty() ? "" : ", at " + checker.level();
    }
    HistoryCheck check = checker.check().apply(read);
    return Findings.of(
        file.toString(),
        checker.property(),
        covered,
        figures,
        () -> read.check(check),
        finding -> check instanceof Linearizability ? List.of() : List.of(anomalies(finding)));
  }

  private static long count(List<History.Entry> entries, History.Ending ending) {
    return entries.stream().filter(entry -> entry.ending() == ending).count();
  }

  private static Figures anomalies(Finding finding) {
    List<String> types = new ArrayList<>();
    if (finding.kind() == Finding.Kind.VIOLATED && finding.detail() != null) {
      finding
          .detail()
          .path("anomalies")
          .forEach(anomaly -> types.add(anomaly.path("type").asText()));
    }
    return new CheckFigures.Anomalies(types);
  }
}
