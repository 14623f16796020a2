package dev.orrery.cli;

import dev.orrery.run.Catalog;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = {
      "Print the completion script for bash and zsh.",
      "Load it with: source <(orrery completion)"
    })
final class CompletionCommand implements Callable<Integer> {
  /** The names of the bundled systems. */
  static final class Systems implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return names(Catalog::systems);
    }
  }

  /** The names of the bundled scenarios. */
  static final class Scenarios implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return names(Catalog::scenarios);
    }
  }

  @SuppressWarnings("NullAway.Init") // picocli sets it
  @Spec
  CommandSpec spec;

  @Override
  public Integer call() {
    spec.commandLine()
        .getOut()
        .print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    return ExitStatus.PASSED;
  }

  private static Iterator<String> names(Function<Catalog, List<Catalog.Item>> items) {
    return Catalog.all().stream()
        .map(items)
        .flatMap(List::stream)
        .map(Catalog.Item::name)
        .sorted()
        .iterator();
  }
}
