package dev.orrery.internal.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.Choices;
import dev.orrery.Untracked;
import dev.orrery.internal.util.values.Mix;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The contents of one disk, as plain data: the tree, and the changes of name not yet synced. */
public final class Image {
  /** A name in a directory. */
  record Place(DirectoryNode directory, String name) {}

  /** A create (no source), a delete (no target) or a rename. It survives whole or not at all. */
  record Move(Inode inode, @Nullable Place source, @Nullable Place target) {
    boolean touches(DirectoryNode directory) {
      return (source != null && source.directory.equals(directory))
          || (target != null && target.directory.equals(directory));
    }

    void applyTo(Function<DirectoryNode, Map<String, Inode>> names) {
      if (source != null) {
        names.apply(source.directory).remove(source.name, inode);
      }
      if (target != null) {
        names.apply(target.directory).put(target.name, inode);
      }
    }
  }

  final DirectoryNode root;
  private final List<Move> unsynced = new ArrayList<>();

  /** Goes up with each write or move, and each sync that has something to save. */
  @Untracked long changes;

  boolean full;
  boolean failNextIo;
  boolean failNextSync;
  boolean writesInOrder;

  public Image() {
    this(new DirectoryNode());
  }

  private Image(DirectoryNode root) {
    this.root = root;
  }

  /** A disk that durably holds some directories at its top, and in those some files of text. */
  public static Image holding(List<String> directories, Map<String, String> files) {
    Image image = new Image();
    directories.forEach(name -> image.root.plant(name, new DirectoryNode()));
    files.forEach(
        (path, text) -> {
          FileNode file = new FileNode();
          byte[] bytes = text.getBytes(UTF_8);
          file.write(0, bytes, 0, bytes.length);
          file.sync();
          int slash = path.indexOf('/');
          ((DirectoryNode) requireNonNull(image.root.child(path.substring(0, slash))))
              .plant(path.substring(slash + 1), file);
        });
    return image;
  }

  void move(Move move) {
    move.applyTo(directory -> directory.entries);
    unsynced.add(move);
    changes++;
  }

  /** What lies at a path now, or with {@code durable} what is sure to after a power loss. */
  @Nullable Inode find(String path, boolean durable) {
    Inode inode = root;
    for (int start = 0; start < path.length(); ) {
      int slash = path.indexOf('/', start);
      int end = slash < 0 ? path.length() : slash;
      if (!(inode instanceof DirectoryNode directory)) {
        return null;
      } else if (end > start) {
        inode = (durable ? directory.durable : directory.entries).get(path.substring(start, end));
      }
      start = end + 1;
    }
    return inode;
  }

  /** Saves a directory's moves, and the earlier moves that they build on. */
  void sync(DirectoryNode directory) {
    if (unsynced.isEmpty()) {
      return;
    }
    changes++;
    Deque<Move> saved = new ArrayDeque<>();
    Deque<Move> left = new ArrayDeque<>();
    Footprint footprint = new Footprint();
    for (int i = unsynced.size() - 1; i >= 0; i--) {
      Move move = unsynced.get(i);
      if (move.touches(directory) || footprint.buildsOn(move)) {
        footprint.add(move);
        saved.addFirst(move);
      } else {
        left.addFirst(move);
      }
    }
    saved.forEach(move -> move.applyTo(d -> d.durable));
    unsynced.clear();
    unsynced.addAll(left);
  }

  /** Decides what survives. Drawing zeros loses everything unsynced, and ones keeps it all. */
  void losePower(Choices choices) {
    int fate = unsynced.isEmpty() ? 0 : choices.nextInt(unsynced.size() == 1 ? 2 : 3);
    Footprint lost = new Footprint();
    for (Move move : unsynced) {
      if (fate == 1 || (fate == 2 && !lost.underlies(move) && choices.nextBoolean())) {
        move.applyTo(directory -> directory.durable);
      } else if (fate == 2) {
        lost.add(move);
      }
    }
    unsynced.clear();
    recover(root, choices);
  }

  private void recover(Inode inode, Choices choices) {
    if (inode instanceof FileNode file) {
      file.losePower(choices, writesInOrder);
    } else if (inode instanceof DirectoryNode directory) {
      directory.entries.clear();
      directory.entries.putAll(directory.durable);
      directory.entries.values().forEach(child -> recover(child, choices));
    }
  }

