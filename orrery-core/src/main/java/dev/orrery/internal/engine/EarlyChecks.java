package dev.orrery.internal.engine;

import dev.orrery.evidence.Check;
import dev.orrery.internal.spi.Ability;
import java.util.List;
import java.util.Map;

/**
 * Ends a slow run as soon as a check is sure of a violation. It looks each time that the evidence
 * has grown by a share, so all the looks together cost a few times what the last does.
 */
public final class EarlyChecks implements RunObserver {
  private static final int GROWTH_SHARE = 8;

  private final Simulator simulator;
  private final List<Map.Entry<String, Check>> checks;
  private int nextLook = 1;

  private EarlyChecks(Simulator simulator, List<Map.Entry<String, Check>> checks) {
    this.simulator = simulator;
    this.checks = checks;
  }

  /** Watches a run, unless its steps cost so little that looking would cost more. */
  public static void attach(Simulator simulator) {
    if (simulator.properties.checks.isEmpty() || simulator.world.allCan(Ability.RUN_CHEAPLY)) {
      return;
    }
    List<Map.Entry<String, Check>> checks =
        simulator.properties.checks.entrySet().stream()
            .flatMap(
                named ->
                    named.getValue().early().map(part -> Map.entry(named.getKey(), part)).stream())
            .toList();
    if (!checks.isEmpty()) {
      simulator.observe(new EarlyChecks(simulator, checks));
    }
  }

  @Override
  public void stepEnded() {
    EvidenceLog log = simulator.evidenceLog;
    int size = log.marks.size() + log.events.size();
    if (size >= nextLook && !simulator.hasFailed()) {
      nextLook = size + 1 + size / GROWTH_SHARE;
      checks.forEach(check -> CheckRunner.runEarly(check.getKey(), check.getValue(), simulator));
    }
  }
}
