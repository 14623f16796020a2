package dev.orrery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import dev.orrery.internal.util.input.OutputFiles;
import dev.orrery.internal.util.values.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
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
    OutputFiles.requireWritable(folder);
    writeAll();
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

  /** Half a project would be of no use, and would stand in the way of the next try. */
  private void writeAll() {
    for (int done = 0; done < FILES.size(); done++) {
      Path file = folder.resolve(FILES.get(done));
      byte[] content = textOf(FILES.get(done)).getBytes(UTF_8);
      try {
        OutputFiles.write(file, out -> out.write(content));
      } catch (IOException e) {
        FILES.subList(0, done).forEach(name -> folder.resolve(name).toFile().delete());
        throw new BadInputException(
            file + " cannot be written (" + OutputFiles.cause(e) + "), so no file was kept", e);
      }
    }
  }

  private static String textOf(String name) {
    // Maven leaves a file named .gitignore out of a jar, so it is stored without the dot.
    return Resources.text("starter/" + name.replaceFirst("^\\.", ""))
        .replace("@version@", Resources.version());
  }
}
