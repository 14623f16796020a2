package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.util.input.Words;
import dev.orrery.run.Catalog;
import dev.orrery.run.ScenarioRun;
import dev.orrery.run.Transcript;
import dev.orrery.trace.Trace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "scenario", description = "Run scripted scenarios.")
final class ScenarioCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "NAME",
      completionCandidates = CompletionCommand.Scenarios.class,
      description = "A name from 'orrery list', a prefix followed by *, a class, or Class#method.")
  List<String> names = new ArrayList<>();

  @Option(names = "--show", description = "Print each scenario's transcript.")
  boolean show;

  @Option(
      names = "--transcripts",
      paramLabel = "DIR",
      description = "Hold each scenario to DIR/NAME.txt.")
  @Nullable Path transcripts;

  @Option(names = "--update", description = "Write those transcripts instead.")
  boolean update;

  @Mixin SystemOptions system = new SystemOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    if (update && transcripts == null) {
      throw new BadInputException("--update needs --transcripts DIR");
    }
    system.classPath.load();
    output.prepare();
    List<String> all = names.stream().flatMap(ScenarioCommand::expand).toList();
    // If one has hosts the whole command moves to another JVM, so that must come first.
    all.forEach(system::probe);
    for (String name : all) {
      try {
        run(name);
      } catch (BadInputException e) {
        output.reject(e);
      }
    }
    return output.status();
  }

  private void run(String name) {
    Result result = ScenarioRun.run(system.subject(name));
    Trace trace = result.trace();
    if (show && trace != null) {
      output.narrate(Transcript.of(trace));
    }
    if (transcripts != null) {
      Path golden = transcripts.resolve(Words.fileName(name) + ".txt");
      result =
          update ? Transcript.update(result, golden) : Transcript.check(result, golden, "--update");
    }
    output.save(
        Outcome.of(result).with(new Figures.Scenario(name)),
        name,
        system.classPath.replayOptions());
  }

  private static Stream<String> expand(String name) {
    if (!name.endsWith("*")) {
      return Stream.of(name);
    }
    String prefix = name.substring(0, name.length() - 1);
    List<String> known =
        Catalog.all().stream()
            .flatMap(c -> c.scenarios().stream())
            .map(Catalog.Item::name)
            .toList();
    if (known.stream().noneMatch(other -> other.startsWith(prefix))) {
      throw BadInputException.unknown("scenario", name, known);
    }
    return known.stream().filter(other -> other.startsWith(prefix));
  }
}
