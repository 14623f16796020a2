package dev.orrery.os.internal;

import static dev.orrery.os.internal.Calls.assertFails;
import static dev.orrery.os.internal.OpenFlags.O_CREAT;
import static dev.orrery.os.internal.OpenFlags.O_DSYNC;
import static dev.orrery.os.internal.OpenFlags.O_RDONLY;
import static dev.orrery.os.internal.OpenFlags.O_RDWR;
import static dev.orrery.os.internal.OpenFlags.O_TRUNC;
import static dev.orrery.os.internal.OpenFlags.O_WRONLY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.disk.Image;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.disk.Sync;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.trace.Step.DiskFault.Trouble;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** The disks that a power loss can leave a machine with: by default, and with a journal. */
class PowerLossTest {
  private static final String MISSING = "-";
  private static final String OLD = "o".repeat(1024);
  private static final String NEW = "n".repeat(1024);

  private interface Work {
    void on(Shell shell) throws ErrnoException;
  }

  /** A process on a disk that durably holds {@link #OLD} in {@code a} and {@code b}. */
  private static final class Shell {
    final FakeNetwork network;
    final FakeMemory memory = new FakeMemory();
    final OsProcess process;
    final FileCalls files;

    Shell(long seed, boolean journal) throws ErrnoException, IOException {
      network = new FakeNetwork(seed);
      network.a.options = new MountOptions(false, journal, path -> false);
      network.a.reboot();
      network.a.kernel.formatDisk(List.of(), Map.of());
      process = network.a.spawn(memory);
      files = process.files();
      for (String name : List.of("a", "b")) {
        replace(name, OLD);
        sync(name, true);
      }
      sync("/", true);
    }

    void replace(String path, String text) throws ErrnoException {
      write(path, O_TRUNC, 0, text);
    }

    void write(String path, int flags, long at, String text) throws ErrnoException {
      int fd = files.open(path, O_WRONLY | O_CREAT | flags, 0x1b6);
      files.pwrite(fd, at, text.getBytes(UTF_8), 0, text.length());
      process.descriptors().close(fd);
    }

    Sync beginSync(String path, boolean metadata) throws ErrnoException {
      return files.beginSync(files.open(path, O_RDONLY, 0), metadata);
    }

    void sync(String path, boolean metadata) throws ErrnoException {
      files.finishSync(beginSync(path, metadata));
    }

    /** The first byte of each sector, with {@code 0} for a zero. */
    String sectors(String path) throws ErrnoException {
      FileCalls reader = network.a.spawn().files();
      if (reader.typeOf(path) == null) {
        return MISSING;
      }
      int fd = reader.open(path, O_RDONLY, 0);
      StringBuilder firsts = new StringBuilder();
      byte[] one = new byte[1];
      for (long at = 0; reader.pread(fd, at, one, 0, 1) == 1; at += 512) {
        firsts.append(one[0] == 0 ? '0' : (char) one[0]);
      }
      return firsts.toString();
    }
  }

  private static Set<String> plain(String paths, Work work) throws Exception {
    return outcomes(false, paths, work);
  }

  private static Set<String> ext4(String paths, Work work) throws Exception {
    return outcomes(true, paths, work);
  }

  private static Set<String> both(String paths, Work work) throws Exception {
    Set<String> found = plain(paths, work);
    assertThat(ext4(paths, work)).isEqualTo(found);
    return found;
  }

  private static Set<String> outcomes(boolean journal, String paths, Work work) throws Exception {
    Set<String> found = new TreeSet<>();
    for (int seed = 0; seed < 300; seed++) {
      Shell shell = new Shell(seed, journal);
      work.on(shell);
      // A crash inside a step goes on with a copy, which must be as good.
      shell.network.a.disk.restore(shell.network.a.disk.image().copy());
      shell.network.a.reboot();
      List<String> seen = new ArrayList<>();
      for (String path : paths.split(" ", -1)) {
        seen.add(shell.sectors(path));
      }
      found.add(String.join(" ", seen));
    }
    return found;
  }

  @Test
  void onlyAJournalSavesTheNameOfASyncedFile() throws Exception {
    Work work =
        shell -> {
          shell.replace("f", NEW);
          shell.sync("f", false);
        };
    assertThat(plain("f", work)).containsOnly("nn", MISSING);
    assertThat(ext4("f", work)).containsOnly("nn");
  }

  @Test
  void syncingADirectorySavesNoData() throws Exception {
    Work work =
        shell -> {
          shell.replace("f", NEW);
          shell.sync("/", true);
        };
    assertThat(both("f", work)).contains("", "n", "0n", "nn").doesNotContain(MISSING);
  }

  @Test
  void aSyncedDirectoryExistsAndSoDoThoseAboveIt() throws Exception {
    Work work =
        shell -> {
          shell.files.mkdir("x", 0x1ff);
          shell.files.mkdir("x/y", 0x1ff);
          shell.replace("x/y/f", NEW);
          shell.sync("x/y/f", true);
          shell.replace("beside", "");
          shell.sync("x/y", true);
        };
    assertThat(both("x/y/f beside", work)).containsOnly("nn ", "nn -");
  }