  /** A hash of the visible names and contents. */
  long fingerprint() {
    return fingerprint(root);
  }

  private static long fingerprint(Inode inode) {
    if (inode instanceof FileNode file) {
      return file.fingerprint();
    }
    long hash = -1;
    for (Map.Entry<String, Inode> entry : ((DirectoryNode) inode).entries.entrySet()) {
      hash = Mix.fold(Mix.of(hash, entry.getKey()), fingerprint(entry.getValue()));
    }
    return hash;
  }

  String describe(Move move) {
    if (move.source == null) {
      String slash = move.inode instanceof DirectoryNode ? "/" : "";
      return "create " + describe(requireNonNull(move.target)) + slash;
    }
    return move.target == null
        ? "delete " + describe(move.source)
        : "rename " + describe(move.source) + " to " + describe(move.target);
  }

  private String describe(Place place) {
    return (place.directory.equals(root) ? "" : describe(place.directory)) + place.name;
  }

  /** Its path. That of a directory ends in a slash. */
  String describe(Inode inode) {
    return inode.equals(root) ? "/" : Objects.requireNonNullElse(path(root, inode), "(deleted)");
  }

  private static @Nullable String path(DirectoryNode directory, Inode wanted) {
    for (Map.Entry<String, Inode> entry : directory.entries.entrySet()) {
      if (entry.getValue() instanceof DirectoryNode child) {
        String rest = child.equals(wanted) ? "" : path(child, wanted);
        if (rest != null) {
          return entry.getKey() + "/" + rest;
        }
      } else if (entry.getValue().equals(wanted)) {
        return entry.getKey();
      }
    }
    return null;
  }

  /** Every visible file, in the order of their paths. */
  List<FileNode> files() {
    List<FileNode> files = new ArrayList<>();
    collect(root, files);
    return files;
  }

  private static void collect(Inode inode, List<FileNode> files) {
    if (inode instanceof FileNode file) {
      files.add(file);
    } else if (inode instanceof DirectoryNode directory) {
      directory.entries.values().forEach(child -> collect(child, files));
    }
  }

  /**
   * All that can ever be seen of a disk that will not lose power. A directory's path ends in a
   * slash.
   */
  public record Visible(
      Map<String, byte[]> paths, boolean full, boolean failNextIo, boolean failNextSync) {}

  public Visible visible() {
    Map<String, byte[]> paths = new HashMap<>();
    addVisible(root, "", paths);
    return new Visible(paths, full, failNextIo, failNextSync);
  }

  private static void addVisible(Inode inode, String path, Map<String, byte[]> paths) {
    if (inode instanceof FileNode file) {
      byte[] content = new byte[Math.toIntExact(file.length())];
      file.peek(0, content, 0, content.length);
      paths.put(path, content);
    } else if (inode instanceof DirectoryNode directory) {
      paths.put(path + "/", new byte[0]);
      directory.entries.forEach((name, child) -> addVisible(child, path + "/" + name, paths));
    }
  }

  /** A copy that shares nothing that can change. */
  public Image copy() {
    Map<Inode, Inode> copies = new HashMap<>();
    Image copy = new Image((DirectoryNode) copy(root, copies));
    for (Move move : unsynced) {
      Inode inode = copy(move.inode, copies);
      copy.unsynced.add(new Move(inode, copy(move.source, copies), copy(move.target, copies)));
    }
    copy.changes = changes;
    copy.full = full;
    copy.writesInOrder = writesInOrder;
    copy.failNextIo = failNextIo;
    copy.failNextSync = failNextSync;
    return copy;
  }

  private static @Nullable Place copy(@Nullable Place place, Map<Inode, Inode> copies) {
    return place == null
        ? null
        : new Place((DirectoryNode) copy(place.directory, copies), place.name);
  }

  private static Inode copy(Inode inode, Map<Inode, Inode> copies) {
    Inode known = copies.get(inode);
    if (known != null) {
      return known;
    }
    Inode copy = inode instanceof FileNode file ? file.copy() : new DirectoryNode();
    copies.put(inode, copy);
    if (inode instanceof DirectoryNode from && copy instanceof DirectoryNode to) {
      from.entries.forEach((name, child) -> to.entries.put(name, copy(child, copies)));
      from.durable.forEach((name, child) -> to.durable.put(name, copy(child, copies)));
    }
    return copy;
  }
}
