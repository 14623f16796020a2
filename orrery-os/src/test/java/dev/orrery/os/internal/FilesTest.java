package dev.orrery.os.internal;

import static dev.orrery.os.internal.Calls.AT_END;
import static dev.orrery.os.internal.Calls.assertFails;
import static dev.orrery.os.internal.Calls.read;
import static dev.orrery.os.internal.Calls.write;
import static dev.orrery.os.internal.Errno.EBADF;
import static dev.orrery.os.internal.Errno.EEXIST;
import static dev.orrery.os.internal.Errno.EFBIG;
import static dev.orrery.os.internal.Errno.EINVAL;
import static dev.orrery.os.internal.Errno.EIO;
import static dev.orrery.os.internal.Errno.EISDIR;
import static dev.orrery.os.internal.Errno.ENOENT;
import static dev.orrery.os.internal.Errno.ENOSPC;
import static dev.orrery.os.internal.Errno.ENOTDIR;
import static dev.orrery.os.internal.Errno.ENOTEMPTY;
import static dev.orrery.os.internal.Errno.EROFS;
import static dev.orrery.os.internal.OpenFlags.O_APPEND;
import static dev.orrery.os.internal.OpenFlags.O_CREAT;
import static dev.orrery.os.internal.OpenFlags.O_EXCL;
import static dev.orrery.os.internal.OpenFlags.O_RDONLY;
import static dev.orrery.os.internal.OpenFlags.O_RDWR;
import static dev.orrery.os.internal.OpenFlags.O_TRUNC;
import static dev.orrery.os.internal.OpenFlags.O_WRONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.orrery.internal.disk.Storage;
import dev.orrery.trace.Step.DiskFault.Trouble;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
  private static final int RW = 0x1b6;

  private final FakeNetwork network = new FakeNetwork(1);
  private final FakeMachine machine = network.a;
  private final FakeMemory memory = new FakeMemory();
  private final OsProcess process = machine.spawn(memory);
  private final FileCalls files = process.files();

  private int create(String path, String content) throws ErrnoException {
    return create(process, path, content);
  }

  private static int create(OsProcess process, String path, String content) throws ErrnoException {
    int fd = process.files().open(path, O_RDWR | O_CREAT, RW);
    write(process, fd, content);
    return fd;
  }

  /** What a new process finds in a file. */
  private static String content(FakeMachine machine, String path) throws ErrnoException {
    OsProcess reader = machine.spawn();
    return reader.files().typeOf(path) == null
        ? "(missing)"
        : read(reader, reader.files().open(path, O_RDONLY, 0));
  }

  @Test
  void readsAndWritesMoveThePositionAndPositionalOnesDoNot() throws ErrnoException {
    int fd = create("/f", "hello");
    files.pwrite(fd, 0, new byte[] {'j'}, 0, 1);
    assertThat(files.position(fd)).isEqualTo(5);
    assertThat(read(process, fd)).isEqualTo(AT_END);
    files.seek(fd, 6);
    write(process, fd, "!");
    assertThat(content(machine, "f")).isEqualTo("jello\0!");
    files.ftruncate(fd, 2);
    assertThat(files.pread(fd, 1, new byte[4], 0, 4)).isEqualTo(1);
  }

  @Test
  void flagsAppendAndTruncate() throws ErrnoException {
    create("/f", "one");
    write(process, files.open("/f", O_WRONLY | O_APPEND, 0), "two");
    assertThat(content(machine, "/f")).isEqualTo("onetwo");
    files.open("/f", O_WRONLY | O_TRUNC, 0);
    assertThat(files.sizeOf("/f")).isZero();
  }

  @Test
  void anOpenFileOutlivesItsName() throws ErrnoException {
    int fd = create("/f", "still");
    files.unlink("/f");
    files.seek(fd, 0);
    assertThat(read(process, fd)).isEqualTo("still");
    assertThat(files.typeOf("/f")).isNull();
  }

  @Test
  void attributesFollowARenamedDirectory() throws ErrnoException {
    files.mkdir("/d", 0x1ff);
    network.advance(Duration.ofNanos(7));
    Stat before = files.fstat(create("/d/f", "abc"));
    assertThat(before).isEqualTo(new Stat(FileType.REGULAR, 2, 0x1a4, 3, 7));
    assertThat(before.mode()).isEqualTo(0x81a4);
    files.rename("/d", "/e");
    assertThat(files.stat("/e/f")).isEqualTo(before);
    files.chmod("/e/f", 0x180);
    files.utimens("/e/f", 99);
    assertThat(files.stat("e//./f")).isEqualTo(new Stat(FileType.REGULAR, 2, 0x180, 3, 99));
    assertThat(files.realpath("e/../e/f")).isEqualTo("/e/f");
  }

  @Test
  void aListingIsSorted() throws ErrnoException {
    create("/b", "");
    create("/a", "");
    int fd = files.openListing(files.list("/"));
    assertThat(Arrays.asList(files.readdir(fd), files.readdir(fd), files.readdir(fd)))
        .containsExactly("a", "b", null);
  }

  @Test
  void pathsFailWithLinuxsNumbers() throws ErrnoException {
    files.mkdir("/d", 0x1ff);
    files.mkdir("/empty", 0x1ff);
    create("/d/f", "");
    assertFails(ENOENT, () -> files.open("/missing", O_RDONLY, 0));
    assertFails(ENOENT, () -> create("/missing/f", ""));
    assertFails(ENOTDIR, () -> files.stat("/d/f/g"));
    assertFails(ENOTDIR, () -> files.rmdir("/d/f"));
    assertFails(ENOTDIR, () -> files.rename("/empty", "/d/f"));
    assertFails(EISDIR, () -> files.rename("/d/f", "/empty"));
    assertFails(EISDIR, () -> files.open("/d", O_WRONLY, 0));
    assertFails(EISDIR, () -> files.unlink("/empty"));
    assertFails(EEXIST, () -> files.open("/d/f", O_CREAT | O_EXCL, RW));
    assertFails(EEXIST, () -> files.mkdir("/d", 0x1ff));
    assertFails(ENOTEMPTY, () -> files.rmdir("/d"));
    assertFails(ENOTEMPTY, () -> files.rename("/empty", "/d"));
    assertFails(EINVAL, () -> files.rename("/d", "/d/inside"));
    assertFails(EINVAL, () -> files.readlink("/d/f"));
    assertFails(EROFS, () -> create("/usr/f", ""));
  }

  @Test
  void descriptorsFailWithLinuxsNumbers() throws ErrnoException {
    int fd = create("/f", "x");
    assertFails(EBADF, () -> write(process, files.open("/f", O_RDONLY, 0), "x"));
    assertFails(EBADF, () -> read(process, files.open("/f", O_WRONLY, 0)));
    assertFails(EISDIR, () -> read(process, files.open("/", O_RDONLY, 0)));
    assertFails(EINVAL, () -> files.seek(fd, -1));
    assertFails(EFBIG, () -> files.ftruncate(fd, Storage.MAX_FILE_BYTES + 1));
  }

  @Test
  void aFullDiskRefusesOnlyWhatNeedsSpace() throws ErrnoException {
    int fd = create("/f", "old");
    machine.suffer(Trouble.FULL);
    assertFails(ENOSPC, () -> write(process, fd, "more"));
    assertFails(ENOSPC, () -> create("/g", ""));
    assertFails(ENOSPC, () -> files.mkdir("/d", 0x1ff));
    files.seek(fd, 0);
    write(process, fd, "new");
    files.rename("/f", "/g");
    assertThat(content(machine, "/g")).isEqualTo("new");
  }

  @Test
  void anErrorOfTheDiskFailsOneCall() throws ErrnoException {
    int fd = create("/f", "x");
    List<ThrowingCallable> calls =
        List.of(
            () -> read(process, fd),
            () -> write(process, fd, "y"),
            () -> files.ftruncate(fd, 0),
            () -> files.mkdir("/d", 0x1ff),
            () -> files.rename("/f", "/g"),
            () -> files.unlink("/f"));
    for (ThrowingCallable call : calls) {
      machine.suffer(Trouble.IO_ERROR);
      assertFails(EIO, call);
    }
    machine.suffer(Trouble.SYNC_FAILURE);
    assertFails(EIO, () -> files.fsync(fd));
    files.fsync(fd);
  }

  @Test
  void withBothTroublesTheNumberIsThatOfTheOneThatStruck() throws ErrnoException {
    int fd = create("/f", "x");
    machine.suffer(Trouble.FULL);
    machine.suffer(Trouble.IO_ERROR);
    assertFails(ENOSPC, () -> files.mkdir("/d", 0x1ff));
    assertFails(EIO, () -> write(process, fd, "y"));
    assertFails(ENOSPC, () -> write(process, fd, "y"));
  }

  @Test
  void aPowerLossSparesOnlyWhatIsSynced() throws ErrnoException {
    assertThat(afterPowerLosses(false, List.of("/f", "/"))).containsExactly("data");
    assertThat(afterPowerLosses(false, List.of("/f"))).containsOnly("data", "(missing)");
    assertThat(afterPowerLosses(false, List.of("/"))).contains(AT_END).doesNotContain("(missing)");
    assertThat(afterPowerLosses(true, List.of("/f"))).containsExactly("data");
  }

  private static Set<String> afterPowerLosses(boolean journaling, List<String> synced)
      throws ErrnoException {
    Set<String> found = new HashSet<>();
    for (int seed = 0; seed < 50; seed++) {
      FakeMachine machine = new FakeNetwork(seed).a;
      machine.options = new MountOptions(false, journaling, path -> false);
      machine.reboot();
      OsProcess writer = machine.spawn();
      create(writer, "/f", "data");
      for (String path : synced) {
        writer.files().fsync(writer.files().open(path, O_RDONLY, 0));
      }
      machine.reboot();
      found.add(content(machine, "/f"));
    }
    return found;
  }

  @Test
  void thePlatformCanHaltACallAtItsFirstChange() throws ErrnoException {
    int fd = create("/f", "old");
    machine.halt =
        () -> {
          throw new IllegalStateException("crashed");
        };
    assertThatExceptionOfType(IllegalStateException.class)
        .isThrownBy(() -> write(process, fd, "new"));
    assertThat(files.position(fd)).isEqualTo(3);
  }

  @Test
  void sharedMappingsAndDescriptorsSeeOneFileInAllProcesses() throws ErrnoException {
    int fd = create("/f", "aaaa");
    long here = files.mmap(fd, 0, 4, true);
    FakeMemory otherMemory = new FakeMemory();
    FileCalls other = machine.spawn(otherMemory).files();
    long there = other.mmap(other.open("/f", O_RDWR, 0), 0, 4, true);

    memory.store(here, "b");
    otherMemory.store(there + 1, "c");
    files.pwrite(fd, 2, new byte[] {'d'}, 0, 1);
    assertThat(List.of(memory.load(here, 4), otherMemory.load(there, 4), content(machine, "/f")))
        .containsOnly("bcda");

    files.munmap(here);
    memory.store(here, "x");
    otherMemory.store(there + 3, "e");
    assertThat(content(machine, "/f")).isEqualTo("bcde");
  }

  @Test
  void storesToAPrivateMappingStayOutOfTheFile() throws ErrnoException {
    long address = files.mmap(create("/f", "aaaa"), 0, 4, false);
    memory.store(address, "b");
    assertThat(memory.load(address, 4)).isEqualTo("baaa");
    assertThat(content(machine, "/f")).isEqualTo("aaaa");
  }

  @Test
  void anExitKeepsOnlyTheStoresThatWereWrittenBack() throws ErrnoException {
    long address = files.mmap(create("/f", "aaaa"), 0, 4, true);
    memory.store(address, "b");
    machine.kernel.writeBackMappings();
    memory.store(address + 1, "c");
    process.exit();
    assertThat(content(machine, "/f")).isEqualTo("baaa");
  }

  @Test
  void formattingCopiesRealFilesDurably(@TempDir Path folder) throws IOException, ErrnoException {
    Files.writeString(Files.createDirectory(folder.resolve("conf")).resolve("app"), "port=1");
    machine.kernel.formatDisk(Map.of("/etc", folder));
    machine.reboot();
    assertThat(machine.spawn().files().list("/")).containsExactly("etc", "tmp");
    assertThat(content(machine, "/etc/conf/app")).isEqualTo("port=1");
  }
}
