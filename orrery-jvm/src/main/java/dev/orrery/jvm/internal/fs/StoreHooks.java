package dev.orrery.jvm.internal.fs;

import static dev.orrery.jvm.internal.fs.UnixCalls.UNIX;
import static dev.orrery.jvm.internal.fs.UnixCalls.ask;
import static dev.orrery.jvm.internal.fs.UnixCalls.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.Program;
import dev.orrery.jvm.internal.patch.Hook;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.Internals;
import dev.orrery.os.internal.DiskSpace;
import java.util.List;

/** The system calls beneath {@code FileStore}. A host has one, which is mounted on the root. */
public final class StoreHooks {
  private StoreHooks() {}

  @Hook("sun/nio/fs/LinuxFileSystem.getMountEntries(Ljava/lang/String;)")
  public static List<Object> mounts(HostThread caller) {
    return List.of(root(caller));
  }

  @Hook("sun/nio/fs/LinuxFileStore.findMountEntry")
  public static Object root(HostThread caller) {
    boolean ext4 =
        caller.process.host.program.options().contains(Program.Option.JOURNALING_FILE_SYSTEM);
    Object entry = Internals.create("sun.nio.fs.UnixMountEntry");
    Internals.set(entry, "name", "/dev/sda1".getBytes(UTF_8));
    Internals.set(entry, "dir", "/".getBytes(UTF_8));
    // A program may count on what it knows of the type, so only a disk that is like ext4 says so.
    Internals.set(entry, "fstype", (ext4 ? "ext4" : "simfs").getBytes(UTF_8));
    Internals.set(entry, "opts", "rw,relatime,nouser_xattr".getBytes(UTF_8));
    return entry;
  }

  @Hook(UNIX + "statvfs0")
  public static void measure(HostThread caller, long path, Object result) {
    DiskSpace space = ask(() -> HostFiles.space(caller, text(path)));
    Internals.setLong(result, "f_frsize", DiskSpace.BLOCK);
    Internals.setLong(result, "f_blocks", space.total() / DiskSpace.BLOCK);
    Internals.setLong(result, "f_bfree", space.free() / DiskSpace.BLOCK);
    Internals.setLong(result, "f_bavail", space.free() / DiskSpace.BLOCK);
  }
}
