package dev.orrery.internal.util.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.orrery.BadInputException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/**
 * Writes the files that Orrery leaves for the user. Each appears whole or not at all, and only
 * SIGKILL or a power loss leaves a temporary file behind.
 */
public final class OutputFiles {
  /** What a file is to hold. */
  @FunctionalInterface
  public interface Content {
    /** Writes all of it, and need not close the stream. */
    void writeTo(OutputStream out) throws IOException;
  }

  private OutputFiles() {}

  /**
   * Checks, before the work whose results would go there, that a folder can be created and takes a
   * file. It creates nothing.
   *
   * @throws BadInputException naming the folder and the cause
   */
  public static void requireWritable(Path folder) {
    try {
      Path existing = nearestExisting(folder.toAbsolutePath());
      if (!Files.isDirectory(existing)) {
        throw new FileAlreadyExistsException(existing.toString());
      }
      Files.delete(temporaryFile(existing, out -> out.write('\n')));
    } catch (IOException e) {
      throw new BadInputException(folder + ": no file can be saved there (" + cause(e) + ")", e);
    }
  }

  /**
   * Writes a file under exactly this name, in place of any that has it, and creates its folder.
   * This is for a name that the user gave, or that {@link #save} returned.
   */
  public static void write(Path file, Content content) throws IOException {
    Path temporary = temporaryFile(createFolderOf(file), content);
    try {
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  /** The same for a text, in UTF-8. */
  public static void writeString(Path file, String text) throws IOException {
    write(file, out -> out.write(text.getBytes(UTF_8)));
  }

  /**
   * Writes a file under the first of the names {@code stem.ending}, {@code stem-2.ending} and so on
   * that is free or replaceable, and creates its folder. Two writers never take the same free name.
   *
   * @param ending with its dot
   * @param replaceable whether a regular file that is there holds nothing that would be missed
   * @return the file
   */
  public static Path save(
      Path folder, String stem, String ending, Predicate<Path> replaceable, Content content)
      throws IOException {
    Path temporary = temporaryFile(createFolderOf(folder.resolve(stem + ending)), content);
    try {
      for (int number = 1; ; number++) {
        Path file = folder.resolve(stem + (number == 1 ? "" : "-" + number) + ending);
        if (claim(file, temporary)) {
          return file;
        } else if (Files.isRegularFile(file, NOFOLLOW_LINKS) && replaceable.test(file)) {
          return Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        }
      }
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  /** Why a write failed, in plain words and without the name of a temporary file. */
  public static String cause(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    } else if (failure instanceof NoSuchFileException) {
      return "no such folder";
    } else if (failure instanceof FileAlreadyExistsException e) {
      return e.getFile() + " is in the way";
    }
    String reason = failure instanceof FileSystemException e ? e.getReason() : failure.getMessage();
    return requireNonNullElse(reason, failure.toString());
  }

  /** Gives the temporary file this name, unless something has it. */
  private static boolean claim(Path file, Path temporary) throws IOException {
    try {
      try {
        // A link fails if the name is taken, in one step. A move looks first and then renames.
        Files.createLink(file, temporary);
      } catch (FileSystemException | UnsupportedOperationException takenOrNoLinksHere) {
        Files.move(temporary, file);
      }
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  private static Path createFolderOf(Path file) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    // Before JDK 19, creating a folder fails if it is there as a symbolic link.
    return Files.isDirectory(folder) ? folder : Files.createDirectories(folder);
  }

  private static Path temporaryFile(Path folder, Content content) throws IOException {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path file = folder.resolve(".orrery-" + unique + ".partial");
    // This acts after every shutdown hook, so a hook can still wait for a finding to be saved.
    file.toFile().deleteOnExit();
    try (OutputStream out =
        new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW))) {
      content.writeTo(out);
    } catch (IOException | RuntimeException | Error e) {
      Files.deleteIfExists(file);
      throw e;
    }
    return file;
  }

  private static Path nearestExisting(Path path) throws IOException {
    try {
      Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
      return path;
    } catch (NoSuchFileException e) {
      Path parent = path.getParent();
      if (parent == null) {
        throw e;
      }
      return nearestExisting(parent);
    }
  }
}
