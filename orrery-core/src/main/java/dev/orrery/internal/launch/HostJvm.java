package dev.orrery.internal.launch;

import dev.orrery.internal.world.HostRuntime;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Starts a JVM that can run hosts, on behalf of one that cannot. */
public final class HostJvm {
  private static final String CHILD_PROPERTY = "orrery.hosts.child";
  private static final Pattern INHERITED =
      Pattern.compile(
          "-(D|Xmx|Xss|ea|XX:MaxRAM|XX:TieredStopAtLevel|-add-opens=|-enable-preview).*",
          Pattern.DOTALL);

  private HostJvm() {}

  /** The process, with this JVM's properties and memory limits, and more on its class path. */
  public static ProcessBuilder of(Class<?> main, List<String> moreClassPath, List<String> arguments)
      throws IOException {
    List<String> command = new ArrayList<>(HostRuntime.get().command());
    // Options that hosts need come last, and so prevail.
    command.addAll(
        1,
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(INHERITED.asMatchPredicate())
            .toList());
    Set<String> classPath =
        new LinkedHashSet<>(
            List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)));
    classPath.addAll(moreClassPath);
    classPath.remove("");
    command.addAll(
        List.of(
            "-D" + CHILD_PROPERTY,
            "-cp",
            String.join(File.pathSeparator, classPath),
            main.getName()));
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }

  /** If this JVM was started by {@link #of}, sees that it does not outlive the one that did so. */
  @SuppressWarnings("FutureReturnValueIgnored") // halting cannot fail
  public static void followParent() {
    if (System.getProperty(CHILD_PROPERTY) != null) {
      ProcessHandle.current()
          .parent()
          .ifPresent(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
    }
  }
}
