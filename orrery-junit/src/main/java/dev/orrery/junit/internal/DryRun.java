package dev.orrery.junit.internal;

import dev.orrery.internal.spi.TestHost;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/**
 * Lists the invocations of a template or a factory, which Jupiter makes known only by running them.
 * This extension leaves out their bodies.
 */
public final class DryRun implements ExecutionCondition, InvocationInterceptor {
  private static final String AUTODETECTION = "junit.jupiter.extensions.autodetection.enabled";

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    return TestNames.isTestMethod(context.getUniqueId())
        ? ConditionEvaluationResult.disabled("it is only being listed")
        : ConditionEvaluationResult.enabled("it may make tests");
  }

  @Override
  public void interceptDynamicTest(
      Invocation<Void> invocation, DynamicTestInvocationContext call, ExtensionContext context) {
    invocation.skip();
  }

  /** Emits the tests that a request comes to, unless the making of them fails. */
  static TestMain.Ended expand(
      Launcher launcher, LauncherDiscoveryRequestBuilder request, TestHost host) {
    boolean detects =
        request.build().getConfigurationParameters().getBoolean(AUTODETECTION).orElse(false);
    Thread thread = Thread.currentThread();
    thread.setContextClassLoader(new Announcer(thread.getContextClassLoader(), detects));
    Invocations invocations = new Invocations();
    launcher.execute(request.configurationParameter(AUTODETECTION, "true").build(), invocations);
    if (!invocations.failed) {
      invocations.found.forEach(host::emit);
    }
    return new TestMain.Ended("");
  }

  private static final class Invocations implements TestExecutionListener {
    final List<TestMain.Listed> found = new ArrayList<>();
    boolean failed;

    @Override
    public void dynamicTestRegistered(TestIdentifier node) {
      if (node.isTest()) {
        found.add(new TestMain.Listed(node.getUniqueId(), node.getDisplayName(), true));
      }
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
      failed |= !node.isTest() && result.getStatus() == TestExecutionResult.Status.FAILED;
    }
  }

  /**
   * Shows this extension to Jupiter as a service, which is the only way to add one from outside. It
   * hides other such services unless the user has asked for them.
   */
  private static final class Announcer extends ClassLoader {
    private final boolean showsOthers;

    Announcer(ClassLoader parent, boolean showsOthers) {
      super(parent);
      this.showsOthers = showsOthers;
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
      if (!name.equals("META-INF/services/" + Extension.class.getName())) {
        return getParent().getResources(name);
      }
      List<URL> all = new ArrayList<>(List.of(DryRun.class.getResource("dry-run.txt")));
      if (showsOthers) {
        all.addAll(Collections.list(getParent().getResources(name)));
      }
      return Collections.enumeration(all);
    }
  }
}
