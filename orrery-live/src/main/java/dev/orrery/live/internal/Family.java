package dev.orrery.live.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A child and all that it started. On Linux the child leads a session of its own, which finds its
 * orphans too, and a keeper kills its process group in one signal, even if this JVM is killed
 * first. Elsewhere the family is the child's descendants.
 */
final class Family {
  private static final Path PROC = Path.of("/proc");
  private static final Optional<Path> SETSID =
      Command.of("setsid").program().filter(found -> Files.isReadable(PROC.resolve("self/stat")));

  /** Waits for the end of its input, which comes when this JVM closes the pipe or dies. */
  private static final String KEEPER = "read _; kill -s KILL -- \"-$0\"";

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Process root;
  private final @Nullable Process keeper;
  private final Set<Long> sessions = new HashSet<>();
  private final Set<ProcessHandle> known = new LinkedHashSet<>();

  private record Status(long pid, boolean dead, long parent, long session) {}

  private Family(Process root, @Nullable Process keeper) {
    this.root = root;
    this.keeper = keeper;
    sessions.add(root.pid());
  }

  static Family start(Command command, Path program) throws IOException {
    List<String> words = new ArrayList<>(command.words());
    words.set(0, program.toString());
    SETSID.ifPresent(setsid -> words.add(0, setsid.toString()));
    ProcessBuilder builder = new ProcessBuilder(words).directory(command.directory().toFile());
    builder.environment().putAll(command.environment());
    Process root = builder.start();
    try {
      return new Family(root, SETSID.isPresent() ? keeperOf(root) : null);
    } catch (IOException e) {
      root.destroyForcibly();
      throw e;
    }
  }

  private static Process keeperOf(Process root) throws IOException {
    return new ProcessBuilder(
            SETSID.orElseThrow().toString(), "/bin/sh", "-c", KEEPER, Long.toString(root.pid()))
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  Process root() {
    return root;
  }

  /** Notes the present members, so that they are found even if their parents exit. */
  synchronized List<ProcessHandle> living() {
    if (keeper == null) {
      known.add(root.toHandle());
      List.copyOf(known).stream()
          .filter(ProcessHandle::isAlive)
          .forEach(member -> member.descendants().forEach(known::add));
      return known.stream().filter(ProcessHandle::isAlive).toList();
    }
    List<Status> all = statuses();
    Set<Long> members = new LinkedHashSet<>();
    if (root.isAlive()) {
      members.add(root.pid());
    }
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Status status : all) {
        if (sessions.contains(status.session()) || members.contains(status.parent())) {
          grew |= members.add(status.pid());
          // Only a session that a member founded is ours; the child starts out in this JVM's.
          grew |= status.session() == status.pid() && sessions.add(status.session());
        }
      }
    }
    // The number of a session that has emptied may be given to a stranger.
    sessions.removeIf(
        session ->
            !members.contains(session) && all.stream().noneMatch(one -> one.session() == session));
    return members.stream().flatMap(pid -> ProcessHandle.of(pid).stream()).toList();
  }

  /** Kills every member, and returns when none runs. */
  synchronized void kill() {
    List<ProcessHandle> living = living();
    if (keeper != null) {
      dismiss(keeper, !living.isEmpty() && sessions.contains(root.pid()));
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!living.isEmpty()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("processes survive SIGKILL: " + living);
      }
      // Unlike Process.destroyForcibly, this leaves the pipes open, and so loses no output.
      living.forEach(ProcessHandle::destroyForcibly);
      LockSupport.parkNanos(500_000);
      living = living();
    }
  }

  private static void dismiss(Process keeper, boolean killGroup) {
    try {
      if (killGroup) {
        keeper.getOutputStream().close();
        keeper.waitFor(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (IOException e) {
      // The keeper is gone; the members are killed one by one instead.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      keeper.toHandle().destroyForcibly();
    }
  }

  private static List<Status> statuses() {
    List<Status> all = new ArrayList<>();
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(PROC, "[0-9]*")) {
      for (Path folder : folders) {
        statusOf(folder).filter(status -> !status.dead()).ifPresent(all::add);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot list processes", e);
    }
    return all;
  }

  private static Optional<Status> statusOf(Path folder) {
    String line;
    try {
      line = Files.readString(folder.resolve("stat"), StandardCharsets.ISO_8859_1);
    } catch (IOException gone) {
      return Optional.empty();
    }
    // The second field is the program's name in brackets, and may hold anything.
    String[] fields = line.substring(line.lastIndexOf(')') + 1).strip().split(" ", 5);
    if (fields.length < 5) {
      return Optional.empty();
    }
    return Optional.of(
        new Status(
            Long.parseLong(folder.getFileName().toString()),
            fields[0].equals("Z") || fields[0].equals("X"),
            Long.parseLong(fields[1]),
            Long.parseLong(fields[3])));
  }
}
