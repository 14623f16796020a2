package dev.orrery.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.check.history.HistoryFile;
import dev.orrery.check.history.Linearizability;
import dev.orrery.check.history.Model;
import dev.orrery.check.trace.EventLog;
import dev.orrery.evidence.History;
import dev.orrery.internal.values.Json;
import dev.orrery.internal.values.Text;
import dev.orrery.report.Report;
import dev.orrery.tracefile.TraceFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "history", description = "Check that histories are linearizable.")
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
          "register, cas-register, multi-register, kv, mutex, set, queue, counter, or a class that"
              + " is a Supplier<Model>.")
  String model = "";

  @Mixin HistoryOptions history = new HistoryOptions();
  @Mixin CheckOptions options = new CheckOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    options.loadClassesUnless(Model.names().contains(model), "the model " + model);
    Function<HistoryFile, Model> models = history.models(model);
    output.prepare();
    for (Path file : files) {
      try {
        HistoryFile read = history.read(file);
        check(file, read, models.apply(read));
      } catch (BadInputException e) {
        output.reject(e);
      }
    }
    return output.status();
  }

  private void check(Path file, HistoryFile read, Model against) {
    Result result = judge(file, read, against, options.budget);
    Findings.print(output, result, report -> withEvidence(report, file, read));
  }

  static Report withEvidence(Report report, Path file, HistoryFile read) {
    return EventLog.isTrace(file)
        ? report.trace(TraceFile.read(file))
        : report.history(read.history());
  }

  static Result judge(Path file, HistoryFile read, Model against, @Nullable Long budget) {
    List<History.Entry> entries = read.history().entries();
    ObjectNode figures =
        Json.object()
            .put("model", against.name())
            .put("dialect", read.format().toString())
            .put("operations", entries.size());
    List<String> endings = new ArrayList<>();
    for (History.Ending ending : History.Ending.values()) {
      long count = entries.stream().filter(entry -> entry.ending() == ending).count();
      String name = Text.word(ending);
      figures.put(name, count);
      endings.add(Text.count(count) + " " + name);
    }
    String covered =
        entries.isEmpty()
            ? ""
            : Text.count(entries.size(), "operation")
                + " ("
                + String.join(", ", endings)
                + "), read as "
                + read.format();
    Linearizability standard = Linearizability.of(against);
    Linearizability check = budget == null ? standard : standard.budget(budget);
    return Findings.of(
        file.toString(), "linearizable", covered, figures, () -> read.check(check::check));
  }
}
