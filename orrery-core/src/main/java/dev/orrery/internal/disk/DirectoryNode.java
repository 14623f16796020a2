package dev.orrery.internal.disk;

import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A directory: the names that are visible now, and those that are sure to survive. */
public final class DirectoryNode extends Inode {
  final TreeMap<String, Inode> entries = new TreeMap<>();
  final TreeMap<String, Inode> durable = new TreeMap<>();

  DirectoryNode(long number) {
    super(number);
  }

  void plant(String name, Inode inode) {
    entries.put(name, inode);
    durable.put(name, inode);
    inode.links++;
  }

  public @Nullable Inode child(String name) {
    return entries.get(name);
  }

  public List<String> names() {
    return List.copyOf(entries.keySet());
  }

  public int subdirectories() {
    int count = 0;
    for (Inode child : entries.values()) {
      count += child instanceof DirectoryNode ? 1 : 0;
    }
    return count;
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  @Override
  Inode copyContent() {
    return new DirectoryNode(number());
  }
}
