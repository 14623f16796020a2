package dev.orrery.internal.disk;

import dev.orrery.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@link Disk} that nodes see: whole files by name, over a {@link Storage}. */
public final class NamedFiles implements Disk {
  /** The largest file of a node, which keeps a wild offset from exhausting the heap. */
  static final long MAX_FILE_BYTES = 1L << 33;

  private interface Change {
    void apply() throws IOException;
  }

  private final Storage storage;
  private final boolean readOnly;

  /** A read-only one is for properties, whose reads no fault may strike. */
  public NamedFiles(Storage storage, boolean readOnly) {
    this.storage = storage;
    this.readOnly = readOnly;
  }

  @Override
  public boolean exists(String file) {
    return find(file) != null;
  }

  @Override
  public byte[] read(String name) {
    try {
      FileNode file = existingFile(name);
      byte[] bytes = new byte[Math.toIntExact(file.length())];
      if (readOnly) {
        file.peek(0, bytes, 0, bytes.length);
      } else {
        storage.read(file, 0, bytes, 0, bytes.length);
      }
      return bytes;
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  @Override
  public List<String> list(String directory) {
    return findDirectory(directory) instanceof DirectoryNode found ? found.names() : List.of();
  }

  @Override
  public void write(String name, byte[] content) {
    change(
        name,
        () -> {
          FileNode file = open(name);
          if (file.length() > 0) {
            storage.resize(file, 0);
          }
          storage.write(file, 0, content, 0, content.length);
        });
  }

  @Override
  public void write(String name, long offset, byte[] content) {
    change(name, () -> storage.write(open(name), offset, content, 0, content.length));
  }

  @Override
  public void append(String name, byte[] content) {
    change(
        name,
        () -> {
          FileNode file = open(name);
          storage.write(file, file.length(), content, 0, content.length);
        });
  }

  @Override
  public void truncate(String name, long length) {
    change(
        name,
        () -> {
          FileNode file = existingFile(name);
          storage.resize(file, Math.min(length, file.length()));
        });
  }

  @Override
  public void sync(String name) {
    change(name, () -> storage.sync(existingFile(name)));
  }

  @Override
  public void syncDirectory(String name) {
    change(
        name,
        () -> {
          if (!(findDirectory(name) instanceof DirectoryNode directory)) {
            throw new NoSuchFileException(name, null, "no such directory");
          }
          storage.sync(directory);
        });
  }

  @Override
  public void rename(String from, String to) {
    change(
        from,
        () -> {
          existingFile(from);
          if (find(to) instanceof DirectoryNode) {
            throw new IOException(to + " is a directory");
          }
          storage.rename(parent(from), leaf(from), parent(to), leaf(to));
        });
  }

  @Override
  public void delete(String name) {
    if (exists(name)) {
      change(
          name,
          () -> {
            if (!list(name).isEmpty()) {
              throw new IOException("Directory not empty");
            }
            storage.delete(parent(name), leaf(name));
          });
    }
  }

  /** Whether there is a file of this name whose content starts with these bytes. */
  public boolean holds(String name, byte[] prefix) {
    return find(name) instanceof FileNode file && file.startsWith(prefix);
  }

  /** Whether the file that {@link #holds} them has been synced with them, and its path too. */
  public boolean holdsDurably(String name, byte[] prefix) {
    return storage.image().find(name, true) instanceof FileNode file
        && file.durablyStartsWith(prefix);
  }

  private void change(String name, Change change) {
    if (readOnly) {
      throw new IllegalStateException("only a node's own handlers may change its disk");
    }
    try {
      change.apply();
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  private static UncheckedIOException failure(String name, IOException cause) {
    boolean named = cause instanceof NoSuchFileException;
    return new UncheckedIOException((named ? "" : name + ": ") + cause.getMessage(), cause);
  }

  private FileNode existingFile(String name) throws IOException {
    if (find(name) instanceof FileNode file) {
      return file;
    }
    throw new NoSuchFileException(name, null, "no such file");
  }

  private FileNode open(String name) throws IOException {
    return find(name) instanceof FileNode file
        ? file
        : storage.createFile(parent(name), leaf(name));
  }

  /** The directory that holds a file, created if need be. */
  private DirectoryNode parent(String name) throws IOException {
    if (name.indexOf('/') < 0 && isName(name)) {
      return storage.root();
    }
    List<String> parts = parts(name);
    DirectoryNode directory = storage.root();
    for (String part : parts.subList(0, parts.size() - 1)) {
      directory =
          directory.child(part) instanceof DirectoryNode child
              ? child
              : storage.createDirectory(directory, part);
    }
    return directory;
  }

  private @Nullable Inode findDirectory(String name) {
    return find(name.equals(".") || name.equals("/") ? "" : name);
  }

  /** Storage would resolve a name such as {@code a/./b}, which a node's disk does not have. */
  private @Nullable Inode find(String name) {
    return name.isEmpty() || isName(name) ? storage.find(name) : null;
  }

  private static boolean isName(String name) {
    for (int start = 0; start <= name.length(); ) {
      int slash = name.indexOf('/', start);
      int length = (slash < 0 ? name.length() : slash) - start;
      // True of "", "." and "..".
      if (name.regionMatches(start, "..", 0, length)) {
        return false;
      }
      start += length + 1;
    }
    return true;
  }

  private static String leaf(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }

  private static List<String> parts(String name) {
    if (!isName(name)) {
      throw new IllegalArgumentException(
          "'" + name + "' is not a file name: it has an empty, '.' or '..' part");
    }
    return List.of(name.split("/", -1));
  }
}