  private static Work writeAndWait(int seconds) {
    return shell -> {
      shell.replace("f", NEW);
      shell.network.advance(ofSeconds(seconds));
      shell.write("a", 0, 0, "n");
    };
  }

  @Test
  void whatHasLainLongEnoughIsWrittenBack() throws Exception {
    assertThat(both("f a", writeAndWait(35))).containsOnly("nn oo", "nn no");
    assertThat(plain("f", writeAndWait(29))).contains(MISSING, "", "nn");
    assertThat(ext4("f", writeAndWait(7))).contains("", "nn").doesNotContain(MISSING);
    assertThat(ext4("f", writeAndWait(4))).contains(MISSING);
  }

  @Test
  void aFailedSyncLosesOnlyWhatWasStillInMemoryAndTimeDoesNotSaveThat() throws Exception {
    Work work =
        shell -> {
          shell.write("a", 0, 0, "n");
          shell.network.advance(ofSeconds(40));
          shell.write("a", 0, 512, "n");
          shell.network.a.suffer(Trouble.SYNC_FAILURE);
          assertFails(Errno.EIO, () -> shell.sync("a", true));
          shell.network.advance(ofSeconds(40));
        };
    assertThat(both("a", work)).containsOnly("no");
  }

  private static Work renameAndThen(Work work) {
    return shell -> {
      shell.files.rename("a", "c");
      work.on(shell);
    };
  }

  private static Work writeAndSync(long at, boolean metadata) {
    return renameAndThen(
        shell -> {
          shell.write("b", 0, at, "n");
          shell.sync("b", metadata);
        });
  }

  @Test
  void aSyncCommitsTheJournalOnlyAsFarAsItsOwnFileNeeds() throws Exception {
    assertThat(ext4("c", renameAndThen(shell -> shell.sync("b", true))))
        .containsOnly("oo", MISSING);
    assertThat(ext4("c", writeAndSync(0, false))).containsOnly("oo", MISSING);
    assertThat(ext4("c", writeAndSync(0, true))).containsOnly("oo");
    assertThat(ext4("c", writeAndSync(1024, false))).containsOnly("oo");
    assertThat(plain("c", writeAndSync(1024, true))).containsOnly("oo", MISSING);
  }

  @Test
  void aJournalKeepsNamesAndLengthsInOrder() throws Exception {
    Work creates = renameAndThen(shell -> shell.replace("f", ""));
    assertThat(ext4("c f", creates)).containsOnly("- -", "oo -", "oo ");
    assertThat(plain("c f", creates)).contains("- ");
    Work append = renameAndThen(shell -> shell.write("b", 0, 1024, "n"));
    assertThat(ext4("c b", append)).containsOnly("- oo", "oo oo", "oo oo0", "oo oon");
    Work overwrite = renameAndThen(shell -> shell.write("b", 0, 0, "n"));
    assertThat(ext4("c b", overwrite)).contains("- no");
  }

  private static Work renameNewFileTo(String path) {
    return shell -> {
      shell.replace("next", NEW);
      shell.files.rename("next", path);
    };
  }

  @Test
  void withAJournalAFileThatReplacesAnotherIsWhole() throws Exception {
    assertThat(ext4("a", renameNewFileTo("a"))).containsOnly("oo", "nn");
    assertThat(plain("a", renameNewFileTo("a"))).contains("", "n");
    assertThat(ext4("first", renameNewFileTo("first"))).contains("", "n");
  }

  /** Cutting off a real ext4 showed zeros in 10 of 30 tries, and never after either delay. */
  @Test
  void aSyncThatComesAtOnceCommitsSuchAFileBeforeItsData() throws Exception {
    Work atOnce =
        shell -> {
          renameNewFileTo("a").on(shell);
          shell.sync("/", true);
        };
    assertThat(ext4("a", atOnce)).contains("nn", "00").doesNotContain("oo", "");
    Work soon =
        shell -> {
          renameNewFileTo("a").on(shell);
          shell.network.advance(Duration.ofMillis(10));
          shell.sync("/", true);
        };
    assertThat(ext4("a", soon)).containsOnly("nn");
    Work twice =
        shell -> {
          atOnce.on(shell);
          shell.replace("f", NEW);
          shell.sync("f", true);
        };
    assertThat(ext4("a", twice)).containsOnly("nn");
  }

  @Test
  void withAJournalATruncatedFileNeverMixesOldAndNew() throws Exception {
    Work work = shell -> shell.replace("a", NEW);
    assertThat(ext4("a", work)).contains("oo", "", "nn").doesNotContain("on", "no");
    assertThat(plain("a", work)).contains("on");
    Work andWait =
        shell -> {
          work.on(shell);
          shell.network.advance(ofSeconds(7));
        };
    assertThat(ext4("a", andWait)).containsOnly("nn");
  }

