package dev.orrery.systems.maelstrom;

import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A test of a program that speaks Maelstrom's protocol. Its copies run as native hosts, beside the
 * clients of a workload and Maelstrom's services. Instances are immutable.
 *
 * <pre>{@code
 * Maelstrom.of("broadcast", "broadcast.py").with("nemesis", "partition").define(world);
 * }</pre>
 */
public final class Maelstrom implements SystemDefinition {
  static final String NAME = "maelstrom";

  /** What a replay starts from, since a trace has all the settings. */
  static final Maelstrom UNSET = new Maelstrom(Map.of(), null);

  private final Map<String, String> flags;
  private final @Nullable Statistics statistics;

  private Maelstrom(Map<String, String> flags, @Nullable Statistics statistics) {
    this.flags = flags;
    this.statistics = statistics;
  }

  /**
   * A test of a program under a workload, such as {@code broadcast}. The program can read the
   * folder that it lies in, and that of each argument which is the path of a file.
   *
   * @param program a path, or a name that is looked for on the {@code PATH}
   */
  public static Maelstrom of(String workload, String program, String... arguments) {
    boolean isPath = program.contains("/") || new File(program).isFile();
    // A host has a working directory of its own, in which relative paths would lead nowhere.
    List<String> resolved =
        Stream.of(arguments).map(word -> namesFile(word) ? absolute(word) : word).toList();
    return UNSET
        .with("workload", workload)
        .with("bin", isPath ? absolute(program) : program)
        .with("args", Json.text(resolved));
  }

  /** This test with one of the command's flags, named without its dashes: {@code node-count}. */
  public Maelstrom with(String flag, String value) {
    Map<String, String> more = new TreeMap<>(flags);
    more.put(flag, value);
    return new Maelstrom(more, statistics);
  }

  /** This test with more real files or folders that the program can read. */
  public Maelstrom mounting(List<Path> places) {
    List<String> all = new ArrayList<>(Json.words("mount", flags.getOrDefault("mount", "[]")));
    places.forEach(place -> all.add(absolute(place.toString())));
    return with("mount", Json.text(all));
  }

  /** This test, adding what the clients meet in each run to some statistics. */
  public Maelstrom countingInto(Statistics totals) {
    return new Maelstrom(flags, totals);
  }

  /** This test for a search, under the name by which {@code orrery replay} finds it. */
  public Subject subject() {
    return new Subject(NAME, this, flags);
  }

  @Override
  public void define(World world) {
    flags.forEach(world::preset);
    Settings settings = Settings.read(world);
    new Cluster(world, settings, statistics)
        .declare(ports -> world.hosts(settings.servers(), settings.program().stdio(ports)));
  }

  /** A plain word stays as it is, even if some file happens to have that name. */
  private static boolean namesFile(String word) {
    return (word.contains("/") || word.contains(".")) && new File(word).isFile();
  }

  private static String absolute(String path) {
    return Path.of(path).toAbsolutePath().normalize().toString();
  }
}
