package dev.orrery.internal.disk;

import dev.orrery.Choices;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that is on one disk, as plain data: the tree, and the changes of name not yet synced. */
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

  boolean full;
  boolean failNextIo;
  boolean failNextSync;

  public Image() {
    this(new DirectoryNode());
  }

  private Image(DirectoryNode root) {
    this.root = root;
  }

  void move(Move move) {
    move.applyTo(directory -> directory.entries);
    unsynced.add(move);
  }

  /** Saves a directory's moves, and the earlier moves of the same inodes that they build on. */
  void sync(DirectoryNode directory) {
    Set<Inode> moved = new HashSet<>();
    Deque<Move> saved = new ArrayDeque<>();
    for (int i = unsynced.size() - 1; i >= 0; i--) {
      Move move = unsynced.get(i);
      if (move.touches(directory) || moved.contains(move.inode)) {
        moved.add(move.inode);
        saved.addFirst(unsynced.remove(i));
      }
    }
    saved.forEach(move -> move.applyTo(d -> d.durable));
  }

  /** Decides what survives. Drawing zeros loses everything unsynced. */
  void losePower(Choices choices) {
    int fate = unsynced.isEmpty() ? 0 : choices.nextInt(unsynced.size() == 1 ? 2 : 3);
    Set<Inode> stuck = new HashSet<>();
    for (Move move : unsynced) {
      if (fate == 1 || (fate == 2 && !stuck.contains(move.inode) && choices.nextBoolean())) {
        move.applyTo(directory -> directory.durable);
      } else {
        stuck.add(move.inode);
      }
    }
    unsynced.clear();
    recover(root, choices, new HashSet<>());
  }

  private static void recover(Inode inode, Choices choices, Set<Inode> reached) {
    if (inode instanceof FileNode file) {
      file.losePower(choices);
    } else if (inode instanceof DirectoryNode directory) {
      // Moves that survive out of order can leave an inode two names; a file system check drops
      // one.
      directory.durable.values().removeIf(child -> !reached.add(child));
      directory.entries.clear();
      directory.entries.putAll(directory.durable);
      directory.entries.values().forEach(child -> recover(child, choices, reached));
    }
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

  /** A copy that shares nothing that can change. */
  public Image copy() {
    Map<Inode, Inode> copies = new HashMap<>();
    Image copy = new Image((DirectoryNode) copy(root, copies));
    for (Move move : unsynced) {
      Inode inode = copy(move.inode, copies);
      copy.unsynced.add(new Move(inode, copy(move.source, copies), copy(move.target, copies)));
    }
    copy.full = full;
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
