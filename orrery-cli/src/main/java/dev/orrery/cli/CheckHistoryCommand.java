package dev.orrery.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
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

  @Option(
      names = "--initial",
      paramLabel = "JSON",
      description = "The value at which a built-in model starts.")
  @Nullable String initial;

  @Option(
      names = "--independent",
      description = "Jepsen's values are [key value], even where the file does not show it.")
  boolean independent;

  @Mixin CheckOptions options = new CheckOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    options.classPath.load();
    Function<HistoryFile, Model> models = models();
    output.prepare();
    for (Path file : files) {
      try {
        HistoryFile read = independent ? HistoryFile.readIndependent(file) : HistoryFile.read(file);
        check(file, read, models.apply(read));
      } catch (BadInputException e) {
        output.reject(e);
      }
    }
    return output.status();
  }

  private Function<HistoryFile, Model> models() {
    if (!Model.names().contains(model)) {
      Model own = CheckOptions.supplied(model, Model.class, "model", Model.names());
      if (initial != null) {
        throw new BadInputException("--initial is for built-in models only");
      }
      return file -> own;
    } else if (initial == null) {
      return file -> file.model(model);
    }
    try {
      Object value =
          new ObjectMapper()
              .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readValue(initial, Object.class);
      Model started = Model.named(model).startingAt(value);
      return file -> started;
    } catch (JsonProcessingException e) {
      throw new BadInputException(
          "--initial takes JSON, such as 0 or '\"text\"', not " + initial, e);
    }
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
        file.toString(), "linearizable", covered, figures, () -> check.check(read.history()));
  }
}
