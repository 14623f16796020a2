package dev.orrery.internal.spi;

import dev.orrery.BadInputException;
import dev.orrery.Host;
import dev.orrery.NodeId;
import dev.orrery.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;

/** What runs hosts. The module {@code orrery-jvm} provides it as a service. */
public interface HostRuntime {
  /**
   * Thrown when a host is to start in a JVM that cannot run one. The command line and the JUnit
   * extension answer it by doing the same work in a JVM started with {@link #command}.
   */
  final class NeedsHostJvm extends Error {
    public NeedsHostJvm() {
      super("hosts run only in a JVM that the orrery command or a @Simulate test has started");
    }
  }

  /** The runtime, which is looked for once. */
  static HostRuntime get() {
    final class Holder {
      static final Optional<HostRuntime> FOUND =
          Runtime.version().feature() < 25
              ? Optional.empty()
              : ServiceLoader.load(HostRuntime.class, HostRuntime.class.getClassLoader())
                  .findFirst();

      private Holder() {}
    }
    return Holder.FOUND.orElseThrow(
        () ->
            new BadInputException(
                "hosts need JDK 25, and dev.orrery:orrery-jvm on the class path; this is JDK "
                    + Runtime.version().feature()));
  }

  /**
   * Where patched classes and fetched jars are kept: the folder that the system property {@code
   * orrery.cache} names, or else {@code orrery} in the user's cache folder.
   */
  static Path cache() {
    String home = System.getProperty("user.home") + "/.cache";
    String standard = Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), home);
    return Path.of(System.getProperty("orrery.cache", standard + "/orrery"));
  }

  /** Makes the node for each life of each host in a group. */
  Function<NodeId, Host> factory(List<String> group, Program program);

  /** Whether this JVM can run hosts. Any can declare them. */
  boolean canRunHosts();

  /**
   * Gives every start of a host a class loader of its own from now on, which is slower. Says
   * whether any were shared until now.
   */
  boolean stopSharingLoaders();

  /**
   * The {@code java} command and the options for a JVM that can run hosts, without a class path.
   * The first call on a machine patches the JDK's classes, which takes some seconds.
   */
  List<String> command() throws IOException;
}
