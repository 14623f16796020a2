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
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.orrery.internal.disk.Storage;
import dev.orrery.trace.Step.DiskFault.Trouble;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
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
    assertThat(before.attributes()).isEqualTo(new Attributes(0x1a4, 0, 0, 7, 7, 7, 7));
    assertThat(before.mode()).isEqualTo(0x81a4);
    network.advance(Duration.ofNanos(1));
    files.rename("/d", "/e");
    assertThat(files.stat("/e/f", true)).isEqualTo(before);
    files.chmod("/e/f", 0x180);
    files.chown("/e/f", true, 5, -1);
    files.utimens("/e/f", true, 98, 99);
    assertThat(files.stat("e//./f", true).attributes())
        .isEqualTo(new Attributes(0x180, 5, 0, 98, 99, 8, 7));
    assertThat(files.realpath("e/../e/f")).isEqualTo("/e/f");
  }

  @Test
  void eachDiskListsInAnOrderOfItsOwnWhichItKeeps() throws ErrnoException {
    Set<List<String>> orders = new HashSet<>();
    for (int seed = 0; seed < 50; seed++) {
      FakeMachine other = new FakeNetwork(seed).a;
      OsProcess writer = other.spawn();
      for (String name : List.of("a", "b", "c")) {
        create(writer, name, "");
      }
      List<String> order = writer.files().list("/");
      writer
          .files()
          .finishSync(writer.files().beginSync(writer.files().open("/", O_RDONLY, 0), true));
      other.reboot();
      FileCalls reader = other.spawn().files();
      int fd = reader.open("/", O_RDONLY, 0);
      assertThat(Arrays.asList(reader.readdir(fd), reader.readdir(fd), reader.readdir(fd)))
          .isEqualTo(order);
      assertThat(reader.readdir(fd)).isNull();
      orders.add(order);
    }
    assertThat(orders).hasSize(6);
  }

  /** Java drops such a slash, so the comparison with the real kernel cannot cover it. */
  @Test
  void aSlashAtTheEndAsksForADirectory() throws ErrnoException {
    create("/f", "");
    files.mkdir("/d/", 0x1ff);
    files.symlink("d", "/link");
    assertThat(files.stat("/link/", false).type()).isEqualTo(FileType.DIRECTORY);
    assertFails(ENOTDIR, () -> files.stat("/f/", true));
    assertFails(ENOTDIR, () -> files.unlink("/f/"));
    assertFails(ENOTDIR, () -> files.rmdir("/link/"));
    assertFails(ENOTDIR, () -> files.rename("/f", "/g/"));
    assertFails(EISDIR, () -> create("/g/", ""));
    assertFails(ENOENT, () -> files.link("/f", "/g/"));
  }

  @Test
  void aHoleTakesNoRoomHoweverLong() throws ErrnoException {
    long free = files.statvfs().free();
    int fd = create("/f", "");
    files.seek(fd, 1L << 40);
    write(process, fd, "far");
    files.finishSync(files.beginSync(fd, true));
    files.seek(fd, (1L << 40) - 1);
    assertThat(read(process, fd)).isEqualTo("\0far");
    assertThat(free - files.statvfs().free()).isEqualTo(DiskSpace.BLOCK);
    files.ftruncate(fd, 1);
    files.ftruncate(fd, 1L << 41);
    assertThat(files.statvfs().free()).isEqualTo(free);
  }

  @Test
  void aFullDiskSaysSoAndCutsWritesShort() throws ErrnoException {
    int fd = create("/f", "");
    machine.suffer(Trouble.FULL);
    assertThat(files.statvfs().free()).isZero();
    byte[] record = new byte[1 << 20];
    int count = process.descriptors().write(fd, record, 0, record.length);
    assertThat(count).isStrictlyBetween(0, record.length);
    assertThat(List.of(files.position(fd), files.sizeOf(fd))).containsOnly((long) count);

    files.ftruncate(fd, 4 << 20);
    assertFails(ENOSPC, () -> files.pwrite(fd, 2 << 20, record, 0, 100));
    machine.suffer(Trouble.NOT_FULL);
    assertThat(files.pwrite(fd, 2 << 20, record, 0, 100)).isEqualTo(100);
    assertThat(files.statvfs().free()).isPositive();
  }

  @Test
  void directTransfersMustBeAligned() throws ErrnoException {
    int fd = files.open("/f", O_RDWR | O_CREAT | OpenFlags.O_DIRECT, RW);
    assertThat(files.pwrite(fd, 512, new byte[512], 0, 512)).isEqualTo(512);
    assertFails(EINVAL, () -> files.pwrite(fd, 1, new byte[512], 0, 512));
    assertFails(EINVAL, () -> files.pread(fd, 0, new byte[1], 0, 1));
  }

  @Test
  void aStoreToMappedMemoryOutlivesTheTroublesOfTheDisk() throws ErrnoException {
    int fd = create("/f", "");
    files.ftruncate(fd, 1);
    long address = process.mappings().mmap(fd, 0, 1, MapMode.READ_WRITE);
    machine.suffer(Trouble.FULL);
    memory.store(address, "x");
    assertThat(content(machine, "/f")).isEqualTo("x");
  }

  @Test
  void pathsFailWithLinuxsNumbers() throws ErrnoException {
    files.mkdir("/d", 0x1ff);
    files.mkdir("/empty", 0x1ff);
    create("/d/f", "");
    assertFails(ENOENT, () -> files.open("/missing", O_RDONLY, 0));
    assertFails(ENOENT, () -> create("/missing/f", ""));
    assertFails(ENOTDIR, () -> files.stat("/d/f/g", true));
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
    assertFails(EIO, () -> files.finishSync(files.beginSync(fd, true)));
    files.finishSync(files.beginSync(fd, true));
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
    long here = process.mappings().mmap(fd, 0, 4, MapMode.READ_WRITE);
    FakeMemory otherMemory = new FakeMemory();
    OsProcess other = machine.spawn(otherMemory);
    long there =
        other.mappings().mmap(other.files().open("/f", O_RDWR, 0), 0, 4, MapMode.READ_WRITE);

    memory.store(here, "b");
    otherMemory.store(there + 1, "c");
    files.pwrite(fd, 2, new byte[] {'d'}, 0, 1);
    assertThat(List.of(memory.load(here, 4), otherMemory.load(there, 4), content(machine, "/f")))
        .containsOnly("bcda");

    process.mappings().munmap(here);
    memory.store(here, "x");
    otherMemory.store(there + 3, "e");
    assertThat(content(machine, "/f")).isEqualTo("bcde");
  }

  @Test
  void aMappingCostsWhatIsWrittenAndNotItsSize() throws ErrnoException {
    int size = 10 << 20;
    int fd = create("/f", "head");
    files.ftruncate(fd, size);
    long address = process.mappings().mmap(fd, 0, size, MapMode.READ_WRITE);
    memory.store(address + size / 2, "x");
    machine.kernel.writeBackMappings();
    machine.kernel.writeBackMappings();
    byte[] stored = new byte[1];
    files.pread(fd, size / 2, stored, 0, 1);
    files.ftruncate(fd, 2);
    assertThat(stored).containsExactly('x');
    assertThat(memory.load(address, 3) + memory.load(address + size / 2, 1)).isEqualTo("he\0\0");
    assertThat(memory.touched).isLessThan(4 * 4096);
  }

  @Test
  void mappingsAgreeWithAnArrayUnderRandomStoresWritesAndTruncations() throws ErrnoException {
    Random random = new Random(1);
    int size = 5 * 4096;
    byte[] model = new byte[size];
    int fd = create("/f", "");
    files.ftruncate(fd, size);
    List<Long> mapped = new ArrayList<>();
    for (int step = 0; step < 2_000; step++) {
      int at = random.nextInt(size);
      byte[] text = new byte[Math.min(size - at, 1 + random.nextInt(700))];
      Arrays.fill(text, (byte) ('a' + step % 26));
      if (step % 700 == 0) {
        mapped.add(process.mappings().mmap(fd, 0, size, MapMode.READ_WRITE));
      }
      long address = mapped.get(random.nextInt(mapped.size()));
      if (step % 20 == 0) {
        files.ftruncate(fd, at);
        files.ftruncate(fd, size);
        Arrays.fill(model, at, size, (byte) 0);
      } else if (step % 7 == 0) {
        files.pwrite(fd, at, text, 0, text.length);
        System.arraycopy(text, 0, model, at, text.length);
      } else if (step % 5 == 0) {
        process.mappings().access(address, size);
        assertThat(memory.read(address, size)).isEqualTo(model);
      } else {
        process.mappings().access(address + at, text.length);
        memory.store(address + at, new String(text, UTF_8));
        System.arraycopy(text, 0, model, at, text.length);
      }
    }
    byte[] content = new byte[size];
    files.pread(fd, 0, content, 0, size);
    assertThat(content).isEqualTo(model);
  }

  @Test
  void storesToAPrivateMappingStayOutOfTheFile() throws ErrnoException {
    long address = process.mappings().mmap(create("/f", "aaaa"), 0, 4, MapMode.PRIVATE);
    memory.store(address, "b");
    assertThat(memory.load(address, 4)).isEqualTo("baaa");
    assertThat(content(machine, "/f")).isEqualTo("aaaa");
  }

  @Test
  void anExitKeepsOnlyTheStoresThatWereWrittenBack() throws ErrnoException {
    long address = process.mappings().mmap(create("/f", "aaaa"), 0, 4, MapMode.READ_WRITE);
    memory.store(address, "b");
    machine.kernel.writeBackMappings();
    memory.store(address + 1, "c");
    process.exit();
    assertThat(content(machine, "/f")).isEqualTo("baaa");
  }

  @Test
  void formattingCopiesRealFilesDurably(@TempDir Path folder) throws IOException, ErrnoException {
    Files.writeString(Files.createDirectory(folder.resolve("conf")).resolve("app"), "port=1");
    machine.kernel.formatDisk(List.of("/var/data"), Map.of("/etc", folder));
    machine.reboot();
    assertThat(machine.spawn().files().list("/")).containsOnly("dev", "etc", "tmp", "var");
    assertThat(machine.spawn().files().typeOf("/var/data")).isEqualTo(FileType.DIRECTORY);
    assertThat(content(machine, "/etc/conf/app")).isEqualTo("port=1");
  }
}
