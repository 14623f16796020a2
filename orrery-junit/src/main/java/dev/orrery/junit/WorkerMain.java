package dev.orrery.junit;

import dev.orrery.internal.exec.ChildJvm;
import dev.orrery.internal.exec.ParentChannel;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** The {@link Worker}'s own end: runs the tests that it is sent, one at a time. */
final class WorkerMain {
  private static final class Outcome implements TestExecutionListener {
    @Nullable Throwable thrown;
    boolean ran;

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      ran |= test.isTest();
      thrown = thrown != null ? thrown : result.getThrowable().orElse(null);
    }
  }

  private WorkerMain() {}

  public static void main(String[] args) {
    ParentChannel<Worker.Request> parent = ParentChannel.open(Worker.Request.class);
    System.setErr(System.out);
    Launcher launcher = LauncherFactory.create();
    while (true) {
      Throwable thrown = run(launcher, parent.take().request());
      parent.say(new Worker.Reply(thrown == null ? null : Thrown.of(thrown), ChildJvm.isWornOut()));
    }
  }

  private static @Nullable Throwable run(Launcher launcher, Worker.Request request) {
    Properties before = (Properties) System.getProperties().clone();
    System.getProperties().putAll(request.configuration());
    Outcome outcome = new Outcome();
    try {
      launcher.execute(
          LauncherDiscoveryRequestBuilder.request()
              .selectors(DiscoverySelectors.selectUniqueId(request.test()))
              .filters(EngineFilter.includeEngines("junit-jupiter"))
              .configurationParameters(request.configuration())
              .build(),
          outcome);
    } finally {
      System.setProperties(before);
    }
    return outcome.ran || outcome.thrown != null
        ? outcome.thrown
        : new IllegalStateException("the JVM that runs hosts did not run " + request.test());
  }
}