  @Test
  void aSyncCoversNothingThatComesWhileItRuns() throws Exception {
    Work work =
        shell -> {
          shell.write("a", 0, 0, "n");
          Sync file = shell.beginSync("a", true);
          Sync directory = shell.beginSync("/", true);
          shell.write("a", 0, 512, "n");
          shell.files.unlink("b");
          shell.files.finishSync(file);
          shell.files.finishSync(directory);
        };
    assertThat(both("a b", work)).containsOnly("no oo", "nn oo", "no -", "nn -");
  }

  @Test
  void aSynchronousWriteSavesOnlyItsOwnBlocks() throws Exception {
    Work work =
        shell -> {
          shell.write("a", 0, 0, "n");
          shell.write("a", O_DSYNC, 4096, "s");
        };
    assertThat(both("a", work)).containsOnly("oo000000s", "no000000s");
  }

  @Test
  void forcingAPartOfAMappingSavesOnlyThatPart() throws Exception {
    Work work =
        shell -> {
          int fd = shell.files.open("a", O_RDWR, 0);
          shell.files.ftruncate(fd, 4097);
          MemoryCalls mappings = shell.process.mappings();
          long address = mappings.mmap(fd, 0, 4097, MapMode.READ_WRITE);
          shell.memory.store(address, "n");
          shell.memory.store(address + 4096, "s");
          shell.files.finishSync(mappings.beginSync(address + 4096, 1).orElseThrow());
        };
    assertThat(both("a", work)).containsOnly("oo000000s", "no000000s");
  }

  @Test
  void linksShareTheirContentAndAreCountedAgain() throws Exception {
    Work work =
        shell -> {
          shell.files.link("a", "hard");
          shell.files.symlink("a", "soft");
          shell.write("hard", 0, 0, "n");
          shell.network.a.reboot();
          FileCalls after = shell.network.a.spawn().files();
          assertThat(after.stat("a", true).links()).isEqualTo(after.typeOf("hard") == null ? 1 : 2);
        };
    assertThat(plain("a hard soft", work))
        .containsOnly(
            "oo - -", "oo oo -", "oo - oo", "oo oo oo", "no - -", "no no -", "no - no", "no no no");
  }

  /** The simple model is a list of what was visible after each call. */
  @Test
  void afterRandomCallsADiskKeepsAllThatIsOldAndAJournalSomeEarlierSetOfNames() throws Exception {
    for (int seed = 0; seed < 600; seed++) {
      boolean journal = seed % 3 > 0;
      Shell shell = new Shell(seed, journal);
      Rng random = new Rng(seed);
      List<List<String>> names = new ArrayList<>(List.of(shell.files.list("/")));
      for (int i = 0; i < 25; i++) {
        randomCall(shell, random);
        names.add(shell.files.list("/"));
      }
      Storage disk = shell.network.a.disk;
      Image before = disk.snapshot();
      assertThat(disk.losePowerAndList(bound -> 1)).as("seed %d, keeping all", seed).isEmpty();

      disk.restore(before.copy());
      disk.losePower(random);
      assertThat(shell.files.list("/"))
          .as("seed %d", seed)
          .matches(left -> !journal || names.contains(left));

      disk.restore(before);
      shell.network.advance(ofSeconds(35));
      assertThat(disk.losePowerAndList(bound -> 0)).as("seed %d, when old", seed).isEmpty();
    }
  }

  private static void randomCall(Shell shell, Rng random) throws ErrnoException {
    String path = random.pick(List.of("a", "b", "c"));
    String other = random.pick(List.of("a", "b", "c"));
    String text = Character.toString('p' + random.nextInt(9)).repeat(1 + random.nextInt(5000));
    switch (random.nextInt(shell.files.typeOf(path) == null ? 1 : 9)) {
      case 0 -> shell.write(path, 0, random.nextInt(9000), text);
      case 1 -> shell.write(path, O_DSYNC, random.nextInt(9000), text);
      case 2 -> shell.replace(path, text);
      case 3 -> shell.files.ftruncate(shell.files.open(path, O_RDWR, 0), random.nextInt(9000));
      case 4 -> shell.files.rename(path, other);
      case 5 -> shell.files.unlink(path);
      case 6 -> shell.sync(path, random.nextBoolean());
      case 7 -> shell.sync("/", true);
      default -> shell.network.advance(Duration.ofMillis(random.logUniform(1, 40_000)));
    }
  }

  @Test
  void itSaysWhatItDiscards() throws Exception {
    for (boolean journal : List.of(false, true)) {
      Shell shell = new Shell(1, journal);
      shell.files.rename("a", "tmp/c");
      shell.write("tmp/c", 0, 10, "new");
      shell.write("tmp/c", 0, 1000, NEW);
      shell.replace("b", "");
      shell.replace("f", NEW);
      Storage disk = shell.network.a.disk;
      assertThat(disk.losePowerAndList(bound -> 0))
          .containsExactly(
              "rename a to tmp/c", "create f", "truncate b", "bytes 10-12, 1000-2023 of tmp/c");
      assertThat(disk.losePowerAndList(bound -> 0)).isEmpty();
    }
  }
}
