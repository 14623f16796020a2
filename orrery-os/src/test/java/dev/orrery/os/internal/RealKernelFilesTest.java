package dev.orrery.os.internal;

import static dev.orrery.os.internal.OpenFlags.O_APPEND;
import static dev.orrery.os.internal.OpenFlags.O_CREAT;
import static dev.orrery.os.internal.OpenFlags.O_EXCL;
import static dev.orrery.os.internal.OpenFlags.O_NOFOLLOW;
import static dev.orrery.os.internal.OpenFlags.O_RDONLY;
import static dev.orrery.os.internal.OpenFlags.O_RDWR;
import static dev.orrery.os.internal.OpenFlags.O_TRUNC;
import static dev.orrery.os.internal.OpenFlags.O_WRONLY;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.util.values.Rng;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Makes seeded random file calls on the real kernel and on the simulated one, and compares. */
@EnabledOnOs(OS.LINUX)
class RealKernelFilesTest {
  private static final int SEEDS = 60;
  private static final int CALLS = 150;
  private static final String DONE = "done";

  /**
   * The calls start this far below the temporary folder, so that none can leave it. A path climbs
   * at most three times, and once more for each of the 40 links that the kernel follows.
   */
  private static final String DEPTH = "n/".repeat(44);

  private static final List<String> NAMES = List.of("a", "b", "c");
  private static final List<Integer> SIZES = List.of(0, 1, 7, 511, 512, 513, 4096, 9000);

  private interface Call {
    Object make() throws IOException, ErrnoException;
  }

  private interface Action {
    void make() throws IOException, ErrnoException;
  }

  private record Open(FileChannel real, int fd, boolean reads, boolean writes, boolean appends) {}

  @TempDir Path temporary;

  private final Set<String> outcomes = new TreeSet<>();

  @Test
  void bothAnswerAlike() throws IOException, ErrnoException {
    for (int seed = 0; seed < SEEDS; seed++) {
      new Comparison(seed).run();
    }
    assertThat(outcomes)
        .as("the failures that the calls have met")
        .containsAll(
            Stream.of(
                    Errno.EPERM,
                    Errno.ENOENT,
                    Errno.EBUSY,
                    Errno.EEXIST,
                    Errno.ENOTDIR,
                    Errno.EISDIR,
                    Errno.EINVAL,
                    Errno.ENAMETOOLONG,
                    Errno.ENOTEMPTY,
                    Errno.ELOOP)
                .map(Errno::description)
                .toList());
  }

  private final class Comparison {
    private final int seed;
    private final Rng random;
    private final OsProcess process = new FakeNetwork(1).a.spawn();
    private final FileCalls files = process.files();
    private final List<Open> open = new ArrayList<>();
    private final List<String> history = new ArrayList<>();
    private final Path top;
    private final Path folder;

    Comparison(int seed) throws IOException, ErrnoException {
      random = new Rng(seed);
      this.seed = seed;
      top = temporary.toRealPath().resolve("seed-" + seed);
      folder = Files.createDirectories(top.resolve(DEPTH));
      String path = "";
      for (Path name : folder) {
        path += "/" + name;
        files.mkdir(path, 0x1ff);
      }
    }

    void run() throws IOException {
      try {
        for (int i = 0; i < CALLS; i++) {
          if (open.isEmpty() || random.nextInt(3) > 0) {
            callOnPaths(path(), path());
          } else {
            callOnFile(random.pick(open), random.pick(SIZES), random.pick(SIZES));
          }
        }
        try (Stream<Path> tree = Files.walk(top)) {
          tree.forEach(this::compareContent);
        }
      } finally {
        for (Open file : open) {
          file.real.close();
        }
      }
    }

    private Path path() {
      Path path = folder;
      for (int names = random.pick(List.of(1, 2, 2, 3, 3)); names > 0; names--) {
        List<String> odd = List.of(".", "..", ".", "..", "x".repeat(256));
        path = path.resolve(random.pick(random.nextInt(10) == 0 ? odd : NAMES));
        if (!Files.isDirectory(path) && random.nextInt(6) > 0) {
          break;
        }
      }
      return path;
    }

