package dev.orrery.os.internal;

import dev.orrery.internal.disk.DirectoryNode;
import dev.orrery.internal.disk.Inode;
import java.util.ArrayList;
import java.util.List;

/** Turns the changes to a file system into events for every {@link Inotify}. */
final class Watches {
  private final List<Inotify> instances = new ArrayList<>(0);
  private int renames;

  Inotify open(WaitQueue waitQueue) {
    Inotify instance = new Inotify(this, waitQueue);
    instances.add(instance);
    return instance;
  }

  void remove(Inotify instance) {
    instances.remove(instance);
  }

  void created(Lookup at, Inode inode) {
    report(at.parent(), Inotify.IN_CREATE | kindOf(inode), 0, at.name());
  }

  void deleted(Lookup at, Inode inode) {
    linksChanged(inode);
    report(at.parent(), Inotify.IN_DELETE | kindOf(inode), 0, at.name());
  }

  void moved(Lookup from, Lookup to, Inode inode) {
    int cookie = ++renames;
    report(from.parent(), Inotify.IN_MOVED_FROM | kindOf(inode), cookie, from.name());
    report(to.parent(), Inotify.IN_MOVED_TO | kindOf(inode), cookie, to.name());
    Inode replaced = to.inode();
    if (replaced != null) {
      linksChanged(replaced);
    }
    report(inode, Inotify.IN_MOVE_SELF, 0, "");
  }

  void linksChanged(Inode inode) {
    if (!(inode instanceof DirectoryNode)) {
      report(inode, Inotify.IN_ATTRIB, 0, "");
    }
    if (inode.links() == 0) {
      instances.forEach(instance -> instance.gone(inode));
    }
  }

  /** Reports a change to an inode itself, also in the directory through which it was reached. */
  void touched(Lookup reachedAt, Inode inode, int event) {
    int mask = event | kindOf(inode);
    for (int i = 0; i < instances.size(); i++) {
      Inotify instance = instances.get(i);
      boolean stillThere = inode.equals(reachedAt.parent().child(reachedAt.name()));
      if (stillThere || inode.links() == 0) {
        instance.report(reachedAt.parent(), mask, 0, reachedAt.name());
      } else {
        reportUnderNewName(instance, inode, mask);
      }
      instance.report(inode, mask, 0, "");
    }
  }

  private static void reportUnderNewName(Inotify instance, Inode inode, int mask) {
    for (Inode watched : instance.watched()) {
      if (watched instanceof DirectoryNode directory) {
        for (String name : directory.names()) {
          if (inode.equals(directory.child(name))) {
            instance.report(directory, mask, 0, name);
            return;
          }
        }
      }
    }
  }

  private void report(Inode watched, int mask, int cookie, String name) {
    for (int i = 0; i < instances.size(); i++) {
      instances.get(i).report(watched, mask, cookie, name);
    }
  }

  private static int kindOf(Inode inode) {
    return inode instanceof DirectoryNode ? Inotify.IN_ISDIR : 0;
  }
}
