package dev.orrery.suites.evaluate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.internal.runs.CrashRuns;
import dev.orrery.internal.util.input.Sha256;
import dev.orrery.internal.util.values.Text;
import dev.orrery.suites.internal.process.ChildProcess;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The version and settings of the evaluator that made a bundle. Two bundles can be compared only if
 * these are equal.
 *
 * @param rules the version of the invariants and of the contract
 * @param code a digest of the classes that run and judge a workflow, so that a change to them shows
 *     even if nobody raised the version
 * @param crashes {@code once} or {@code twice} in simulation, or {@code kill} for real processes
 * @param killAt the kill points that were named
 */
record Evaluator(int rules, String code, String crashes, List<String> killAt) {
  static final String KILL = "kill";

  private static final int RULES = 2;

  /** One class from each package that has a say. */
  private static final List<Class<?>> PACKAGES =
      Stream.concat(
              Stream.<Class<?>>of(Evaluator.class, ChildProcess.class), CrashRuns.PACKAGES.stream())
          .toList();

  static Evaluator current(String crashes, List<String> killAt) throws IOException {
    StringBuilder digests = new StringBuilder();
    for (Class<?> member : PACKAGES) {
      digests.append(digest(member));
    }
    return new Evaluator(RULES, Sha256.of(digests.toString().getBytes(UTF_8)), crashes, killAt);
  }

  private static String digest(Class<?> member) throws IOException {
    String folder = member.getPackageName().replace('.', '/');
    Path source;
    try {
      source = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException | FileSystemNotFoundException e) {
      throw new IOException("the evaluator's own classes cannot be read", e);
    }
    if (Files.isDirectory(source)) {
      return Manifest.of(source.resolve(folder)).text();
    }
    try (FileSystem jar = FileSystems.newFileSystem(source)) {
      return Manifest.of(jar.getPath(folder)).text();
    }
  }

  /** How another differs from this one, or nothing. */
  Optional<String> difference(Evaluator other) {
    if (rules != other.rules || !code.equals(other.code)) {
      return Optional.of(version() + " against " + other.version());
    }
    return equals(other) ? Optional.empty() : Optional.of(method() + " against " + other.method());
  }

  private String version() {
    return "rules " + rules + " with code " + Text.clip(code, 15);
  }

  private String method() {
    return crashes.equals(KILL)
        ? "real processes" + (killAt.isEmpty() ? "" : " killed at " + killAt)
        : "a simulation that crashes " + crashes;
  }
}
