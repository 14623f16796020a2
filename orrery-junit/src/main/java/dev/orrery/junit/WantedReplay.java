package dev.orrery.junit;

import dev.orrery.BadInputException;
import dev.orrery.tracefile.TraceFile;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The test whose trace {@code orrery.replay} names. All others are skipped, so the run fails at its
 * end if that test was not among them: otherwise a replay of nothing would pass.
 */
final class WantedReplay implements AutoCloseable {
  private final String file;
  private final String system;
  private volatile boolean found;

  private WantedReplay(String file) {
    this.file = file;
    this.system = TraceFile.read(Path.of(file)).header().system();
  }

  /** Aborts a test if there is a trace to replay, and it is another test's. */
  static void skipUnlessOf(String test, ExtensionContext context) {
    context
        .getConfigurationParameter("orrery.replay")
        .filter(file -> !file.isBlank())
        .ifPresent(file -> of(file, context).offer(test));
  }

  private static WantedReplay of(String file, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.create(WantedReplay.class))
        .getOrComputeIfAbsent(file, WantedReplay::new, WantedReplay.class);
  }

  /** The command line names a class's only test by the class alone. */
  private void offer(String test) {
    Assumptions.assumeTrue(
        test.equals(system) || test.startsWith(system + "#"),
        "the trace to replay is of " + system);
    found = true;
  }

  @Override
  public void close() {
    if (!found) {
      throw new BadInputException(file + " is a trace of " + system + ", and no such test ran");
    }
  }
}
