package dev.orrery.cli;

import dev.orrery.Subject;
import dev.orrery.check.trace.SpecCatalog;
import dev.orrery.internal.runs.Systems;
import dev.orrery.internal.util.values.Json;
import dev.orrery.run.Catalog;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "Show what can be run by name, with its parameters.")
final class ListCommand implements Callable<Integer> {
  @Mixin ClassPathOption classPath = new ClassPathOption();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    output.savesNothing();
    classPath.load();
    List<Catalog> catalogs = Catalog.all();
    section("system", catalogs.stream().flatMap(catalog -> catalog.systems().stream()));
    section("scenario", catalogs.stream().flatMap(catalog -> catalog.scenarios().stream()));
    section("evaluation", catalogs.stream().flatMap(catalog -> catalog.evaluations().stream()));
    section("suite", catalogs.stream().flatMap(catalog -> catalog.suites().stream()));
    if (!output.json) {
      output.out().println("specs, for check trace");
    }
    SpecCatalog.all().forEach(item -> show("spec", item.name(), item.description(), List.of()));
    return ExitStatus.PASSED;
  }

  private void section(String kind, Stream<Catalog.Item> items) {
    if (!output.json) {
      output.out().println(kind + "s");
    }
    List<Systems.Parameter> previous = List.of();
    for (Catalog.Item item : items.sorted(Comparator.comparing(Catalog.Item::name)).toList()) {
      List<Systems.Parameter> parameters =
          Systems.parameters(Subject.of(item.name(), item.definition()));
      // Scenarios of one system all have its parameters, which are shown once.
      show(
          kind,
          item.name(),
          item.description(),
          output.json || !parameters.equals(previous) ? parameters : List.of());
      previous = parameters;
    }
  }

  private void show(
      String kind, String name, String description, List<Systems.Parameter> parameters) {
    PrintWriter out = output.out();
    if (output.json) {
      out.println(
          Json.object()
              .put("kind", kind)
              .put("name", name)
              .put("description", description)
              .set("parameters", Json.of(parameters))
              .toString());
      return;
    }
    out.printf("  %-28s %s%n", name, description);
    parameters.forEach(
        p -> out.printf("      %-32s %s%n", "--set " + p.name() + "=" + p.values(), p.help()));
  }
}