    private Path linkTarget() {
      String start = random.pick(List.of("", "", "a/", "b/", "./", "../", folder + "/"));
      return Path.of(start + random.pick(NAMES));
    }

    private void callOnPaths(Path path, Path other) {
      String one = path.toString();
      String two = other.toString();
      switch (random.nextInt(12)) {
        case 0, 1, 2 -> open(path);
        case 3 ->
            act("mkdir " + one, () -> Files.createDirectory(path), () -> files.mkdir(one, 0x1ff));
        case 4 -> act("remove " + one, () -> Files.delete(path), () -> remove(one));
        case 5, 6 ->
            act(
                "rename " + one + " " + two,
                () -> Files.move(path, other, StandardCopyOption.ATOMIC_MOVE),
                () -> files.rename(one, two));
        case 7 ->
            act(
                "link " + one + " " + two,
                () -> Files.createLink(other, path),
                () -> files.link(one, two));
        case 8 -> {
          Path target = linkTarget();
          act(
              "symlink " + target + " " + one,
              () -> Files.createSymbolicLink(path, target),
              () -> files.symlink(target.toString(), one));
        }
        case 9 ->
            ask("realpath " + one, () -> path.toRealPath().toString(), () -> files.realpath(one));
        default -> compareContent(path);
      }
    }

    /** As the JDK does it. */
    private void remove(String path) throws ErrnoException {
      if (files.stat(path, false).type() == FileType.DIRECTORY) {
        files.rmdir(path);
      } else {
        files.unlink(path);
      }
    }

    private void open(Path path) {
      boolean writes = random.nextInt(4) > 0;
      boolean appends = writes && random.nextInt(4) == 0;
      boolean reads = !writes || (!appends && random.nextBoolean());
      Set<OpenOption> options = new HashSet<>();
      int flags = reads && writes ? O_RDWR : writes ? O_WRONLY : O_RDONLY;
      flags |= option(reads, READ, 0, options) | option(writes, WRITE, 0, options);
      flags |= option(appends, APPEND, O_APPEND, options);
      flags |= option(writes && random.nextInt(4) > 0, CREATE, O_CREAT, options);
      flags |= option(writes && random.nextInt(6) == 0, CREATE_NEW, O_CREAT | O_EXCL, options);
      flags |=
          option(writes && !appends && random.nextInt(4) == 0, TRUNCATE_EXISTING, O_TRUNC, options);
      flags |= option(random.nextInt(6) == 0, NOFOLLOW_LINKS, O_NOFOLLOW, options);
      if (options.contains(CREATE_NEW) && path.endsWith(".")) {
        // The JDK answers this one itself.
        return;
      }
      int all = flags;
      FileChannel[] real = new FileChannel[1];
      act(
          "open " + path + " " + options,
          () -> real[0] = FileChannel.open(path, options),
          () ->
              open.add(
                  new Open(
                      real[0], files.open(path.toString(), all, 0x1b6), reads, writes, appends)));
    }

    private int option(boolean wanted, OpenOption option, int flag, Set<OpenOption> options) {
      return wanted && options.add(option) ? flag : 0;
    }

