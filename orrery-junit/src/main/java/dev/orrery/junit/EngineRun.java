package dev.orrery.junit;

import static java.util.Objects.requireNonNull;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import dev.orrery.internal.spi.Runtimes;
import dev.orrery.junit.internal.OrdinaryTest;
import dev.orrery.junit.internal.TestClass;
import dev.orrery.junit.internal.TestNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.function.Executable;
import org.junit.platform.engine.ConfigurationParameters;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.opentest4j.TestAbortedException;

/**
 * One execution of {@link OrreryEngine}'s tests: here if this JVM can run hosts, else by a worker.
 */
final class EngineRun {
  private final EngineExecutionListener listener;
  private final ConfigurationParameters configuration;
  private Optional<WantedReplay> replay = Optional.empty();

  EngineRun(EngineExecutionListener listener, ConfigurationParameters configuration) {
    this.listener = listener;
    this.configuration = configuration;
  }

  void execute(TestDescriptor root) {
    report(
        root,
        () -> {
          if (!root.getChildren().isEmpty()) {
            replay = WantedReplay.ofEngine(configuration::get);
            children(root);
            replay.ifPresent(WantedReplay::close);
          }
        });
  }

  private void children(TestDescriptor parent) {
    for (TestDescriptor child : List.copyOf(parent.getChildren())) {
      SimulatedNode node = (SimulatedNode) child;
      Optional<MethodSource> method = node.method();
      Optional<String> disabled = method.flatMap(EngineRun::whyDisabled);
      if (disabled.isPresent()) {
        listener.executionSkipped(node, disabled.get());
      } else if (method.isPresent()) {
        report(node, () -> method(node, method.get()));
      } else {
        report(node, () -> children(node));
      }
    }
  }

  /** Other conditions are evaluated in the host. This one should need no JVM for hosts. */
  private static Optional<String> whyDisabled(MethodSource source) {
    return findAnnotation(source.getJavaMethod(), Disabled.class)
        .or(() -> findAnnotation(source.getJavaClass(), Disabled.class))
        .map(disabled -> disabled.value().isBlank() ? "it is @Disabled" : disabled.value());
  }

  private void method(SimulatedNode node, MethodSource source) throws Throwable {
    String id = node.getUniqueId().toString();
    Map<String, String> settings = RunningPlans.settings(configuration::get);
    if (!Runtimes.withOwnJvm().canRunHere()) {
      replay.ifPresent(wanted -> wanted.offerWithInvocations(TestNames.of(id)));
      if (node.isTest()) {
        Worker.run(id, settings);
      } else {
        Worker.run(node.selectors(), settings, new Relay(node));
      }
      return;
    }
    TestClass type = TestClass.inThisJvm(source.getJavaClass(), settings);
    for (OrdinaryTest test : type.tests(TestNames.under(TestNames.JUPITER, id), node.isTest())) {
      if (test.label().isEmpty()) {
        simulate(test, source);
      } else if (node.wants(test.id())) {
        report(register(node, test.id(), test.label()), () -> simulate(test, source));
      }
    }
  }

  private void simulate(OrdinaryTest test, MethodSource source) {
    replay.ifPresent(wanted -> wanted.offer(test.subject().name()));
    Runtimes.withOwnJvm().shareAgain();
    if (replay.isEmpty()) {
      test.whySkipped().ifPresent(Assumptions::abort);
    }
    TestSite site =
        new TestSite(
            source.getJavaClass(),
            source.getJavaMethod(),
            TestNames.indexes(test.id()),
            configuration::get);
    new TestRun(site, test.subject(), () -> {}).run();
  }

  private SimulatedNode register(SimulatedNode maker, String id, String displayName) {
    SimulatedNode invocation = maker.addInvocation(id, displayName);
    listener.dynamicTestRegistered(invocation);
    return invocation;
  }

  private void report(TestDescriptor node, Executable work) {
    listener.executionStarted(node);
    Throwable thrown = null;
    try {
      work.execute();
    } catch (Throwable e) {
      thrown = e;
    }
    listener.executionFinished(node, result(thrown));
  }

  private static TestExecutionResult result(@Nullable Throwable thrown) {
    if (thrown == null) {
      return TestExecutionResult.successful();
    }
    return thrown instanceof TestAbortedException
        ? TestExecutionResult.aborted(thrown)
        : TestExecutionResult.failed(thrown);
  }

  /** Reports here what becomes of a method's invocations in the worker. */
  private final class Relay implements Worker.Observer {
    private final SimulatedNode method;
    private final Map<String, SimulatedNode> running = new HashMap<>();

    Relay(SimulatedNode method) {
      this.method = method;
    }

    @Override
    public void began(String id, String displayName) {
      SimulatedNode invocation = register(method, id, displayName);
      running.put(id, invocation);
      listener.executionStarted(invocation);
    }

    @Override
    public void ended(String id, String displayName, @Nullable Throwable thrown) {
      listener.executionFinished(requireNonNull(running.remove(id)), result(thrown));
    }
  }
}
