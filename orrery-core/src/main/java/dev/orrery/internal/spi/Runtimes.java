package dev.orrery.internal.spi;

import dev.orrery.BadInputException;
import dev.orrery.internal.api.ProgramTerms;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;

/** The runtimes on the class path, which are looked for once. */
public final class Runtimes {
  private static final List<ParticipantRuntime> ALL = load();

  private Runtimes() {}

  /** The runtime of a program. */
  public static ParticipantRuntime of(ProgramTerms program) {
    return ALL.stream()
        .filter(runtime -> runtime.accepts(program))
        .findFirst()
        .orElseThrow(
            () ->
                program.executable() != null
                    ? missing("orrery-native")
                    : ALL.stream().noneMatch(ParticipantRuntime::needsOwnJvm)
                        ? missing("orrery-jvm")
                        : new BadInputException(
                            "'" + program.mainClass() + "' is not the name of a class"));
  }

  /** The runtime that needs a JVM of its own. */
  public static ParticipantRuntime withOwnJvm() {
    return ALL.stream()
        .filter(ParticipantRuntime::needsOwnJvm)
        .findFirst()
        .orElseThrow(() -> missing("orrery-jvm"));
  }

  /**
   * Where runtimes keep what they have built or fetched: the folder that the system property {@code
   * orrery.cache} names, or else {@code orrery} in the user's cache folder.
   */
  public static Path cache() {
    String home = System.getProperty("user.home") + "/.cache";
    String standard = Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), home);
    return Path.of(System.getProperty("orrery.cache", standard + "/orrery"));
  }

  private static BadInputException missing(String module) {
    int jdk = Runtime.version().feature();
    return new BadInputException(
        jdk == 25
            ? "dev.orrery:"
                + module
                + " is not on the class path; add it to the test's dependencies"
            : "hosts need JDK 25, and dev.orrery:"
                + module
                + " on the class path; this is JDK "
                + jdk);
  }

  private static List<ParticipantRuntime> load() {
    List<ParticipantRuntime> found = new ArrayList<>();
    Iterator<ParticipantRuntime> providers =
        ServiceLoader.load(ParticipantRuntime.class, Runtimes.class.getClassLoader()).iterator();
    for (boolean more = true; more; ) {
      try {
        more = providers.hasNext() && found.add(providers.next());
      } catch (UnsupportedClassVersionError e) {
        // It was built for a later JDK, and the next may not have been.
      }
    }
    return List.copyOf(found);
  }
}
