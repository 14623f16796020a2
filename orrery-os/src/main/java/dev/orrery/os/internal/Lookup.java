package dev.orrery.os.internal;

import static dev.orrery.os.internal.ErrnoException.require;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.Inode;
import dev.orrery.internal.disk.SpecialNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a path leads, as path_resolution(7) has it. The working directory is the root.
 *
 * @param directories those from the root down to the one that holds the last name; or if that name
 *     is no entry, such as {@code ..}, down to the one that it means
 * @param names the names of those directories, less the root
 * @param name the last name, which is empty for the root itself
 * @param inode what it names, if anything
 * @param endsInSlash whether the path asks for a directory
 */
record Lookup(
    List<DirectoryNode> directories,
    List<String> names,
    String name,
    @Nullable Inode inode,
    boolean endsInSlash) {
  private static final int LONGEST_NAME = 255;
  private static final int LONGEST_PATH = 4095;
  private static final int MOST_LINKS = 40;

  /** What to do if the last name is that of a symbolic link. */
  enum Last {
    FOLLOW,
    /** Stop at the link, unless a slash comes after it. */
    STAY,
    /** Stop in any case, as the calls that change a directory do. */
    ENTRY
  }

  static Lookup of(DirectoryNode root, String path, Last mode) throws ErrnoException {
    checkText(path);
    List<DirectoryNode> directories = new ArrayList<>();
    List<String> names = new ArrayList<>();
    directories.add(root);
    String rest = path;
    int links = 0;
    for (int start = skipSlashes(rest, 0); ; ) {
      int slash = rest.indexOf('/', start);
      int end = slash < 0 ? rest.length() : slash;
      String name = rest.substring(start, end);
      start = skipSlashes(rest, end);
      boolean last = start == rest.length();
      Inode inode = step(directories, names, name);
      boolean follows = !last || mode == Last.FOLLOW || (mode == Last.STAY && slash >= 0);
      if (follows && inode instanceof SpecialNode link && FileType.of(link) == FileType.LINK) {
        require(++links <= MOST_LINKS, Errno.ELOOP);
        rest = link.target() + rest.substring(end);
        start = skipSlashes(rest, 0);
        if (start > 0) {
          directories.subList(1, directories.size()).clear();
          names.clear();
        }
      } else if (last) {
        return new Lookup(directories, names, name, inode, slash >= 0);
      } else if (isEntry(name)) {
        checkName(name);
        require(inode instanceof DirectoryNode, inode == null ? Errno.ENOENT : Errno.ENOTDIR);
        directories.add((DirectoryNode) requireNonNull(inode));
        names.add(name);
      }
    }
  }

  /** Refuses what can be no path. */
  static void checkText(String path) throws ErrnoException {
    require(!path.isEmpty(), Errno.ENOENT);
    require(fits(path, LONGEST_PATH), Errno.ENAMETOOLONG);
  }

  private static void checkName(String name) throws ErrnoException {
    require(fits(name, LONGEST_NAME), Errno.ENAMETOOLONG);
  }

  private static @Nullable Inode step(
      List<DirectoryNode> directories, List<String> names, String name) {
    if (name.equals("..") && !names.isEmpty()) {
      directories.remove(names.size());
      names.remove(names.size() - 1);
    }
    DirectoryNode here = directories.get(names.size());
    return isEntry(name) ? here.child(name) : here;
  }

  private static boolean fits(String text, int bytes) {
    // No char takes more than three bytes.
    return text.length() * 3 <= bytes || text.getBytes(UTF_8).length <= bytes;
  }

  private static int skipSlashes(String path, int from) {
    int at = from;
    while (at < path.length() && path.charAt(at) == '/') {
      at++;
    }
    return at;
  }

  private static boolean isEntry(String name) {
    return !name.isEmpty() && !name.equals(".") && !name.equals("..");
  }

  /** Whether the last name is one that a directory can hold. */
  boolean isEntry() {
    return isEntry(name);
  }

  DirectoryNode parent() {
    return directories.get(names.size());
  }

  /** What the path names, or null if something could be made there. */
  @Nullable Inode find() throws ErrnoException {
    checkName(name);
    return inode;
  }

  /** What the path names, which must exist. */
  Inode existing() throws ErrnoException {
    Inode found = find();
    if (found == null) {
      throw new ErrnoException(Errno.ENOENT);
    }
    require(!endsInSlash || found instanceof DirectoryNode, Errno.ENOTDIR);
    return found;
  }

  /** The path from the root, with no links or dots. */
  String realPath() {
    String directory = "/" + String.join("/", names);
    return isEntry() ? directory + (names.isEmpty() ? "" : "/") + name : directory;
  }
}
