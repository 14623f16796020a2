package dev.orrery;

import dev.orrery.internal.api.HasTerms;
import dev.orrery.internal.api.ProgramTerms;
import dev.orrery.internal.api.ProgramTerms.ClassPath;
import dev.orrery.internal.api.ProgramTerms.MachineSetup;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The code that a {@link Host} runs, and its surroundings. Instances are immutable.
 *
 * <p>This runs a {@code main} method with two arguments, and a JDBC driver on its class path:
 *
 * <pre>{@code
 * var program = Program.of(Shop.class, db.jdbcUrl(), db.username());
 * var shop = world.host("shop", db.withDriver(program));
 * }</pre>
 */
public final class Program extends HasTerms<ProgramTerms> {
  /**
   * A host's main method as a lambda. Each start runs it afresh on the host's own statics. It may
   * capture immutable values only. An interface may extend this one, implement {@link #run}, and
   * leave a method of another name to the lambda.
   */
  @FunctionalInterface
  public interface Main extends Serializable {
    /** Runs on the host's main thread. As in a JVM, the host lives on while other threads do. */
    void run() throws Exception;
  }

  /** The ways in which a host can depart from the defaults. */
  public enum Option {
    /**
     * An exception that ends a thread with no handler, or a periodic task, is no violation. A
     * failed assertion still is.
     */
    TOLERATE_UNCAUGHT_EXCEPTIONS,
    /** {@code assert} statements are off, as in most production JVMs. */
    NO_ASSERTIONS,
    /**
     * The disk promises what ext4 does. Creates, renames, deletes and truncations become durable in
     * order: within 7 s, or when a file is synced that has changed since. A file that is renamed
     * over another is written out at once. POSIX promises none of this.
     */
    JOURNALING_FILE_SYSTEM,
    /**
     * A file's unsynced writes reach the disk in order, so a power loss can cut them short but
     * leaves no holes. Some stores count on that, although Linux does not promise it.
     */
    ORDERED_WRITES,

    /**
     * A data race in which your own code takes part violates {@code no data race}, whether or not
     * it breaks anything. Without this it is only noticed.
     */
    FAIL_ON_DATA_RACES,

    /** No fault strikes it, unless {@link Fault#on} names it. For the test's own probes. */
    SPARED_BY_FAULTS
  }

  /**
   * In the arguments and the environment of an {@link #executable}, this stands for the name of its
   * host.
   */
  public static final String HOST_NAME = "${host}";

  private final ProgramTerms terms;

  private Program(ProgramTerms terms) {
    super(terms);
    this.terms = terms;
  }

  private static Program of(@Nullable Main lambda, String main, Class<?> owner, String... args) {
    return new Program(
        new ProgramTerms(
            lambda,
            main,
            List.of(args),
            owner,
            new ClassPath(List.of(), List.of()),
            Map.of(),
            Map.of(),
            Map.of(),
            Set.of(),
            MachineSetup.USUAL,
            null));
  }

  /** Runs a lambda. */
  public static Program of(Main main) {
    // A lambda's own class has no file by which to tell its jar.
    return of(main, "", main.getClass().getNestHost());
  }

  /** Runs the {@code main} method of a class. */
  public static Program of(Class<?> mainClass, String... arguments) {
    return of(null, mainClass.getName(), mainClass, arguments);
  }

  /**
   * Runs the {@code main} method of a class that the test cannot load: one that is, or extends one
   * that is, only in the {@link #classPath} or the {@link #dependencies}.
   */
  public static Program of(String mainClass, String... arguments) {
    Class<?> caller =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    return of(null, mainClass, caller, arguments);
  }

  /**
   * Runs an unmodified Linux program, with its threads and child processes. It needs {@code
   * orrery-native}, on x86-64. Its machine has one processor. It can read the system's folders,
   * such as {@code /usr}, its own installation, and each real file that an argument names. All else
   * is on the host's simulated disk. It starts in {@code /}, or in the folder that the variable
   * {@code PWD} of its {@link #environment} names.
   *
   * <pre>{@code
   * world.host("cache", Program.executable("redis-server", "--protected-mode", "no"));
   * }</pre>
   *
   * @param command a path, or a name that is looked for on the {@code PATH}
   */
  public static Program executable(String command, String... arguments) {
    return of(null, "", Program.class, arguments)
        .with(new ProgramTerms.Executable(command, List.of(), List.of(), null))
        .processors(1);
  }

  /**
   * This executable with a real file or folder that it can read, and not change, at its own
   * absolute path.
   */
  public Program mounting(Path real) {
    ProgramTerms.Executable e = executable("mounting");
    List<Path> all =
        Stream.concat(e.mounts().stream(), Stream.of(real.toAbsolutePath().normalize())).toList();
    return with(new ProgramTerms.Executable(e.command(), all, e.setup(), e.stdio()));
  }

  /**
   * This executable with a first disk that a command has prepared, as {@code initdb} does. The
   * command is simulated once, with no network and no faults, and what it leaves is kept for all
   * runs. It must exit with 0.
   */
  public Program preparedBy(String command, String... arguments) {
    ProgramTerms.Executable e = executable("preparedBy");
    List<String> line = Stream.concat(Stream.of(command), Stream.of(arguments)).toList();
    List<List<String>> all = Stream.concat(e.setup().stream(), Stream.of(line)).toList();
    return with(new ProgramTerms.Executable(e.command(), e.mounts(), all, e.stdio()));
  }

