package dev.orrery.internal.simulate;

import dev.orrery.BadInputException;
import dev.orrery.internal.launch.ChildJvm;
import dev.orrery.internal.values.Mix;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipFile;

/**
 * Names the code that a campaign ran, so that runs of different code are never added up. Only
 * classes count: when they were built, and whether they lie in jars or folders, makes no
 * difference.
 */
final class Fingerprint {
  private Fingerprint() {}

  static String ofClassPath() {
    long sum = 0;
    for (String entry : ChildJvm.classPath()) {
      Path place = Path.of(entry);
      try {
        sum += Files.isDirectory(place) ? ofFolder(place) : Files.exists(place) ? ofJar(place) : 0;
      } catch (IOException | UncheckedIOException e) {
        throw new BadInputException(place + " is on the class path, and cannot be read: " + e, e);
      }
    }
    return Mix.hex(sum);
  }

  private static long ofJar(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream()
          .filter(entry -> entry.getName().endsWith(".class"))
          .mapToLong(entry -> Mix.scramble(entry.getCrc()))
          .sum();
    }
  }

  private static long ofFolder(Path folder) throws IOException {
    long sum = 0;
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        CRC32 crc = new CRC32();
        crc.update(Files.readAllBytes(file));
        sum += Mix.scramble(crc.getValue());
      }
    }
    return sum;
  }
}
