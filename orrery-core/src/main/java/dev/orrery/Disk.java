package dev.orrery;

import java.util.List;

/**
 * A node's files. Names may contain {@code /}; a write creates the directories it needs.
 *
 * <p>A crash keeps everything written. After a power loss a file's content is certain only as of
 * its last {@link #sync}, and a create, rename or delete only once its directory has been {@link
 * #syncDirectory synced}. Failures are thrown as {@link java.io.UncheckedIOException}.
 */
public interface Disk {
  /** Whether there is such a file. */
  boolean exists(String file);

  /** The whole content of a file that exists. */
  byte[] read(String file);

  /**
   * The names of the entries of a directory, sorted. The top one is {@code ""}, {@code "."} or
   * {@code "/"}.
   */
  List<String> list(String directory);

  /** Creates or empties a file, then writes the content. The two are not atomic. */
  void write(String file, byte[] content);

  /** Writes at an offset, creating the file if need be. */
  void write(String file, long offset, byte[] content);

  /** Writes at the end, creating the file if need be. */
  void append(String file, byte[] content);

  /** Cuts a file to a length. */
  void truncate(String file, long length);

  /** Makes a file's content durable. It says nothing about the file's name. */
  void sync(String file);

  /** Makes the creates, renames and deletes in a directory durable. The top one is {@code "."}. */
  void syncDirectory(String directory);

  /** Renames a file atomically, replacing any file of the new name. */
  void rename(String from, String to);

  /** Deletes a file, if it exists. */
  void delete(String file);
}
