package dev.orrery.linux.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.internal.util.input.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The SHA-256 of real files, each worked out once for as long as it stays as it is. */
final class FileHashes {
  private record Version(Path path, long size, FileTime modified) {}

  private static final Map<Version, String> KNOWN = new ConcurrentHashMap<>();

  private FileHashes() {}

  /** That of a file, or words if it cannot be read. */
  static String of(Path file) {
    try {
      Version version = new Version(file, Files.size(file), Files.getLastModifiedTime(file));
      String hash = KNOWN.get(version);
      if (hash == null) {
        hash = Sha256.of(file);
        KNOWN.put(version, hash);
      }
      return hash;
    } catch (IOException e) {
      return "unreadable";
    }
  }

  /** That of what is copied to a disk, by the paths that it has there. */
  static String ofTrees(Map<String, Path> copies) {
    StringBuilder all = new StringBuilder();
    copies.forEach(
        (target, source) -> {
          try (Stream<Path> tree = Files.walk(source)) {
            tree.filter(Files::isRegularFile)
                .sorted()
                .forEach(
                    file ->
                        all.append(target)
                            .append('/')
                            .append(source.relativize(file))
                            .append(of(file)));
          } catch (IOException e) {
            all.append(target);
          }
        });
    return Sha256.of(all.toString().getBytes(UTF_8));
  }
}
