package dev.orrery.cli;

import static java.util.Objects.requireNonNull;

import dev.orrery.run.JavaExport;
import dev.orrery.trace.Trace;
import dev.orrery.trace.TraceFile;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "export", description = "Print a trace in another form.")
final class ExportCommand implements Callable<Integer> {
  enum Form {
    JAVA
  }

  @Spec @Nullable CommandSpec command;

  @Parameters(paramLabel = "TRACE", description = "A trace file.")
  Path file = Path.of("");

  @Option(
      names = "--as",
      paramLabel = "FORM",
      description = "java: the source of a scenario (the default).")
  Form form = Form.JAVA;

  @Option(
      names = "--class",
      paramLabel = "NAME",
      description = "The Java class to write, with its package.")
  String className = "Counterexample";

  @Override
  public Integer call() {
    Trace trace = TraceFile.read(file);
    PrintWriter out = requireNonNull(command).commandLine().getOut();
    switch (form) {
      case JAVA -> out.print(JavaExport.source(trace, className));
    }
    return ExitStatus.PASSED;
  }
}
