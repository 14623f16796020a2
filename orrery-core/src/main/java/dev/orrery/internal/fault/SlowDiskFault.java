package dev.orrery.internal.fault;

import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.trace.Step;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A disk that holds up the threads that use it. Its amount is the time of each call in nanoseconds,
 * and is negative if only syncs take that long.
 */
record SlowDiskFault() implements FaultKind {
  private static final long SHORTEST = Duration.ofMillis(10).toNanos();

  /** After this long Linux gives up on a command to a disk. */
  private static final long LONGEST = Duration.ofSeconds(30).toNanos();

  @Override
  public String label() {
    return StandardFault.SLOW_DISK.label();
  }

  @Override
  public FaultTraits traits() {
    return FaultTraits.OCCASIONAL;
  }

  @Override
  public long drawAmount(FaultRule rule, PlannedFault.Trigger trigger, Rng random) {
    // A disk that hangs outlasts time-outs, and one that crawls lets queues grow.
    long nanos = random.nextBoolean() ? LONGEST : random.logUniform(SHORTEST, LONGEST);
    return random.nextBoolean() ? nanos : -nanos;
  }

  @Override
  public List<PlannedFault> simpler(PlannedFault planned) {
    return planned.amount() < 0 ? List.of() : List.of(planned.withAmount(-planned.amount()));
  }

  @Override
  public boolean inject(FaultInjector.Injection injection) {
    String node = injection.node().name();
    long amount = injection.planned().amount();
    return injection.lasting(
        new Step.SlowDisk(node, Math.abs(amount), amount > 0), Step.SlowDisk.ended(node));
  }

  @Override
  public boolean beginsWith(Step step) {
    return step instanceof Step.SlowDisk slow && slow.nanos() > 0;
  }

  @Override
  public BooleanSupplier whileOn(Step begin, NodeState node, Simulator simulator) {
    return node.storage::isSlow;
  }

  @Override
  public @Nullable String obstacle(Simulator simulator, List<NodeState> targets) {
    return targets.stream().anyMatch(node -> node.can(Ability.WAIT_FOR_DISK))
        ? null
        : "only a host waits for its disk; for nodes, allow pause()";
  }

  @Override
  public List<Step.OnNode> moves(FaultRule rule, NodeState node, long tick) {
    return List.of();
  }

  @Override
  public boolean wasSearched(SearchRecord search) {
    return false;
  }

  @Override
  public String needs() {
    return "a host, which cannot be explored";
  }
}
