package dev.orrery.internal.engine;

import dev.orrery.Verdict;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.spi.Failure;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Runs a system's checks on the evidence of a run that has ended. */
public final class CheckRunner {
  private CheckRunner() {}

  /** The findings by name. A violation also fails the simulator. */
  public static Map<String, Finding> run(Simulator simulator) {
    if (!simulator.hasFailed()) {
      simulator.finish();
    }
    if (simulator.hasFailed() || simulator.properties.checks.isEmpty()) {
      return Map.of();
    }
    Evidence evidence = simulator.evidenceLog.evidence();
    Map<String, Finding> findings = new LinkedHashMap<>();
    simulator.properties.checks.forEach(
        (name, check) -> findings.put(name, run(name, check, evidence, simulator::fail)));
    simulator.findings = findings;
    return findings;
  }

  /**
   * Has one check run after some step too. If it is violated there, the run ends; if not, the run
   * goes on as if nothing had been asked.
   */
  public static void alsoAfter(long step, String name, Simulator simulator) {
    simulator.observe(
        new RunObserver() {
          @Override
          public void stepEnded() {
            Check check = simulator.properties.checks.get(name);
            if (simulator.steps() == step && check != null && !simulator.hasFailed()) {
              runEarly(name, check, simulator);
            }
          }
        });
  }

  /** Runs one check before the end. What ends the run is kept, since it points at the steps. */
  static void runEarly(String name, Check check, Simulator simulator) {
    if (!simulator.hasFailed()) {
      Finding finding = run(name, check, simulator.evidenceLog.evidence(), simulator::fail);
      if (simulator.hasFailed()) {
        simulator.findings = Map.of(name, finding);
      }
    }
  }

  /** Runs one check, and reports a violation or a broken check to {@code onFailure}. */
  public static Finding run(
      String name, Check check, Evidence evidence, Consumer<Failure> onFailure) {
    try {
      Finding finding = check.check(evidence);
      if (finding.kind() == Finding.Kind.VIOLATED) {
        onFailure.accept(
            new Failure(Verdict.VIOLATED, name, finding.reason(), name, finding.detail()));
      }
      return finding;
    } catch (RuntimeException | AssertionError e) {
      Failure failure = PropertyMonitor.thrownBy(name, e);
      onFailure.accept(failure);
      return Finding.inconclusive(failure.reason());
    }
  }
}
