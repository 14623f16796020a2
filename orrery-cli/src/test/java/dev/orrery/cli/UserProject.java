package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** A user's sources in a folder, compiled and run in a JVM of their own, without a build tool. */
record UserProject(Path folder) {
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final String SUMMARY = "summary.txt";

  /** How many tests passed, and the message of each that did not. */
  record Tests(int passed, List<String> failures) {}

  static UserProject init(Path folder, String job) {
    PrintWriter ignored = new PrintWriter(new StringWriter());
    assertThat(Main.run(ignored, ignored, "init", folder.toString(), "--job", job)).isZero();
    return new UserProject(folder);
  }

  UserProject with(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
    return this;
  }

  /** Makes the mistake that the project's README invites. */
  UserProject replacing(String className, String right, String wrong) throws IOException {
    String file = "src/main/java/example/" + className + ".java";
    String text = Files.readString(folder.resolve(file));
    assertThat(text).containsOnlyOnce(right);
    assertThat(folder.resolve("README.md")).content().contains("`" + right.strip() + "`");
    return with(file, text.replace(right, wrong));
  }

  /** Runs test classes under seed 1. */
  Tests test(String... classes) throws IOException, InterruptedException {
    compile();
    String output = java(JUnit.class, List.of(classes));
    assertThat(folder.resolve(SUMMARY)).as(output).exists();
    List<String> parts = List.of(Files.readString(folder.resolve(SUMMARY)).split("\0", -1));
    Files.delete(folder.resolve(SUMMARY));
    return new Tests(Integer.parseInt(parts.getFirst()), parts.subList(1, parts.size()));
  }

  /** Returns what the command prints on standard output. */
  String orrery(List<String> arguments) throws IOException, InterruptedException {
    java(Main.class, arguments);
    return Files.readString(folder.resolve("out.txt"));
  }

  private void compile() throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("-g", "-proc:none", "--release", "17", "-cp", CLASS_PATH));
    arguments.addAll(List.of("-d", folder.resolve("classes").toString()));
    try (Stream<Path> files = Files.walk(folder)) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
    }
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, arguments.toArray(String[]::new));
    assertThat(status).as("the status of javac").isZero();
  }

  private String java(Class<?> main, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-Dorrery.seed=1", "-Dorrery.workers=1"));
    command.addAll(List.of("-cp", folder.resolve("classes") + File.pathSeparator + CLASS_PATH));
    command.add(main.getName());
    command.addAll(arguments);
    Path errors = folder.resolve("err.txt");
    new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectOutput(folder.resolve("out.txt").toFile())
        .redirectError(errors.toFile())
        .start()
        .waitFor();
    return Files.readString(errors);
  }

  /** Stands in for the build tool. */
  static final class JUnit {
    public static void main(String[] classes) throws IOException {
      LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
      Stream.of(classes).forEach(name -> request.selectors(selectClass(name)));
      SummaryGeneratingListener listener = new SummaryGeneratingListener();
      LauncherFactory.create().execute(request.build(), listener);
      TestExecutionSummary summary = listener.getSummary();
      StringBuilder text = new StringBuilder().append(summary.getTestsSucceededCount());
      summary.getFailures().forEach(f -> text.append('\0').append(f.getException().getMessage()));
      Files.writeString(Path.of(SUMMARY), text);
      System.exit(0);
    }
  }
}
