package dev.orrery.live;

import static java.util.Objects.requireNonNull;

import dev.orrery.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A node's {@link Disk} as a real directory. No file name can lead out of it. */
final class DirectoryDisk implements Disk {
  private interface Access<T> {
    T apply(Path path) throws IOException;
  }

  private interface Change {
    void apply(Path path) throws IOException;
  }

  private final Path root;
  private final BooleanSupplier frozen;

  /** Changes are discarded once {@code frozen} holds, as after the node's own exit. */
  DirectoryDisk(Path root, BooleanSupplier frozen) throws IOException {
    this.root = Files.createDirectories(root.toAbsolutePath());
    this.frozen = frozen;
  }

  @Override
  public boolean exists(String file) {
    return isName(file) && Files.exists(root.resolve(file));
  }

  @Override
  public byte[] read(String file) {
    return access(file, Files::readAllBytes);
  }

  @Override
  public List<String> list(String name) {
    String directory = directoryName(name);
    if (!isName(directory) || !Files.isDirectory(root.resolve(directory))) {
      return List.of();
    }
    return access(
        directory,
        path -> {
          try (Stream<Path> entries = Files.list(path)) {
            return entries.map(entry -> String.valueOf(entry.getFileName())).sorted().toList();
          }
        });
  }

  @Override
  public void write(String file, byte[] content) {
    change(file, path -> Files.write(withParent(path), content));
  }

  @Override
  public void write(String file, long offset, byte[] content) {
    change(
        file,
        path -> {
          try (FileChannel channel =
              FileChannel.open(
                  withParent(path), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            ByteBuffer rest = ByteBuffer.wrap(content);
            while (rest.hasRemaining()) {
              channel.write(rest, offset + rest.position());
            }
          }
        });
  }

  @Override
  public void append(String file, byte[] content) {
    change(
        file,
        path ->
            Files.write(
                withParent(path), content, StandardOpenOption.CREATE, StandardOpenOption.APPEND));
  }

  @Override
  public void truncate(String file, long length) {
    change(
        file,
        path -> {
          try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
            channel.truncate(length);
          }
        });
  }

  @Override
  public void sync(String file) {
    change(file, path -> force(path, StandardOpenOption.WRITE));
  }

  @Override
  public void syncDirectory(String directory) {
    change(
        directoryName(directory),
        path -> {
          if (!Files.isDirectory(path)) {
            throw new NoSuchFileException(directory, null, "no such directory");
          }
          force(path, StandardOpenOption.READ);
        });
  }

  @Override
  public void rename(String from, String to) {
    change(
        from,
        path -> {
          if (!Files.isRegularFile(path)) {
            throw new NoSuchFileException(from, null, "no such file");
          }
          Files.move(path, withParent(resolve(to)), StandardCopyOption.ATOMIC_MOVE);
        });
  }

  @Override
  public void delete(String file) {
    if (!file.isEmpty() && exists(file)) {
      change(file, Files::deleteIfExists);
    }
  }

  private static void force(Path path, OpenOption mode) throws IOException {
    try (FileChannel channel = FileChannel.open(path, mode)) {
      channel.force(true);
    }
  }

  private static Path withParent(Path path) throws IOException {
    Path parent = requireNonNull(path.getParent());
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    return path;
  }

  private void change(String name, Change change) {
    if (!frozen.getAsBoolean()) {
      access(
          name,
          path -> {
            change.apply(path);
            return true;
          });
    }
  }

  private <T> T access(String name, Access<T> access) {
    try {
      return access.apply(resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(name + ": " + e, e);
    }
  }

  private static String directoryName(String name) {
    return name.equals(".") ? "" : name;
  }

  private Path resolve(String name) {
    if (!isName(name)) {
      throw new IllegalArgumentException(
          "'" + name + "' is not a file name: it has an empty, '.' or '..' part");
    }
    return root.resolve(name);
  }

  private boolean isName(String name) {
    return name.isEmpty()
        || (Stream.of(name.split("/", -1))
                .noneMatch(part -> part.isEmpty() || part.equals(".") || part.equals(".."))
            && root.resolve(name).normalize().startsWith(root));
  }
}
