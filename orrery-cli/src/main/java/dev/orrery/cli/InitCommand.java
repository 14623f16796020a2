package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.internal.values.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "init",
    description = "Write a small Maven project with a node test and a host test.")
final class InitCommand implements Callable<Integer> {
  private static final List<String> FILES =
      List.of(
          "pom.xml",
          "README.md",
          ".gitignore",
          "src/main/java/example/Account.java",
          "src/main/java/example/Customer.java",
          "src/main/java/example/Deposit.java",
          "src/main/java/example/TicketServer.java",
          "src/test/java/example/AccountTest.java",
          "src/test/java/example/TicketServerTest.java");

  @Parameters(paramLabel = "DIR", description = "Where to write it. No file is overwritten.")
  Path folder = Path.of("");

  @Option(names = "--json", description = "Print the folder and its files as one JSON object.")
  boolean json;

  @SuppressWarnings("NullAway.Init") // picocli sets it
  @Spec
  CommandSpec spec;

  @Override
  public Integer call() {
    FILES.forEach(file -> requireRoomFor(folder.resolve(file)));
    FILES.forEach(this::write);
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      out.println(
          Json.object().put("folder", folder.toString()).set("files", Json.of(FILES)).toString());
    } else {
      FILES.forEach(file -> out.println("wrote " + folder.resolve(file)));
      out.printf(
          "%nRun 'mvn test' there. On JDK 25 it runs both tests, and on JDK 17 the node test"
              + " alone.%n");
      out.printf(
          "If Maven cannot find Orrery %s, first run tools/install in Orrery's sources.%n",
          Resources.version());
    }
    return ExitStatus.PASSED;
  }

  private static void requireRoomFor(Path file) {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new BadInputException(
          file + " already exists, so nothing was written; name a new folder");
    }
    for (Path parent = file.getParent(); parent != null; parent = parent.getParent()) {
      if (Files.exists(parent, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(parent)) {
        throw new BadInputException(parent + " is not a folder, so nothing was written");
      }
    }
  }

  private void write(String name) {
    // Maven leaves a file named .gitignore out of a jar, so it is stored without the dot.
    String text = Resources.text("starter/" + name.replaceFirst("^\\.", ""));
    Path file = folder.resolve(name);
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      Files.writeString(
          file, text.replace("@version@", Resources.version()), StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw new BadInputException(file + " cannot be written (" + e + ")", e);
    }
  }
}
