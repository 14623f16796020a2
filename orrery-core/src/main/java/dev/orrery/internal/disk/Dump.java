package dev.orrery.internal.disk;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Copies what is visible on a simulated disk to a real folder, less devices and sockets. */
public final class Dump {
  private static final int PIECE = 1 << 16;

  private Dump() {}

  /** Refuses a folder in which a dump would overwrite, or be mixed up with, other files. */
  public static void requireEmpty(Path folder) {
    String[] names = folder.toFile().list();
    if (Files.exists(folder) && (names == null || names.length > 0)) {
      throw new BadInputException(
          "cannot write disks to " + folder + ": it exists, and is not an empty folder");
    }
  }

  /** Writes a disk as a new entry of a folder. */
  public static void write(Storage disk, Path folder, String name) {
    try {
      write(disk.root(), Files.createDirectories(folder), name, folder.resolve(name));
    } catch (IOException | InvalidPathException e) {
      throw new BadInputException(
          "cannot write the disk of " + name + " to " + folder + ": " + e, e);
    }
  }

  private static void write(Inode inode, Path folder, String name, Path root) throws IOException {
    Path target = folder.resolve(name);
    if (!folder.equals(target.getParent())) {
      throw new InvalidPathException(name, "not the name of one file");
    }
    // Creating never overwrites, so a name such as ".." fails.
    if (inode instanceof DirectoryNode directory) {
      Files.createDirectory(target);
      for (String child : directory.names()) {
        write(requireNonNull(directory.child(child)), target, child, root);
      }
    } else if (inode instanceof SpecialNode link && link.kind() == SpecialNode.Kind.SYMBOLIC_LINK) {
      // An absolute path would lead to the real disk's root.
      String toRoot = "./" + folder.relativize(root);
      Files.createSymbolicLink(
          target, Path.of(link.target().startsWith("/") ? toRoot : "", link.target()));
    } else if (inode instanceof FileNode file) {
      try (OutputStream out = Files.newOutputStream(target, StandardOpenOption.CREATE_NEW)) {
        byte[] piece = new byte[PIECE];
        for (long at = 0; at < file.length(); at += PIECE) {
          out.write(piece, 0, file.peek(at, piece, 0, PIECE));
        }
      }
    }
  }
}
