package dev.orrery.junit;

import dev.orrery.BadInputException;
import dev.orrery.junit.internal.TestNames;
import dev.orrery.tracefile.TraceFile;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The test whose trace {@code orrery.replay} names. All others are skipped, so the run fails at its
 * end if that test was not among them: otherwise a replay of nothing would pass.
 */
final class WantedReplay implements AutoCloseable {
  private final String file;
  private final String system;
  private final String otherEngine;
  private volatile boolean found;

  private WantedReplay(String file, String otherEngine) {
    this.file = file;
    this.system = TraceFile.read(Path.of(file)).header().system();
    this.otherEngine = otherEngine;
  }

  /** That of one execution of {@link OrreryEngine}, if there is a trace to replay. */
  static Optional<WantedReplay> ofEngine(Function<String, Optional<String>> configuration) {
    return file(configuration).map(file -> new WantedReplay(file, TestNames.JUPITER));
  }

  /** Aborts a test of Jupiter's if there is a trace to replay, and it is another test's. */
  static void skipUnlessOf(String test, ExtensionContext context) {
    file(context::getConfigurationParameter).ifPresent(file -> of(file, context).offer(test));
  }

  private static Optional<String> file(Function<String, Optional<String>> configuration) {
    return configuration.apply("orrery.replay").filter(file -> !file.isBlank());
  }

  private static WantedReplay of(String file, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.create(WantedReplay.class))
        .getOrComputeIfAbsent(
            file, any -> new WantedReplay(file, OrreryEngine.ID), WantedReplay.class);
  }

  /**
   * Aborts a test unless the trace is its own. The command line names a class's only test by the
   * class alone.
   */
  void offer(String test) {
    Assumptions.assumeTrue(TestNames.isPartOf(test, system), "the trace to replay is of " + system);
    found = true;
  }

  /** The same for a test whose invocations are not known here. */
  void offerWithInvocations(String test) {
    offer(TestNames.isPartOf(system, test) ? system : test);
  }

  @Override
  public void close() {
    if (!found && !RunningPlans.hasTest(otherEngine, system)) {
      throw new BadInputException(file + " is a trace of " + system + ", and no such test ran");
    }
  }
}
