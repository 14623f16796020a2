package dev.orrery.internal.disk;

import static java.util.Objects.requireNonNull;

import dev.orrery.Choices;
import dev.orrery.internal.disk.Image.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says in words what a power loss discards, by comparing the disk before it and after. */
final class LossReport {
  /** The paths from before the loss, which are those that the program knew. */
  private final Map<Inode, String> paths = new HashMap<>();

  private final Map<FileNode, Content> contents = new LinkedHashMap<>();

  private LossReport() {}

  /** Cuts the power, and lists the changes of name that are lost, and then the bytes. */
  static List<String> losePower(Image image, Choices choices) {
    LossReport before = new LossReport();
    before.note(image.root, "", false);
    before.note(image.root, "", true);
    List<String> lines = new ArrayList<>();
    for (Move move : image.losePower(choices)) {
      lines.add(move.describe(directory -> before.paths.getOrDefault(directory, "(deleted)/")));
    }
    Set<FileNode> survivors = new HashSet<>(image.files());
    before.contents.forEach(
        (file, content) -> {
          if (survivors.contains(file)) {
            compare(content, file.content(), requireNonNull(before.paths.get(file)), lines);
          }
        });
    return lines;
  }

  private void note(Inode inode, String path, boolean durable) {
    paths.putIfAbsent(inode, path);
    if (inode instanceof FileNode file) {
      contents.computeIfAbsent(file, any -> file.content().copy());
    } else if (inode instanceof DirectoryNode directory) {
      (durable ? directory.durable : directory.entries)
          .forEach(
              (name, child) ->
                  note(child, path + name + (child instanceof DirectoryNode ? "/" : ""), durable));
    }
  }

  private static void compare(Content before, Content after, String path, List<String> lines) {
    if (after.length() > before.length()) {
      lines.add("truncate " + path);
    }
    List<String> ranges = before.rangesMissingFrom(after);
    if (!ranges.isEmpty()) {
      lines.add("bytes " + String.join(", ", ranges) + " of " + path);
    }
  }
}
