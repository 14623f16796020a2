package dev.orrery.suites.conform;

import dev.orrery.internal.util.input.OutputFiles;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The wall clock of one child process, set through libfaketime. Its monotonic clock is not changed.
 */
final class Faketime {
  /** The system property that names the library, where it is not in a usual place. */
  static final String PROPERTY = "orrery.faketime";

  static final String MISSING =
      "libfaketime, which steps a real server's clock, was not found; install it with: apt-get"
          + " install libfaketime (or name libfaketimeMT.so.1 in the system property "
          + PROPERTY
          + ")";

  private static final List<Path> LIBRARY_FOLDERS =
      Stream.of(
              "/usr/lib/x86_64-linux-gnu",
              "/usr/lib/aarch64-linux-gnu",
              "/usr/lib64",
              "/usr/lib",
              "/usr/local/lib")
          .map(Path::of)
          .toList();

  private final Path library;
  private final Path file;
  private final long ppm;

  /** A clock that starts out right and drifts by so many parts per million. */
  Faketime(Path library, Path folder, long ppm) throws IOException {
    this.library = library;
    this.file = folder.resolve("faketime").toAbsolutePath();
    this.ppm = ppm;
    setOffset(0);
  }

  static Optional<Path> library() {
    String named = System.getProperty(PROPERTY);
    return named == null
        ? find("faketime/libfaketimeMT.so.1")
        : Optional.of(Path.of(named).toAbsolutePath()).filter(Files::isRegularFile);
  }

  private static Optional<Path> find(String name) {
    return LIBRARY_FOLDERS.stream()
        .map(folder -> folder.resolve(name))
        .filter(Files::isRegularFile)
        .findFirst();
  }

  Map<String, String> environment() {
    // An allocator that reads the clock as it starts, as jemalloc does, deadlocks with libfaketime.
    // Preloading this part of glibc puts glibc's allocator ahead of it.
    Optional<Path> allocator = find("libc_malloc_debug.so.0");
    String preload =
        Stream.concat(
                Stream.concat(allocator.stream(), Stream.of(library)).map(Path::toString),
                Stream.ofNullable(System.getenv("LD_PRELOAD")))
            .collect(Collectors.joining(":"));
    return Map.of(
        "LD_PRELOAD", preload,
        "FAKETIME_TIMESTAMP_FILE", file.toString(),
        "FAKETIME_NO_CACHE", "1",
        "FAKETIME_DONT_FAKE_MONOTONIC", "1",
        // Otherwise a JVM's timed waits end at once, and it spins.
        "FAKETIME_FORCE_MONOTONIC_FIX", "0");
  }

  /** Puts the child's clock so far ahead of the machine's. The child never sees half a file. */
  void setOffset(long nanos) throws IOException {
    String offset = (nanos < 0 ? "" : "+") + BigDecimal.valueOf(nanos, 9).toPlainString();
    String rate = ppm == 0 ? "" : " x" + BigDecimal.valueOf(1_000_000 + ppm, 6).toPlainString();
    OutputFiles.writeString(file, offset + rate + "\n");
  }

  /** Removes the shared memory that the library leaves when this process is killed. */
  static void cleanUpAfter(long pid) throws IOException {
    Files.deleteIfExists(Path.of("/dev/shm/faketime_shm_" + pid));
    Files.deleteIfExists(Path.of("/dev/shm/sem.faketime_sem_" + pid));
  }
}
