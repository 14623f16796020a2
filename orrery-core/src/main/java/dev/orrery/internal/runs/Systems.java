package dev.orrery.internal.runs;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.World;
import dev.orrery.internal.disk.Image;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.search.run.ErrorResults;
import dev.orrery.internal.search.run.Launch;
import java.util.List;
import java.util.function.Supplier;

/** Looks at a system's definition without running it, and guards the drivers of other modules. */
public final class Systems {
  /** A parameter that a system asks for, with its default or its choices. */
  public record Parameter(String name, String values, String help) {}

  private Systems() {}

  /**
   * Calls a definition as far as its script.
   *
   * @throws BadInputException if a parameter is unknown or has a bad value
   */
  public static void declare(Subject subject) {
    Launch.declarations(subject);
  }

  /** The parameters that a system asks for, as far as it gets with none of them set. */
  public static List<Parameter> parameters(Subject subject) {
    return Launch.parameters(subject).stream()
        .map(each -> new Parameter(each.name(), each.values(), each.help()))
        .toList();
  }

  /** Asks for another JVM now, before anything is printed, if a run of the system would. */
  public static void requireFittingJvm(Subject subject) {
    Launch.requireFittingJvm(subject);
  }

  /** In a definition, gives a node the disk that it starts with. */
  public static void restoreDisk(World world, String node, Image disk) {
    ((Declarations) world).node(node).storage.restore(disk);
  }

  /** Runs a driver, and turns the ways in which its system can break it into an error. */
  public static Result catching(Subject subject, Supplier<Result> driver) {
    return ErrorResults.catching(subject, driver);
  }
}
