package dev.orrery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import dev.orrery.internal.exec.ChildJvm;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs a command again in a JVM that can run hosts. Only systems that have hosts pay for that. */
final class Relaunch {
  private static final long POLL_MILLIS = 50;

  /** Java itself exits with 1 if it cannot start, which must not be taken for a verdict. */
  private static final int ADDED_TO_STATUS = 64;

  private Relaunch() {}

  public static void main(String[] args) {
    Main.runAndExit(args, ADDED_TO_STATUS);
  }

  /** Returns the command's status. */
  static int run(PrintWriter out, PrintWriter err, String... args) {
    BooleanSupplier interrupted = Interruption.signal();
    try {
      Process child =
          ChildJvm.forHosts(Relaunch.class, List.of(), List.of(args))
              .redirectInput(ProcessBuilder.Redirect.INHERIT)
              .start();
      List<Thread> pumps =
          List.of(pump(child.inputReader(UTF_8), out), pump(child.errorReader(UTF_8), err));
      while (!child.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        if (interrupted.getAsBoolean()) {
          // Unlike Process.destroy, this leaves the pipes open for what the child still has to say.
          child.toHandle().destroy();
          child.waitFor();
        }
      }
      for (Thread pump : pumps) {
        pump.join();
      }
      int status = child.exitValue() - ADDED_TO_STATUS;
      return status >= 0 && status < ExitStatus.ERROR ? status : ExitStatus.ERROR;
    } catch (BadInputException e) {
      err.println("orrery: " + e.getMessage());
      return ExitStatus.BAD_INPUT;
    } catch (IOException | InterruptedException e) {
      err.println("orrery: cannot run a JVM for hosts: " + e);
      return ExitStatus.ERROR;
    }
  }

  private static Thread pump(Reader from, PrintWriter to) {
    Runnable copy =
        () -> {
          char[] buffer = new char[8192];
          try (from) {
            for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
              to.write(buffer, 0, count);
              to.flush();
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    return Thread.ofPlatform().start(copy);
  }
}
