package dev.orrery.suites.internal.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A random number that a Linux process and all its descendants carry, and no other process. It is
 * the soft limit on file locks, which Linux no longer enforces. Unlike a parent, a session or an
 * environment variable, a daemon keeps it when it detaches, and anybody can read it.
 */
final class ProcessMark {
  private static final String LIMIT = "Max file locks";
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Optional<Path> PRLIMIT =
      Command.of("prlimit")
          .program()
          .filter(found -> hasLimit(Path.of("/proc/self"), LIMIT + " +\\S+ +unlimited"));

  private final long number = RANDOM.nextLong(1L << 60, 1L << 62);

  /** The words to put before a command to mark it; none where marks cannot be set. */
  List<String> launcher() {
    return PRLIMIT
        .map(prlimit -> List.of(prlimit.toString(), "--locks=" + number + ":", "--"))
        .orElse(List.of());
  }

  /** An extended regular expression that the {@code limits} file of a marked process matches. */
  String pattern() {
    return LIMIT + " +" + number + " ";
  }

  /** Whether the process of this folder in {@code /proc} is marked. */
  boolean isOn(Path process) {
    return hasLimit(process, pattern());
  }

  private static boolean hasLimit(Path process, String pattern) {
    try {
      String limits = Files.readString(process.resolve("limits"), ISO_8859_1);
      return Pattern.compile(pattern).matcher(limits).find();
    } catch (IOException gone) {
      return false;
    }
  }
}
