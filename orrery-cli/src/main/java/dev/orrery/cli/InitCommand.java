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

@Command(name = "init", description = "Write a small project with a first test.")
final class InitCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "Where to write it. No file is overwritten.")
  Path folder = Path.of("");

  @Option(
      names = "--job",
      paramLabel = "JOB",
      description =
          "What it tests: service (with its database), flaky (a test with threads), protocol (of"
              + " nodes), or by default sampler (one node test and one host test).")
  Starter.Job job = Starter.Job.SAMPLER;

  @Option(names = "--build", paramLabel = "TOOL", description = "maven, the default, or gradle.")
  Starter.Build build = Starter.Build.MAVEN;

  @Option(names = "--json", description = "Print the folder and its files as one JSON object.")
  boolean json;

  @SuppressWarnings("NullAway.Init") // picocli sets it
  @Spec
  CommandSpec spec;

  @Override
  public Integer call() {
    Starter starter = new Starter(job, build);
    List<String> files = starter.files();
    files.forEach(file -> requireRoomFor(folder.resolve(file)));
    OutputFiles.requireWritable(folder);
    writeAll(starter);
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      out.println(
          Json.object().put("folder", folder.toString()).set("files", Json.of(files)).toString());
    } else {
      files.forEach(file -> out.println("wrote " + folder.resolve(file)));
      out.printf("%nRun '%s test' there. %s%n", build.command, job.needs);
      out.println("Its README.md names a line to break, to see a failure.");
      out.printf(
          "If the build cannot find Orrery %s, first run tools/install in Orrery's sources.%n",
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
  private void writeAll(Starter starter) {
    List<String> files = starter.files();
    for (int done = 0; done < files.size(); done++) {
      Path file = folder.resolve(files.get(done));
      byte[] content = starter.textOf(files.get(done)).getBytes(UTF_8);
      try {
        OutputFiles.write(file, out -> out.write(content));
      } catch (IOException e) {
        files.subList(0, done).forEach(name -> folder.resolve(name).toFile().delete());
        throw new BadInputException(
            file + " cannot be written (" + OutputFiles.cause(e) + "), so no file was kept", e);
      }
    }
  }
}
