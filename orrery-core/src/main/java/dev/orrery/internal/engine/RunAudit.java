package dev.orrery.internal.engine;

import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.FieldDigests;
import dev.orrery.internal.util.values.Mix;
import java.security.CodeSource;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks closely at one run for what its hash does not show: the real time in a node's fields, and
 * state that is kept from an earlier run. Both leave two runs of one plan with equal steps and
 * unequal states. It is slow, so a search audits only a few runs.
 */
public final class RunAudit implements RunObserver {
  /**
   * A time this close to the real one, and far from the simulated one, was read from the real
   * clock.
   */
  private static final Duration NEAR = Duration.ofDays(1);

  private static final ClassValue<Boolean> IN_A_FOLDER =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          CodeSource source = type.getProtectionDomain().getCodeSource();
          return source != null && String.valueOf(source.getLocation()).endsWith("/");
        }
      };

  private final Simulator simulator;
  private final SharedState sharedState;
  private final List<PropertyMonitor.Named> conditions;

  /** For each condition, a hash of its values after the steps so far. */
  private final long[] valuations;

  /** The nodes' fields after step 0, 1, 2, 4 and so on, and at the end. */
  private final List<FieldDigests> states = new ArrayList<>();

  private final Instant realTime = Instant.now();

  private RunAudit(Simulator simulator) {
    this.simulator = simulator;
    this.sharedState = new SharedState(simulator.properties);
    this.conditions = simulator.properties.optionalConditions();
    this.valuations = new long[conditions.size()];
  }

  /** Audits the run of a simulator that has taken no step. */
  public static void attach(Simulator simulator) {
    simulator.observe(new RunAudit(simulator));
  }

  /** What the properties found outside the nodes as the run began. */
  public SharedState sharedState() {
    return sharedState;
  }

  /** Says how a run with the same steps as this one differed from it, if it did. */
  public Optional<String> differenceFrom(RunAudit other) {
    Optional<String> difference = Optional.empty();
    for (int i = 0; i < Math.min(states.size(), other.states.size()) && difference.isEmpty(); i++) {
      difference =
          states
              .get(i)
              .firstDifference(other.states.get(i))
              .map(
                  field ->
                      "two runs with one seed take the same steps, and leave different values in "
                          + field
                          + ". If that does not affect behaviour, mark the node's field"
                          + " @Untracked");
    }
    int condition = Arrays.mismatch(valuations, other.valuations);
    return difference.isPresent() || condition < 0 || condition >= conditions.size()
        ? difference
        : Optional.of(
            "two runs with one seed take the same steps, and '"
                + conditions.get(condition).name()
                + "' holds at different ones");
  }

  /** Words the finding that a variable is kept from one run to the next. */
  public static String keptIn(String variable) {
    return variable
        + " is kept from one run to the next, and a property reads it. Make it anew in the"
        + " definition, which is called for each run";
  }

  @Override
  public void runEnded() {
    lookAtNodes();
  }

  @Override
  public void stepEnded() {
    if (simulator.hasFailed()) {
      return;
    }
    for (int i = 0; i < valuations.length; i++) {
      valuations[i] = Mix.fold(valuations[i], valueOf(conditions.get(i).condition()));
    }
    if (Long.bitCount(simulator.steps()) <= 1) {
      lookAtNodes();
    }
  }

  private void lookAtNodes() {
    Set<@Nullable CodeSource> nodeJars = new HashSet<>();
    FieldDigests fields =
        new FieldDigests(
            type ->
                IN_A_FOLDER.get(type)
                    || nodeJars.contains(type.getProtectionDomain().getCodeSource()),
            this::refuseRealTime);
    for (NodeState node : simulator.world.nodes) {
      if (node.up && node.can(Ability.BE_COPIED)) {
        nodeJars.add(node.node().getClass().getProtectionDomain().getCodeSource());
        fields.add(node.name(), node.node());
      }
    }
    states.add(fields);
  }

  private static int valueOf(BooleanSupplier condition) {
    try {
      return condition.getAsBoolean() ? 1 : 2;
    } catch (RuntimeException | AssertionError e) {
      // An ordinary run does not ask every condition after every step, so this is no failure.
      return 3;
    }
  }

  private void refuseRealTime(String field, Object value) {
    boolean real =
        value instanceof InstantSource
            ? value.toString().contains("SystemClock")
                || value.toString().equals("SystemInstantSource")
            : instantOf(value).filter(this::isReal).isPresent();
    if (real) {
      simulator.fail(
          Failure.hiddenInput(
              field
                  + " holds the real "
                  + (value instanceof InstantSource ? "clock" : "time")
                  + ", which the simulation does not control. Use context.wallClock(); or, if it"
                  + " does not affect behaviour, mark the node's field @Untracked"));
    }
  }

  /** A date that is written in the code can be today's, but not to the millisecond. */
  private boolean isReal(Instant time) {
    return !time.equals(Instant.ofEpochSecond(time.getEpochSecond()))
        && isNear(time, realTime)
        && simulator.world.nodes.stream()
            .noneMatch(node -> isNear(time, node.clock.wall(simulator.now())));
  }

  private static boolean isNear(Instant a, Instant b) {
    return Duration.between(a, b).abs().compareTo(NEAR) < 0;
  }

  private static Optional<Instant> instantOf(Object value) {
    if (value instanceof Long millis) {
      return Optional.of(Instant.ofEpochMilli(millis));
    }
    return value instanceof Instant instant ? Optional.of(instant) : Optional.empty();
  }
}
