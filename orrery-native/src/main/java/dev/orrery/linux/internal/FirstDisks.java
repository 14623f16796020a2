package dev.orrery.linux.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.internal.api.ProgramTerms;
import dev.orrery.internal.disk.Image;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.exec.Watchdog;
import dev.orrery.internal.spi.Runtimes;
import dev.orrery.internal.util.input.OutputFiles;
import dev.orrery.internal.util.input.Sha256;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The disks that programs' setup commands leave. Each is made once, and kept in memory and in the
 * cache.
 */
final class FirstDisks {
  /**
   * Goes up with each change that has a preparation leave other bytes, or that changes the cache's
   * format.
   */
  private static final int VERSION = 1;

  private static final Map<String, FirstDisk> MADE = new HashMap<>();

  /** A disk, and the hash of its files. */
  record FirstDisk(Image original, String hash) {
    /** A copy for one host. */
    Image image() {
      return original.copy();
    }
  }

  private FirstDisks() {}

  static FirstDisk of(NativeProgram program) {
    String key = keyOf(program);
    Watchdog.excuse(true);
    try {
      synchronized (MADE) {
        return MADE.computeIfAbsent(
            key, _ -> make(program, Runtimes.cache().resolve("disks").resolve(key)));
      }
    } finally {
      Watchdog.excuse(false);
    }
  }

  private static String keyOf(NativeProgram program) {
    ProgramTerms terms = program.terms();
    List<String> inputs =
        program.setup().stream()
            .flatMap(line -> line.files().stream())
            .map(FileHashes::of)
            .toList();
    return Sha256.of(
        List.of(
                VERSION,
                program.setup(),
                inputs,
                terms.machine(),
                program.mounts().mountPoints(),
                FileHashes.ofTrees(program.copies()))
            .toString()
            .getBytes(UTF_8));
  }

  private static FirstDisk make(NativeProgram program, Path file) {
    try {
      Optional<byte[]> cached = load(file);
      byte[] archive = cached.isPresent() ? cached.get() : prepare(program, file);
      Storage disk = new DiskSetup(program).disk();
      DiskArchive.unpack(archive, disk, TimeUnit.SECONDS.toNanos(DiskSetup.START.getEpochSecond()));
      return new FirstDisk(disk.image(), Sha256.of(archive));
    } catch (IOException e) {
      throw new BadInputException(
          "cannot keep a prepared disk in " + file + ": " + OutputFiles.cause(e), e);
    }
  }

  /**
   * The cache has the hashes of the real files that were used, and then the archive with its own.
   */
  private static byte[] prepare(NativeProgram program, Path file) throws IOException {
    DiskSetup preparation = new DiskSetup(program);
    byte[] archive = DiskArchive.pack(preparation.run());
    Files.createDirectories(requireNonNull(file.getParent()));
    OutputFiles.write(
        file,
        stream -> {
          GZIPOutputStream packed = new GZIPOutputStream(stream);
          DataOutputStream out = new DataOutputStream(packed);
          out.writeInt(preparation.used.size());
          for (String path : preparation.used) {
            out.writeUTF(path);
            out.writeUTF(FileHashes.of(Path.of(path)));
          }
          out.writeUTF(Sha256.of(archive));
          out.write(archive);
          packed.finish();
        });
    return archive;
  }

  private static Optional<byte[]> load(Path file) {
    try (InputStream raw = Files.newInputStream(file);
        DataInputStream in = new DataInputStream(new GZIPInputStream(raw, 1 << 16))) {
      for (int left = in.readInt(); left > 0; left--) {
        if (!FileHashes.of(Path.of(in.readUTF())).equals(in.readUTF())) {
          return Optional.empty();
        }
      }
      String hash = in.readUTF();
      return Optional.of(in.readAllBytes()).filter(archive -> Sha256.of(archive).equals(hash));
    } catch (IOException missingOrDamaged) {
      return Optional.empty();
    }
  }
}
