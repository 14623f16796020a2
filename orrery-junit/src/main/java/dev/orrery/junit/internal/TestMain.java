package dev.orrery.junit.internal;

import dev.orrery.internal.api.CurrentHost;
import dev.orrery.internal.spi.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * The program of a host that lists or runs tests. Even listing can run the user's code, so that
 * happens here too. It meets the user's own version of JUnit, and uses only what Platform 1.8 has.
 */
final class TestMain {
  /** What to do with the argument that follows. */
  enum Task {
    /** Emit a {@link Listed} for each test and template of a class. */
    LIST,
    /** Emit one for each test that the template or factory with a unique id makes. */
    EXPAND,
    /** Run what has a unique id, and emit an {@link Ended} unless it fails. */
    RUN
  }

  /**
   * A test, or else something that makes tests only as it runs.
   *
   * @param id its unique id
   */
  record Listed(String id, String displayName, boolean isTest) {}

  /**
   * The end of a task.
   *
   * @param skipped why no test ran to its end, or empty if one did
   */
  record Ended(String skipped) {}

  private TestMain() {}

  /** Takes a task, its argument, the time allowed, and the classes of the engines. */
  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    TestHost host = CurrentHost.get(TestHost.class).orElseThrow();
    host.mustEnd(Duration.parse(args[2]));
    // Under a build tool one of these exists, and tests write to it.
    Files.createDirectories(Path.of("target"));
    Files.createDirectories(Path.of("build"));
    Launcher launcher = launcher(List.of(args).subList(3, args.length));
    String target = args[1];
    host.emit(
        switch (Task.valueOf(args[0])) {
          case LIST -> list(launcher, target, host);
          case EXPAND -> DryRun.expand(launcher, request(unique(target)), host);
          case RUN -> run(launcher, target, host);
        });
    // Threads that the test has left behind would keep a JVM alive, and no build waits for them.
    Runtime.getRuntime().halt(0);
  }

  private static Launcher launcher(List<String> engines) throws ReflectiveOperationException {
    LauncherConfig.Builder config =
        LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false)
            .enableLauncherDiscoveryListenerAutoRegistration(false)
            .enablePostDiscoveryFilterAutoRegistration(false);
    for (String engine : engines) {
      config.addTestEngines(
          Class.forName(engine).asSubclass(TestEngine.class).getConstructor().newInstance());
    }
    return LauncherFactory.create(config.build());
  }

  private static Ended list(Launcher launcher, String className, TestHost host) {
    TestPlan plan = launcher.discover(request(DiscoverySelectors.selectClass(className)).build());
    plan.getRoots().stream()
        .flatMap(engine -> plan.getDescendants(engine).stream())
        .filter(node -> plan.getChildren(node).isEmpty())
        .forEach(
            leaf ->
                host.emit(new Listed(leaf.getUniqueId(), leaf.getDisplayName(), leaf.isTest())));
    return new Ended("");
  }

  private static Ended run(Launcher launcher, String id, TestHost host) {
    LauncherDiscoveryRequest request = request(unique(id)).build();
    RunListener listener = new RunListener(id, host);
    launcher.execute(request, listener);
    return listener.end();
  }

  private static DiscoverySelector unique(String id) {
    return DiscoverySelectors.selectUniqueId(id);
  }

  private static LauncherDiscoveryRequestBuilder request(DiscoverySelector selector) {
    return LauncherDiscoveryRequestBuilder.request()
        .selectors(selector)
        .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
        .configurationParameter("junit.vintage.execution.parallel.enabled", "false")
        .configurationParameter("junit.platform.execution.dryRun.enabled", "false")
        // JUnit 6 would otherwise log, in every run, that JUnit 4 is deprecated.
        .configurationParameter("junit.vintage.discovery.issue.reporting.enabled", "false");
  }
}
