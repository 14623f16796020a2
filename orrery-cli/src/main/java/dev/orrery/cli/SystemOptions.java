package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Subject;
import dev.orrery.internal.runs.Systems;
import dev.orrery.internal.util.input.Words;
import dev.orrery.run.Catalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options {@code --set} and {@code --classpath}, and finding a system by name. */
final class SystemOptions {
  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Set a parameter of the system. Repeatable.")
  List<String> settings = new ArrayList<>();

  @Mixin ClassPathOption classPath = new ClassPathOption();

  Subject subject(String name) {
    classPath.load();
    Subject subject = new Subject(name, Catalog.find(name), parameters());
    Systems.requireFittingJvm(subject);
    return subject;
  }

  /** Looks at a system as {@link #subject} does, and leaves bad input for that to report. */
  void probe(String name) {
    try {
      subject(name);
    } catch (BadInputException _) {
      // It is reported in its turn.
    }
  }

  Map<String, String> parameters() {
    return Words.settings(settings);
  }
}
