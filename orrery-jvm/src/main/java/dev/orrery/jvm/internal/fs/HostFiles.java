package dev.orrery.jvm.internal.fs;

import static java.util.Objects.requireNonNull;

import dev.orrery.Program;
import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.FileNode;
import dev.orrery.internal.disk.Inode;
import dev.orrery.internal.disk.NamedFiles;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.world.Refusal;
import dev.orrery.jvm.internal.fs.Errno.Code;
import dev.orrery.jvm.internal.os.HostProcess;
import dev.orrery.jvm.internal.os.HostThread;
import dev.orrery.jvm.internal.os.Volume;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file system of one process, over its host's simulated disk. The working directory is the
 * root. The JDK and the class path show through from the real disk, and cannot be changed. There
 * are no links.
 */
public final class HostFiles implements Volume {
  /** A change to the disk. */
  interface Change {
    void apply() throws IOException;
  }

  private static final int FILE_PERMISSIONS = 0x1a4;
  private static final int DIRECTORY_PERMISSIONS = 0x1ed;

  final Storage storage;
  final List<Mapping> mappings = new ArrayList<>();

  private final HostProcess process;
  private final SortedMap<String, Attributes> attributes;

  private HostFiles(HostProcess process, SortedMap<String, Attributes> attributes) {
    this.process = process;
    this.storage = process.context.storage();
    this.attributes = attributes;
  }

  /** Makes one for each life of a host. They share the attributes of files, which no disk holds. */
  public static Function<HostProcess, Volume> ofOneDisk() {
    SortedMap<String, Attributes> attributes = new TreeMap<>();
    return process -> new HostFiles(process, attributes);
  }

  static HostFiles of(HostThread caller) {
    return (HostFiles) caller.process.files;
  }

  @Override
  public void format() {
    if (process.machine.program.options().contains(Program.Option.ORDERED_WRITES)) {
      storage.writeInOrder();
    }
    Storage quiet = storage.withoutCrashPoints();
    NamedFiles disk = new NamedFiles(quiet, false);
    try {
      quiet.createDirectory(quiet.root(), "tmp");
      for (Map.Entry<String, Path> copy : process.machine.program.files().entrySet()) {
        try (Stream<Path> tree = Files.walk(copy.getValue())) {
          for (Path real : tree.sorted().toList()) {
            String path = absolute(copy.getKey() + "/" + copy.getValue().relativize(real));
            if (Files.isDirectory(real)) {
              makeDirectories(quiet, path);
            } else {
              disk.write(path.substring(1), Files.readAllBytes(real));
            }
          }
        }
      }
      syncTree(quiet, quiet.root(), true);
    } catch (IOException e) {
      throw new Refusal("cannot copy files to " + process.name() + ": " + e);
    }
  }

  private static void makeDirectories(Storage storage, String path) throws IOException {
    DirectoryNode directory = storage.root();
    for (Path part : Path.of(path)) {
      String name = part.toString();
      directory =
          directory.child(name) instanceof DirectoryNode child
              ? child
              : storage.createDirectory(directory, name);
    }
  }

  private static void syncTree(Storage storage, Inode inode, boolean filesToo) throws IOException {
    if (inode instanceof DirectoryNode directory) {
      storage.sync(directory);
      for (String name : directory.names()) {
        syncTree(storage, requireNonNull(directory.child(name)), filesToo);
      }
    } else if (filesToo) {
      storage.sync(inode);
    }
  }

  @Override
  public void writeBackMappings() {
    for (int i = 0; i < mappings.size(); i++) {
      Mapping mapping = mappings.get(i);
      try {
        apply(() -> mapping.writeBack(storage, mappings));
      } catch (IOException _) {
        // As on Linux, a page that cannot be written back is lost without a word.
      }
    }
  }

  /** A path from the root, with no {@code .}, {@code ..} or repeated slash. */
  static String absolute(String path) {
    if (path.startsWith("/")
        && !path.contains("/.")
        && !path.contains("//")
        && !path.endsWith("/")) {
      return path;
    }
    Deque<String> parts = new ArrayDeque<>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return "/" + String.join("/", parts);
  }

  /** Whether a path is one of the real files that a host may read. */
  boolean isReal(String path) {
    // A relative path means the real working directory to the system, so it never passes through.
    return path.startsWith("/")
        && !path.contains("/../")
        && process.machine.codebase.isReadable(absolute(path));
  }

  @Nullable Inode find(String path) {
    return storage.find(absolute(path));
  }

  Inode existing(String path) throws Errno {
    Inode inode = find(path);
    if (inode == null) {
      parent(absolute(path));
      throw new Errno(Code.NO_ENTRY);
    }
    return inode;
  }

  DirectoryNode directory(String path) throws Errno {
    if (existing(path) instanceof DirectoryNode directory) {
      return directory;
    }
    throw new Errno(Code.NOT_DIRECTORY);
  }

