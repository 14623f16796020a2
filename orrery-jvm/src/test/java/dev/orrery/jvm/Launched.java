package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.util.input.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.Filter;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Samples that have been run through JUnit's launcher, as a build tool runs them. */
final class Launched implements TestExecutionListener {
  /** What became of a test, or of a container that did not succeed. */
  record Ending(String id, String name, String status, String message) {}

  final List<Ending> endings = new ArrayList<>();

  /** Runs a method, or for an empty name a class, with settings such as {@code orrery.runs=5}. */
  static Launched run(Class<?> samples, String method, Path out, String... settings) {
    return run(select(samples, method), List.of(), out, settings);
  }

  static Launched run(
      DiscoverySelector selector, List<Filter<?>> filters, Path out, String... settings) {
    Launched launched = new Launched();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selector)
                .filters(filters.toArray(Filter<?>[]::new))
                .configurationParameter("jqwik.database", "")
                .configurationParameter("orrery.out", out.toString())
                .configurationParameter("orrery.seed", "1")
                .configurationParameter("orrery.workers", "1")
                .configurationParameters(Words.settings(List.of(settings)))
                .build(),
            launched);
    return launched;
  }

  static DiscoverySelector select(Class<?> samples, String method) {
    return Stream.of(samples.getDeclaredMethods())
        .filter(declared -> declared.getName().equals(method))
        .<DiscoverySelector>map(declared -> DiscoverySelectors.selectMethod(samples, declared))
        .findFirst()
        .orElseGet(() -> DiscoverySelectors.selectClass(samples));
  }

  @Override
  public void executionSkipped(TestIdentifier node, String reason) {
    endings.add(new Ending(node.getUniqueId(), node.getDisplayName(), "SKIPPED", reason));
  }

  @Override
  public void executionFinished(TestIdentifier node, TestExecutionResult result) {
    if (node.isTest() || result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
      String message = result.getThrowable().map(Throwable::toString).orElse("");
      endings.add(
          new Ending(
              node.getUniqueId(), node.getDisplayName(), result.getStatus().name(), message));
    }
  }

  /** Asserts the statuses, in order. */
  Launched ended(String... statuses) {
    assertThat(endings).extracting(Ending::status).as("%s", endings).containsExactly(statuses);
    return this;
  }

  String message(int index) {
    return endings.get(index).message;
  }

  /** The setting that replays a failure, as its message gives it. */
  String replay(int index) {
    return message(index).replaceFirst("(?s).*-D(orrery.replay=[^\\s']+).*", "$1");
  }
}
