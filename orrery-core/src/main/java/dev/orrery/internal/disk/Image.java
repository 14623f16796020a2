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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The contents of one disk, as plain data: the tree, and the changes of name not yet synced. */
public final class Image {
  /** A name in a directory. */
  record Place(DirectoryNode directory, String name) {}

  /**
   * A create or a link (no source), a delete (no target) or a rename. It survives whole or not at
   * all.
   */
  record Move(
      Inode inode, @Nullable Place source, @Nullable Place target, @Untracked Timestamp stamp) {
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

    void makeDurable() {
      applyTo(directory -> directory.durable);
    }

    /**
     * In words, given the path of each directory: empty for the root, or else ending in a slash.
     */
    String describe(Function<DirectoryNode, String> paths) {
      Function<Place, String> path = place -> paths.apply(place.directory) + place.name;
      if (source == null) {
        String slash = inode instanceof DirectoryNode ? "/" : "";
        return "create " + path.apply(requireNonNull(target)) + slash;
      }
      return target == null
          ? "delete " + path.apply(source)
          : "rename " + path.apply(source) + " to " + path.apply(target);
    }

    Move copy(UnaryOperator<Inode> copies) {
      return new Move(copies.apply(inode), copy(source, copies), copy(target, copies), stamp);
    }

    private static @Nullable Place copy(@Nullable Place place, UnaryOperator<Inode> copies) {
      return place == null
          ? null
          : new Place((DirectoryNode) copies.apply(place.directory), place.name);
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

  /** The true time, as of the last use. Changes are written back only when their age matters. */
  @Untracked long now;

  @Untracked private long inodes = 1;
  @Untracked private Durability durability = Durability.POSIX;

  /** Holds the moves in place of {@link #unsynced}, if there is one. */
  @Untracked private @Nullable Journal journal;

  public Image() {
    this(new DirectoryNode(1));
  }

  private Image(DirectoryNode root) {
    this.root = root;
  }

  /** A disk that durably holds some directories at its top, and in those some files of text. */
  public static Image holding(List<String> directories, Map<String, String> files) {
    Image image = new Image();
    directories.forEach(name -> image.root.plant(name, new DirectoryNode(image.nextNumber())));
    files.forEach(
        (path, text) -> {
          FileNode file = new FileNode(image.nextNumber());
          byte[] bytes = text.getBytes(UTF_8);
          file.write(0, bytes, 0, bytes.length, image.nextStamp());
          file.sync(Long.MAX_VALUE);
          int slash = path.indexOf('/');
          ((DirectoryNode) requireNonNull(image.root.child(path.substring(0, slash))))
              .plant(path.substring(slash + 1), file);
        });
    return image;
  }

  Durability durability() {
    return durability;
  }

  void promise(Durability promises) {
    durability = promises;
    journal = promises == Durability.EXT4 ? new Journal() : null;
  }

  long nextNumber() {
    return ++inodes;
  }

  /** The stamp of the change that is made next. */
  Timestamp nextStamp() {
    return new Timestamp(changes + 1, now);
  }

  void move(Move move) {
    Place target = move.target;
    Inode replaced = target == null ? null : target.directory.child(target.name);
    move.applyTo(directory -> directory.entries);
    changes++;
    move.inode.lastChange = changes;
    if (move.source != null) {
      move.source.directory.lastChange = changes;
      move.inode.links--;
    } else {
      move.inode.lastAllocation = move.inode.links == 0 ? changes : move.inode.lastAllocation;
    }
    if (target != null) {
      target.directory.lastChange = changes;
      move.inode.links++;
    }
    if (replaced != null) {
      replaced.links--;
    }
    if (journal != null) {
      journal.moved(move, replaced != null);
    } else {
      unsynced.add(move);
    }
  }

  void resize(FileNode file, long length, Timestamp stamp) {
    if (file.resize(length, stamp) && journal != null) {
      journal.resized(file, stamp);
    }
  }

  void closed(FileNode file) {
    if (file.emptied && journal != null) {
      journal.closedAfterEmptying(file, nextStamp());
      changes++;
    }
    file.emptied = false;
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

  /** Saves what a sync covers. */
  void finish(Sync sync) {
    writeBackNames();
    boolean saves = journal != null && journal.commit(sync.journalUpTo(), nextStamp());
    if (sync.inode() instanceof FileNode file && file.hasUnsynced()) {
      saves = true;
      file.syncRange(sync.from(), sync.to(), sync.upTo());
    } else if (sync.inode() instanceof DirectoryNode directory && !unsynced.isEmpty()) {
      saves = true;
      sync(directory, sync.upTo());
    }
    changes += saves ? 1 : 0;
  }

  /** Gives up the writes that a sync has failed to save. */
  void fail(Sync sync) {
    changes++;
    if (sync.inode() instanceof FileNode file) {
      if (durability == Durability.POSIX) {
        file.forgetUnsynced();
      } else {
        writeBackNames();
        file.writeBack(now - Durability.WRITE_BACK_NANOS);
        file.forgetWrites(sync.from(), sync.to(), sync.upTo());
      }
    }
  }

  /** Saves a directory's moves, and the earlier moves that they build on. */
  private void sync(DirectoryNode directory, long upTo) {
    Deque<Move> saved = new ArrayDeque<>();
    Deque<Move> left = new ArrayDeque<>();
    Footprint footprint = new Footprint();
    Set<Inode> mustExist = new HashSet<>(List.of(directory));
    for (int i = unsynced.size() - 1; i >= 0; i--) {
      Move move = unsynced.get(i);
      boolean founds =
          durability != Durability.POSIX && move.source == null && mustExist.contains(move.inode);
      if (move.stamp.serial() <= upTo
          && (founds || move.touches(directory) || footprint.buildsOn(move))) {
        footprint.add(move);
        saved.addFirst(move);
      } else {
        left.addFirst(move);
      }
      if (founds) {
        mustExist.add(requireNonNull(move.target).directory);
      }
    }
    saved.forEach(Move::makeDurable);
    unsynced.clear();
    unsynced.addAll(left);
  }

  /** Saves the moves that are old enough to have been written back. */
  private void writeBackNames() {
    if (journal != null) {
      journal.commitByAge(now);
    } else if (durability != Durability.POSIX) {
      int count = 0;
      while (count < unsynced.size()
          && unsynced.get(count).stamp.nanos() <= now - Durability.WRITE_BACK_NANOS) {
        unsynced.get(count++).makeDurable();
      }
      unsynced.subList(0, count).clear();
    }
  }

  /**
   * Decides what survives, and returns the moves that do not. Drawing zeros loses all that can be
   * lost, and ones keeps it all.
   */
  List<Move> losePower(Choices choices) {
    writeBackNames();
    List<Move> lost = new ArrayList<>();
    long journalEnd = journal == null ? Long.MAX_VALUE : journal.losePower(choices, lost);
    int fate = unsynced.isEmpty() ? 0 : choices.nextInt(unsynced.size() == 1 ? 2 : 3);
    Footprint ofLost = new Footprint();
    for (Move move : unsynced) {
      if (fate == 1 || (fate == 2 && !ofLost.underlies(move) && choices.nextBoolean())) {
        move.makeDurable();
      } else {
        ofLost.add(move);
        lost.add(move);
      }
    }
    unsynced.clear();
    recover(root, choices, journalEnd, new HashSet<>());
    return lost;
  }

  private void recover(DirectoryNode directory, Choices choices, long journalEnd, Set<Inode> seen) {
    directory.entries.clear();
    directory.entries.putAll(directory.durable);
    for (Inode child : directory.entries.values()) {
      child.links = seen.add(child) ? 1 : child.links + 1;
      if (child instanceof DirectoryNode below) {
        recover(below, choices, journalEnd, seen);
      } else if (child instanceof FileNode file) {
        recover(file, choices, journalEnd);
      }
    }
  }

  private void recover(FileNode file, Choices choices, long journalEnd) {
    if (durability != Durability.POSIX) {
      file.writeBack(now - Durability.WRITE_BACK_NANOS);
    }
    if (journalEnd != Long.MAX_VALUE) {
      file.forgetAllocationsFrom(journalEnd);
    }
    file.emptied = false;
    file.losePower(choices, writesInOrder);
  }

  /** A hash of the visible names and contents. */
  long fingerprint() {
    return fingerprint(root);
  }

  private static long fingerprint(Inode inode) {
    if (inode instanceof FileNode file) {
      return file.fingerprint();
    } else if (inode instanceof SpecialNode special) {
      return Mix.text(special.kind() + special.target());
    }
    long hash = -1;
    for (Map.Entry<String, Inode> entry : ((DirectoryNode) inode).entries.entrySet()) {
      hash = Mix.fold(Mix.of(hash, entry.getKey()), fingerprint(entry.getValue()));
    }
    return hash;
  }

  String describe(Move move) {
    return move.describe(directory -> directory.equals(root) ? "" : describe(directory));
  }

  /** Its path. That of a directory ends in a slash. */
  String describe(Inode inode) {
    return inode.equals(root) ? "/" : Objects.requireNonNullElse(path(root, inode), "(deleted)");
  }

  /** A path from a directory to an inode, if there is one. */
  static @Nullable String path(DirectoryNode directory, Inode wanted) {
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

  /** Every visible file, once for each of its names, in the order of their paths. */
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
    UnaryOperator<Inode> copier = inode -> copy(inode, copies);
    Image copy = new Image((DirectoryNode) copier.apply(root));
    unsynced.forEach(move -> copy.unsynced.add(move.copy(copier)));
    copy.journal = journal == null ? null : journal.copy(copier);
    copy.durability = durability;
    copy.now = now;
    copy.inodes = inodes;
    copy.changes = changes;
    copy.full = full;
    copy.writesInOrder = writesInOrder;
    copy.failNextIo = failNextIo;
    copy.failNextSync = failNextSync;
    return copy;
  }

  private static Inode copy(Inode inode, Map<Inode, Inode> copies) {
    Inode known = copies.get(inode);
    if (known != null) {
      return known;
    }
    Inode copy = inode.copy();
    copies.put(inode, copy);
    if (inode instanceof DirectoryNode from && copy instanceof DirectoryNode to) {
      from.entries.forEach((name, child) -> to.entries.put(name, copy(child, copies)));
      from.durable.forEach((name, child) -> to.durable.put(name, copy(child, copies)));
    }
    return copy;
  }
}
