package dev.orrery.examples.raft.ccf;

import dev.orrery.BadInputException;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.examples.raft.Rules;
import dev.orrery.examples.raft.script.Cluster;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The scenario {@code ccf-script}, which runs the file that its parameter names. */
public final class CcfScript implements SystemDefinition {
  @Override
  public void define(World world) {
    String file = world.parameter("file", "", "a scenario file in CCF's format");
    int seed =
        world.parameter("shuffle", 0, 0, Integer.MAX_VALUE, "the seed of the shuffle commands");
    // Asked for here so that it is listed even when no file is given.
    Rules.chosenIn(world);
    // The whole file is read first, because nodes must be declared before the script starts.
    Commands commands = new Commands(seed);
    Map<Line, Consumer<Cluster>> program = new LinkedHashMap<>();
    Line.allOf(path(file)).forEach(line -> program.put(line, commands.translate(line)));
    if (commands.nodes().isEmpty()) {
      throw new BadInputException(file + ": no command creates a node");
    }

    Cluster cluster = new Cluster(world, commands.nodes());
    program.forEach(
        (line, command) -> {
          cluster.at(line.place());
          cluster.script().note(line.place() + ": " + line);
          command.accept(cluster);
        });
    cluster.at(file + ", after the last line");
    cluster.loopUntilSync();
  }

  private static Path path(String file) {
    if (file.isEmpty()) {
      throw new BadInputException("ccf-script needs a file to run: --set file=PATH");
    }
    try {
      return Path.of(file);
    } catch (InvalidPathException e) {
      throw new BadInputException(file + ": not a path: " + e.getReason(), e);
    }
  }
}
