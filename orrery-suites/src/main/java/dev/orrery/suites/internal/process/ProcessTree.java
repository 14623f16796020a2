package dev.orrery.suites.internal.process;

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
 * A child process and all that it started. On Linux the child leads a session of its own and has a
 * {@link ProcessMark}, which find its orphans and daemons too, and a shell kills them all if this
 * JVM is killed first. Elsewhere the members are the child's descendants.
 */
final class ProcessTree {
  private static final Path PROC = Path.of("/proc");
  private static final Optional<Path> SETSID =
      Command.of("setsid").program().filter(found -> Files.isReadable(PROC.resolve("self/stat")));

  /**
   * Kills the process group in one signal when its input ends. If no word came first then this JVM
   * has died, and it kills the marked processes too, again and again in case they fork meanwhile.
   */
  private static final String REAPER =
      """
      read word; kill -s KILL -- "-$0"
      [ -n "$word" ] || for round in 1 2 3 4 5; do
        kill -s KILL $(grep -lsE "$1" /proc/[0-9]*/limits | cut -d/ -f3)
      done
      """;

  /** No process that is older than this JVM can be a member. */
  private static final long JVM_STARTED =
      statusOf(PROC.resolve("self")).map(Status::started).orElse(0L);

  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(10);

  private final Process root;
  private final ProcessMark mark;
  private final @Nullable Process reaper;
  private final Set<Long> sessions = new HashSet<>();
  private final Set<ProcessHandle> known = new LinkedHashSet<>();

  private record Status(long pid, boolean dead, long parent, long session, long started) {}

  private ProcessTree(Process root, ProcessMark mark, @Nullable Process reaper) {
    this.mark = mark;
    this.root = root;
    this.reaper = reaper;
    sessions.add(root.pid());
  }

  static ProcessTree start(Command command, Path program) throws IOException {
    List<String> words = new ArrayList<>(command.words());
    words.set(0, program.toString());
    ProcessMark mark = new ProcessMark();
    words.addAll(0, mark.launcher());
    SETSID.ifPresent(setsid -> words.add(0, setsid.toString()));
    ProcessBuilder builder = new ProcessBuilder(words).directory(command.directory().toFile());
    builder.environment().putAll(command.environment());
    Process root = builder.start();
    try {
      return new ProcessTree(root, mark, SETSID.isPresent() ? reaperOf(root, mark) : null);
    } catch (IOException e) {
      root.destroyForcibly();
      throw e;
    }
  }

  private static Process reaperOf(Process root, ProcessMark mark) throws IOException {
    String group = Long.toString(root.pid());
    return new ProcessBuilder(
            SETSID.orElseThrow().toString(), "/bin/sh", "-c", REAPER, group, mark.pattern())
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  Process root() {
    return root;
  }

  /** Notes the present members, so that they are found even if their parents exit. */
  synchronized List<ProcessHandle> living() {
    if (reaper == null) {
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
    all.stream()
        .filter(status -> mark.isOn(PROC.resolve(Long.toString(status.pid()))))
        .forEach(status -> members.add(status.pid()));
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Status status : all) {
        if (members.contains(status.pid())
            || sessions.contains(status.session())
            || members.contains(status.parent())) {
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
    if (reaper != null) {
      stopReaper(reaper, !living.isEmpty() && sessions.contains(root.pid()));
    }
    long deadline = System.nanoTime() + KILL_TIMEOUT.toNanos();
    // A process that forks and exits during one look is missed with its child, so two must agree.
    for (int emptyLooks = living.isEmpty() ? 1 : 0; emptyLooks < 2; ) {
      if (!living.isEmpty() && System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("processes survive SIGKILL: " + living);
      }
      // Unlike Process.destroyForcibly, this leaves the pipes open, and so loses no output.
      living.forEach(ProcessHandle::destroyForcibly);
      LockSupport.parkNanos(500_000);
      living = living();
      emptyLooks = living.isEmpty() ? emptyLooks + 1 : 0;
    }
  }

  private static void stopReaper(Process reaper, boolean killGroup) {
    try {
      if (killGroup) {
        reaper.getOutputStream().write('.');
        reaper.getOutputStream().close();
        reaper.waitFor(KILL_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (IOException e) {
      // The reaper is gone; the members are killed one by one instead.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      reaper.toHandle().destroyForcibly();
    }
  }

  private static List<Status> statuses() {
    List<Status> all = new ArrayList<>();
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(PROC, "[0-9]*")) {
      for (Path folder : folders) {
        statusOf(folder)
            .filter(status -> !status.dead() && status.started() >= JVM_STARTED)
            .ifPresent(all::add);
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
    String[] fields = line.substring(line.lastIndexOf(')') + 1).strip().split(" ", 21);
    if (fields.length < 21) {
      return Optional.empty();
    }
    return Optional.of(
        new Status(
            Long.parseLong(line.substring(0, line.indexOf(' '))),
            fields[0].equals("Z") || fields[0].equals("X"),
            Long.parseLong(fields[1]),
            Long.parseLong(fields[3]),
            Long.parseLong(fields[19])));
  }
}