    private void callOnFile(Open file, int at, int size) {
      FileChannel real = file.real;
      int fd = file.fd;
      byte[] bytes = new byte[Math.max(1, size)];
      random.asRandom().nextBytes(bytes);
      String words = " " + fd + " at " + at + " size " + size;
      int call = random.nextInt(6);
      if (call == 0 && file.writes) {
        ask(
            "write" + words,
            () -> real.write(ByteBuffer.wrap(bytes)),
            () -> process.descriptors().write(fd, bytes, 0, bytes.length));
      } else if (call == 1 && file.writes) {
        ask(
            "pwrite" + words,
            () -> real.write(ByteBuffer.wrap(bytes), at),
            () -> files.pwrite(fd, at, bytes, 0, bytes.length));
      } else if (call == 2 && file.writes) {
        act("truncate" + words, () -> real.truncate(at), () -> truncate(file, at));
      } else if (call == 3 && files.typeOf(fd) == FileType.REGULAR) {
        act("seek" + words, () -> real.position(at), () -> files.seek(fd, at));
      } else if (file.reads) {
        byte[] copy = bytes.clone();
        ask(
            "read" + words,
            () ->
                List.of(
                    call == 4
                        ? real.read(ByteBuffer.wrap(bytes))
                        : real.read(ByteBuffer.wrap(bytes), at),
                    Arrays.hashCode(bytes)),
            () ->
                List.of(
                    call == 4
                        ? process.descriptors().read(fd, copy, 0, copy.length)
                        : files.pread(fd, at, copy, 0, copy.length),
                    Arrays.hashCode(copy)));
      }
      if (files.typeOf(fd) == FileType.REGULAR) {
        ask("size " + fd, real::size, () -> files.sizeOf(fd));
        ask(
            "position " + fd,
            real::position,
            () -> file.appends ? files.sizeOf(fd) : files.position(fd));
      }
    }

    /** As the JDK does it. */
    private void truncate(Open file, int length) throws ErrnoException {
      files.ftruncate(file.fd, Math.min(length, files.sizeOf(file.fd)));
      files.seek(file.fd, Math.min(length, files.position(file.fd)));
    }

    private void compareContent(Path path) {
      ask("look at " + path, () -> realContent(path), () -> simulatedContent(path.toString()));
    }

    private Object realContent(Path path) throws IOException {
      BasicFileAttributes found =
          Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
      if (found.isDirectory()) {
        return Set.of(path.toFile().list());
      }
      Object content =
          found.isSymbolicLink()
              ? Files.readSymbolicLink(path).toString()
              : Arrays.hashCode(Files.readAllBytes(path));
      return List.of(found.size(), Files.getAttribute(path, "unix:nlink", NOFOLLOW_LINKS), content);
    }

    private Object simulatedContent(String path) throws ErrnoException {
      Stat found = lstat(path);
      if (found.type() == FileType.DIRECTORY) {
        return Set.copyOf(files.list(path));
      } else if (found.type() == FileType.LINK) {
        return List.of(found.size(), found.links(), files.readlink(path));
      }
      byte[] bytes = new byte[(int) found.size()];
      files.pread(files.open(path, O_RDONLY, 0), 0, bytes, 0, bytes.length);
      return List.of(found.size(), found.links(), Arrays.hashCode(bytes));
    }

    /** As the JDK does it, which reports one failure as another. */
    private Stat lstat(String path) throws ErrnoException {
      try {
        return files.stat(path, false);
      } catch (ErrnoException e) {
        throw e.errno() == Errno.ENOTDIR ? new ErrnoException(Errno.ENOENT) : e;
      }
    }

    private void act(String words, Action real, Action simulated) {
      ask(words, () -> done(real), () -> done(simulated));
    }

    private String done(Action action) throws IOException, ErrnoException {
      action.make();
      return DONE;
    }

    private void ask(String words, Call real, Call simulated) {
      Object expected = answer(real);
      history.add(words.replace(folder + "/", "") + ": " + expected);
      assertThat(answer(simulated)).as(this::lastCalls).isEqualTo(expected);
    }

    private String lastCalls() {
      return "seed "
          + seed
          + ", ending in "
          + history.subList(Math.max(0, history.size() - 5), history.size());
    }

    private Object answer(Call call) {
      try {
        return call.make();
      } catch (ErrnoException e) {
        outcomes.add(e.errno().description());
        return e.errno();
      } catch (IOException e) {
        return errnoOf(e);
      }
    }
  }

  private static Object errnoOf(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return Errno.ENOENT;
    } else if (failure instanceof FileAlreadyExistsException) {
      return Errno.EEXIST;
    } else if (failure instanceof DirectoryNotEmptyException) {
      return Errno.ENOTEMPTY;
    }
    return Stream.of(Errno.values())
        .filter(errno -> failure.getMessage().contains(errno.description()))
        .<Object>map(errno -> errno)
        .findFirst()
        .orElse(failure);
  }
}
