package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Seeds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "test",
    description = "Run compiled JUnit tests as hosts, each under many schedules of its threads.")
final class TestCommand implements Callable<Integer> {
  private static final long DEFAULT_RUNS = 100;

  @Parameters(
      paramLabel = "CLASS",
      arity = "1..*",
      description = "A class, Class#method, or a jar or folder of tests.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "How many runs of each test; 100 unless --time is given.")
  @Nullable Long runs;

  @Option(names = "--time", paramLabel = "30s", description = "How long to search each test.")
  @Nullable Duration time;

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "Up to 16 hex digits. Fresh by default.")
  @Nullable String seed;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "How many threads; by default one per core.")
  int workers = Runtime.getRuntime().availableProcessors();

  @Option(names = "--no-shrink", description = "Report a failure as it was found.")
  boolean noShrink;

  @Mixin SystemOptions system = new SystemOptions();
  @Mixin Output output = new Output();

  private final Set<String> seen = new HashSet<>();

  @Override
  public Integer call() {
    if ((runs != null && runs < 1) || workers < 1) {
      throw new BadInputException("--runs and --workers must be at least 1");
    }
    List<TestTarget> targets =
        names.stream().flatMap(name -> TestTarget.of(name, system.classPath).stream()).toList();
    system.classPath.load();
    targets.forEach(TestTarget::requireOnClassPath);
    output.prepare();
    TestWorker.Setup setup = setup();
    output.remark("testing with seed " + setup.seed());
    TestResults results = new TestResults(output, setup.seed(), system.classPath.replayOptions());
    BooleanSupplier interrupted = Interruption.signal();
    try (TestJvm jvm = new TestJvm(setup, interrupted, output)) {
      for (TestTarget target : targets) {
        if (!interrupted.getAsBoolean()) {
          test(target, jvm, results, interrupted);
        }
      }
    }
    return results.finish(interrupted.getAsBoolean());
  }

  private TestWorker.Setup setup() {
    return new TestWorker.Setup(
        system.classPath.classpath,
        system.parameters(),
        Seeds.format(seed == null ? Seeds.fresh() : Seeds.parse(seed)),
        runs != null ? runs : time == null ? DEFAULT_RUNS : 0,
        time == null ? 0 : time.toMillis(),
        workers,
        !noShrink);
  }

  private void test(
      TestTarget target, TestJvm jvm, TestResults results, BooleanSupplier interrupted) {
    switch (jvm.list(target.name())) {
      case TestWorker.Listed listed when listed.tests().isEmpty() && !target.isScanned() ->
          output.reject(new BadInputException("JUnit finds no test in " + target.name()));
      case TestWorker.Listed listed -> {
        for (TestWorker.Name test : listed.tests()) {
          if (!interrupted.getAsBoolean() && seen.add(test.name())) {
            results.print(test, jvm.run(test.name(), results.earlyFindings(test)));
          }
        }
      }
      case TestWorker.Broken broken -> {
        if (target.shouldHaveTests() && !interrupted.getAsBoolean()) {
          results.print(new TestWorker.Name(target.name(), ""), broken);
        } else {
          output.remark("orrery: " + target.name() + " is left out: " + broken.firstLine());
        }
      }
    }
  }
}