  /**
   * This executable with its standard input and output joined to the world. Without this its input
   * is empty.
   *
   * @param factory is called at each start, with what writes a line to the program's standard input
   */
  public Program stdio(Function<Consumer<String>, Stdio> factory) {
    ProgramTerms.Executable e = executable("stdio");
    return with(new ProgramTerms.Executable(e.command(), e.mounts(), e.setup(), factory));
  }

  /** This program with jars or folders that are searched before the test's own class path. */
  public Program classPath(List<Path> entries) {
    List<Path> all = Stream.concat(terms.classPath().entries().stream(), entries.stream()).toList();
    return with(new ClassPath(all, terms.classPath().dependencies()));
  }

  /**
   * This program with released jars, each given as {@code group:artifact:version}, and all that
   * they depend on. They too come before the test's class path, so that two versions can meet. They
   * are fetched on first use by running Maven, with the settings, the wrapper and the repositories
   * of the project in the working directory.
   */
  public Program dependencies(String... coordinates) {
    for (String artifact : coordinates) {
      if (!artifact.matches("\\w[\\w.-]*(:\\w[\\w.+-]*){2}")) {
        throw new BadInputException("'" + artifact + "' is not group:artifact:version");
      }
    }
    List<String> all =
        Stream.concat(terms.classPath().dependencies().stream(), Stream.of(coordinates)).toList();
    return with(new ClassPath(terms.classPath().entries(), all));
  }

  /** This program with a system property. Hosts inherit none from the test. */
  public Program property(String name, String value) {
    ProgramTerms t = terms;
    return with(
        t.classPath(), plus(t.properties(), name, value), t.environment(), t.files(), t.options());
  }

  /** This program with an environment variable. Hosts inherit none from the test. */
  public Program environment(String name, String value) {
    ProgramTerms t = terms;
    return with(
        t.classPath(), t.properties(), plus(t.environment(), name, value), t.files(), t.options());
  }

  /** This program with a real file or folder copied to a path on its disk, before it first runs. */
  public Program copying(Path real, String path) {
    ProgramTerms t = terms;
    return with(
        t.classPath(), t.properties(), t.environment(), plus(t.files(), path, real), t.options());
  }

  /** This program with a folder that is on its disk, durably, before it first runs. */
  public Program folder(String path) {
    MachineSetup m = terms.machine();
    List<String> all = Stream.concat(m.folders().stream(), Stream.of(path)).toList();
    return with(new MachineSetup(m.processors(), m.memory(), all));
  }

  /** This program on a machine that reports so many processors, and not 4. */
  public Program processors(int count) {
    if (count < 1) {
      throw new BadInputException("a host needs at least one processor, got " + count);
    }
    return with(new MachineSetup(count, terms.machine().memory(), terms.machine().folders()));
  }

  /**
   * This program on a machine that reports so many bytes of memory and of heap, and not 1 GB. That
   * is what libraries size their caches by. It is no limit, since all hosts share one real heap.
   */
  public Program memory(long bytes) {
    if (bytes < 1 << 20) {
      throw new BadInputException("a host needs at least 1 MB of memory, got " + bytes + " bytes");
    }
    return with(new MachineSetup(terms.machine().processors(), bytes, terms.machine().folders()));
  }

  /** This program with options. */
  public Program with(Option... options) {
    Set<Enum<?>> all = new HashSet<>(terms.options());
    all.addAll(List.of(options));
    return with(
        terms.classPath(), terms.properties(), terms.environment(), terms.files(), Set.copyOf(all));
  }

  private Program with(ClassPath classPath) {
    return with(classPath, terms.properties(), terms.environment(), terms.files(), terms.options());
  }

  private ProgramTerms.Executable executable(String method) {
    ProgramTerms.Executable executable = terms.executable();
    if (executable == null) {
      throw new BadInputException(
          "Program." + method + " is for a program made by Program.executable");
    }
    return executable;
  }

  private Program with(ProgramTerms.Executable executable) {
    return with(terms.machine(), executable);
  }

  private Program with(MachineSetup machine) {
    return with(machine, terms.executable());
  }

  private Program with(MachineSetup machine, ProgramTerms.@Nullable Executable executable) {
    ProgramTerms t = terms;
    return new Program(
        new ProgramTerms(
            t.lambda(),
            t.mainClass(),
            t.arguments(),
            t.owner(),
            t.classPath(),
            t.properties(),
            t.environment(),
            t.files(),
            t.options(),
            machine,
            executable));
  }

  private Program with(
      ClassPath classPath,
      Map<String, String> properties,
      Map<String, String> environment,
      Map<String, Path> files,
      Set<Enum<?>> options) {
    ProgramTerms t = terms;
    return new Program(
        new ProgramTerms(
            t.lambda(),
            t.mainClass(),
            t.arguments(),
            t.owner(),
            classPath,
            properties,
            environment,
            files,
            options,
            t.machine(),
            t.executable()));
  }

  private static <V> Map<String, V> plus(Map<String, V> map, String key, V value) {
    Map<String, V> more = new TreeMap<>(map);
    more.put(key, value);
    return Collections.unmodifiableMap(more);
  }
}
