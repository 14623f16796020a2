package dev.orrery.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.internal.exec.ChildJvm;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.NotSerializableException;
import java.io.PrintStream;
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

  public static void main(String[] args) throws IOException {
    ChildJvm.followParent();
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    System.setOut(out);
    System.setErr(out);
    Launcher launcher = LauncherFactory.create();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      out.println(args[0] + reply(run(launcher, Worker.decode(line, Worker.Request.class))));
    }
    System.exit(0);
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

  private static String reply(@Nullable Throwable thrown) throws IOException {
    boolean retires = ChildJvm.isWornOut();
    try {
      return Worker.encode(new Worker.Reply(thrown, retires));
    } catch (NotSerializableException e) {
      Throwable plain = new AssertionError(String.valueOf(thrown));
      plain.setStackTrace(requireNonNull(thrown).getStackTrace());
      return Worker.encode(new Worker.Reply(plain, retires));
    }
  }
}