  /** The names in a directory, sorted even if it is a real one. */
  List<String> list(String path) throws IOException {
    if (!isReal(path)) {
      return directory(path).names();
    }
    String[] names = new File(path).list();
    if (names == null) {
      throw new Errno(new File(path).exists() ? Code.NOT_DIRECTORY : Code.NO_ENTRY);
    }
    return Stream.of(names).sorted().toList();
  }

  /** The attributes of what exists at a path. */
  Attributes attributes(String path) throws Errno {
    int permissions = existing(path) instanceof FileNode ? FILE_PERMISSIONS : DIRECTORY_PERMISSIONS;
    return attributes.computeIfAbsent(
        absolute(path), _ -> new Attributes(process.machine.nextInode(), permissions, now()));
  }

  static long length(Inode inode) {
    return inode instanceof FileNode file ? file.length() : 4096;
  }

  /** Opens a path with the flags of open(2), and returns its descriptor's number. */
  int open(String given, int flags, int permissions) throws IOException {
    String path = absolute(given);
    boolean creates = (flags & OpenFile.CREATE) != 0;
    if (OpenFile.writes(flags) || creates) {
      requireWritable(path);
    }
    if (find(path) != null && creates && (flags & OpenFile.EXCLUSIVE) != 0) {
      throw new Errno(Code.EXISTS);
    } else if (find(path) == null && creates) {
      DirectoryNode parent = parent(path);
      change(() -> storage.createFile(parent, leaf(path)));
      created(path, permissions);
    }
    Inode inode = existing(path);
    if (inode instanceof DirectoryNode && OpenFile.writes(flags)) {
      throw new Errno(Code.IS_DIRECTORY);
    }
    OpenFile file = new OpenFile(this, inode, attributes(path), flags);
    if ((flags & OpenFile.TRUNCATE) != 0 && file.length() > 0) {
      file.resize(0);
    }
    return process.descriptors.add(file);
  }

  void makeDirectory(String given, int permissions) throws IOException {
    String path = absolute(given);
    requireWritable(path);
    if (find(path) != null) {
      throw new Errno(Code.EXISTS);
    }
    DirectoryNode parent = parent(path);
    change(() -> storage.createDirectory(parent, leaf(path)));
    created(path, permissions);
  }

  void delete(String given) throws IOException {
    String path = absolute(given);
    requireWritable(path);
    if (path.equals("/")
        || (existing(path) instanceof DirectoryNode directory && !directory.names().isEmpty())) {
      throw new Errno(Code.NOT_EMPTY);
    }
    DirectoryNode parent = parent(path);
    change(() -> storage.delete(parent, leaf(path)));
    attributes.remove(path);
  }

  void rename(String givenFrom, String givenTo) throws IOException {
    String from = absolute(givenFrom);
    String to = absolute(givenTo);
    requireWritable(from);
    requireWritable(to);
    boolean movesDirectory = existing(from) instanceof DirectoryNode;
    Inode replaced = find(to);
    if (from.equals(to)) {
      return;
    } else if (to.startsWith(from + "/") || from.equals("/")) {
      throw new Errno(Code.INVALID);
    } else if (replaced != null && movesDirectory != replaced instanceof DirectoryNode) {
      throw new Errno(movesDirectory ? Code.NOT_DIRECTORY : Code.IS_DIRECTORY);
    } else if (replaced instanceof DirectoryNode directory && !directory.names().isEmpty()) {
      throw new Errno(Code.NOT_EMPTY);
    }
    DirectoryNode source = parent(from);
    DirectoryNode target = parent(to);
    change(() -> storage.rename(source, leaf(from), target, leaf(to)));
    attributes.remove(to);
    for (String path : List.copyOf(attributes.subMap(from, from + '0').keySet())) {
      if (path.equals(from) || path.startsWith(from + "/")) {
        attributes.put(to + path.substring(from.length()), attributes.remove(path));
      }
    }
  }

  void sync(Inode inode) throws IOException {
    change(() -> storage.sync(inode));
    if (process.machine.program.options().contains(Program.Option.JOURNALING_FILE_SYSTEM)) {
      syncTree(storage.withoutCrashPoints(), storage.root(), false);
    }
  }

  /** Makes a change, after the stores to mapped memory that came before it. */
  void change(Change change) throws IOException {
    writeBackMappings();
    apply(change);
  }

  /** Stops the process there if a crash has struck at the change. */
  private void apply(Change change) throws IOException {
    try {
      change.apply();
    } finally {
      process.stopIfCrashed();
    }
  }

  /** The wall clock, in nanoseconds. */
  long now() {
    Instant now = process.context.wallClock();
    return now.getEpochSecond() * 1_000_000_000 + now.getNano();
  }

  void requireWritable(String path) throws Errno {
    if (isReal(absolute(path))) {
      throw new Errno(Code.READ_ONLY);
    }
  }

  private void created(String path, int permissions) {
    int umask = 0x12;
    attributes.put(path, new Attributes(process.machine.nextInode(), permissions & ~umask, now()));
  }

  private DirectoryNode parent(String path) throws Errno {
    return directory(path.substring(0, path.lastIndexOf('/') + 1));
  }

  private static String leaf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
