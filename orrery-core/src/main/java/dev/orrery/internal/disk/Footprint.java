package dev.orrery.internal.disk;

import dev.orrery.internal.disk.Image.Move;
import dev.orrery.internal.disk.Image.Place;
import java.util.HashSet;
import java.util.Set;

/**
 * What some moves involve. A move never survives without the earlier ones that it builds on, or a
 * synced file that nobody deleted could be left with no name. It builds on:
 *
 * <ul>
 *   <li>moves of the same inode, or to or from the same name;
 *   <li>moves of directories, if it takes an inode from one directory to another;
 *   <li>every move, if it renames or deletes a directory.
 * </ul>
 */
final class Footprint {
  private final Set<Inode> inodes = new HashSet<>();
  private final Set<Place> places = new HashSet<>();
  private boolean directories;
  private boolean crossings;
  private boolean directoryLeft;

  void add(Move move) {
    inodes.add(move.inode());
    if (move.source() != null) {
      places.add(move.source());
    }
    if (move.target() != null) {
      places.add(move.target());
    }
    directories |= move.inode() instanceof DirectoryNode;
    crossings |= crosses(move);
    directoryLeft |= takesDirectoryAway(move);
  }

  /** Whether one of these moves builds on an earlier one. */
  boolean buildsOn(Move earlier) {
    return directoryLeft
        || (crossings && earlier.inode() instanceof DirectoryNode)
        || overlaps(earlier);
  }

  /** Whether a later move builds on one of these. */
  boolean underlies(Move later) {
    return (takesDirectoryAway(later) && !inodes.isEmpty())
        || (crosses(later) && directories)
        || overlaps(later);
  }

  private boolean overlaps(Move move) {
    return inodes.contains(move.inode())
        || places.contains(move.source())
        || places.contains(move.target());
  }

  private static boolean crosses(Move move) {
    return move.source() != null
        && move.target() != null
        && !move.source().directory().equals(move.target().directory());
  }

  private static boolean takesDirectoryAway(Move move) {
    return move.inode() instanceof DirectoryNode && move.source() != null;
  }
}
