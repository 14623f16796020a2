package dev.orrery.junit.internal;

import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.spi.TestHost;
import java.util.Objects;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/** Follows one test in its host, and ends the run if it fails. */
final class RunListener implements TestExecutionListener {
  private final String id;
  private final TestHost host;
  private boolean found;
  private boolean passed;
  private String skipped = "";

  RunListener(String id, TestHost host) {
    this.id = id;
    this.host = host;
  }

  @Override
  public void executionStarted(TestIdentifier node) {
    found |= node.getUniqueId().equals(id);
  }

  @Override
  public void executionSkipped(TestIdentifier node, String reason) {
    skip(reason);
  }

  @Override
  public void executionFinished(TestIdentifier node, TestExecutionResult result) {
    switch (result.getStatus()) {
      case SUCCESSFUL -> passed |= node.isTest();
      case ABORTED -> skip(result.getThrowable().map(Throwable::getMessage).orElse(""));
      case FAILED ->
          host.stop(TestFailures.of(result.getThrowable().orElseGet(AssertionError::new)));
    }
  }

  private void skip(String reason) {
    if (skipped.isEmpty()) {
      skipped = Objects.toString(reason, "").isBlank() ? "no reason is given" : reason;
    }
  }

  /** What it came to, once JUnit has returned. */
  TestMain.Ended end() {
    if (passed) {
      host.testEnded();
      return new TestMain.Ended("");
    } else if (!found && skipped.isEmpty()) {
      host.stop(Failure.error("JUnit has no test " + id + " in this run"));
    }
    return new TestMain.Ended(skipped.isEmpty() ? "it makes no test" : skipped);
  }
}
