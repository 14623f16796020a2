package dev.orrery.examples.raft;

import dev.orrery.Disk;
import dev.orrery.NodeId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node must not forget: term, vote, log and commit index. Each change is durable when its
 * method returns.
 *
 * <p>Plain Raft may forget the commit index. Here it decides which configurations are active, and a
 * node that forgot it could wait for ever for the votes of nodes that have retired.
 */
final class Storage {
  private static final String STATE = "state";
  private static final String NEXT_STATE = "state.next";
  private static final String LOG = "log";

  private DiskFormat.State state = new DiskFormat.State(0, null, 0);
  private Log log = Log.EMPTY;

  /** What a disk holds. It changes nothing, so properties can use it on a node that is down. */
  static Storage read(Disk disk) {
    Storage storage = new Storage();
    if (disk.exists(STATE)) {
      storage.state = DiskFormat.decodeState(disk.read(STATE));
    }
    if (disk.exists(LOG)) {
      storage.log = DiskFormat.decodeLog(disk.read(LOG));
    }
    return storage;
  }

  /** Reads a disk at a start, and makes it ready for writing. */
  static Storage recover(Disk disk) {
    Storage storage = read(disk);
    if (!disk.exists(LOG)) {
      disk.write(LOG, new byte[0]);
    }
    // This cuts off a torn frame. The syncs matter too: after a crash the node can read writes that
    // were never synced, and it is about to act on them.
    storage.truncate(disk, storage.log.last());
    disk.syncDirectory("");
    return storage;
  }

  int term() {
    return state.term();
  }

  @Nullable NodeId vote() {
    return state.vote();
  }

  int commit() {
    return state.commit();
  }

  Log log() {
    return log;
  }

  void saveTerm(Disk disk, int term, @Nullable NodeId vote) {
    save(disk, new DiskFormat.State(term, vote, commit()), true);
  }

  void saveVote(Disk disk, NodeId vote, boolean sync) {
    save(disk, new DiskFormat.State(term(), vote, commit()), sync);
  }

  void saveCommit(Disk disk, int commit) {
    save(disk, new DiskFormat.State(term(), vote(), commit), true);
  }

  void append(Disk disk, List<LogEntry> entries) {
    disk.append(LOG, DiskFormat.encode(entries));
    disk.sync(LOG);
    log = log.plus(entries);
  }

  void truncate(Disk disk, int last) {
    log = log.upTo(last);
    disk.truncate(LOG, DiskFormat.encode(log.entries()).length);
    disk.sync(LOG);
  }

  /** Replaces the file by a rename, so that a power loss leaves the old state or the new. */
  private void save(Disk disk, DiskFormat.State next, boolean syncRename) {
    if (next.equals(state)) {
      return;
    }
    disk.write(NEXT_STATE, DiskFormat.encode(next));
    disk.sync(NEXT_STATE);
    disk.rename(NEXT_STATE, STATE);
    if (syncRename) {
      disk.syncDirectory("");
    }
    state = next;
  }
}
