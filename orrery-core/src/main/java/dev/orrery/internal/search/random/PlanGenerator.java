package dev.orrery.internal.search.random;

import dev.orrery.internal.engine.ActionRule;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.HealedPhase;
import dev.orrery.internal.engine.LinkTiming;
import dev.orrery.internal.engine.NetworkFaultWindow;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.fault.FaultKind;
import dev.orrery.internal.fault.FaultTraits;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.search.run.Plan;
import dev.orrery.internal.util.values.Rng;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The generator of random plans. Each run first draws which kinds of fault and action exist at all,
 * how many and how long. A few kinds striking hard find bugs that all kinds striking evenly hide,
 * which is known as swarm testing.
 */
public final class PlanGenerator {
  private static final int MOST_PLANNED_FAULTS = 12;
  private static final int MOST_ATTEMPTS = 100_000;

  /** How the faults of one kind are spread over the run. */
  private enum Pattern {
    SCATTERED,
    /** Close together, so that they overlap. With clogs this is FoundationDB's swizzle. */
    BURST,
    /** One node after another. */
    ROLLING
  }

  private static final List<Pattern> PATTERNS =
      List.of(Pattern.SCATTERED, Pattern.SCATTERED, Pattern.BURST, Pattern.ROLLING);

  private static final List<Integer> WINDOW_COUNTS = List.of(0, 0, 1, 1, 2, 3);

  private final Declarations world;
  private final long seed;
  private final long from;
  private final long until;
  private final FaultStrategy strategy;

  private PlanGenerator(Declarations world, long seed, long from) {
    this.world = world;
    this.seed = seed;
    this.from = from;
    this.until = world.faultPhase();
    this.strategy = FaultStrategy.draw(world, seed);
  }

  static Parameters.Varier varier(long seed) {
    return (name, min, max) ->
        (int) (min + Rng.of(seed, "vary " + name).nextLong((long) max - min + 1));
  }

  /** Whether a system leaves a search anything to choose but typical latencies. */
  public static boolean hasFaults(Declarations world) {
    return !world.faults.isEmpty() || !windowKinds(world).isEmpty();
  }

  static Plan fresh(Declarations world, long seed) {
    PlanGenerator generator = new PlanGenerator(world, seed, 0);
    SortedMap<String, Integer> varied = new TreeMap<>();
    world.parameters.drawn().forEach((name, drawn) -> varied.put(name, drawn.value()));
    return new Plan(
        seed,
        varied,
        world.faultPhase(),
        generator.plannedFaults(),
        generator.windows(),
        generator.attempts(),
        List.of());
  }

  /** A plan that makes the same run as its parent up to a time, and a new one from there. */
  static Plan branch(Declarations world, Plan parent, long time, long seed) {
    PlanGenerator generator =
        new PlanGenerator(world, seed, Math.min(time + 1, world.faultPhase()));
    Stream<NetworkFaultWindow> begun =
        parent.windows().stream().filter(window -> window.from() <= time);
    boolean networkModelTurns = Rng.of(seed, "turn").nextBoolean();
    Stream<NetworkFaultWindow> windows =
        networkModelTurns
            ? Stream.concat(
                begun.map(
                    window -> window.during(window.from(), Math.min(window.until(), time + 1))),
                generator.windows().stream())
            : begun;
    return parent
        .withPlannedFaults(
            join(
                parent.plannedFaults(), planned -> planned.at() <= time, generator.plannedFaults()))
        .withAttempts(
            join(parent.attempts(), attempt -> attempt.at() <= time, generator.attempts()))
        .withReseeds(
            join(
                parent.reseeds(),
                turn -> turn.at() <= time,
                List.of(new Plan.Reseed(time + 1, seed))))
        .withWindows(windows.toList());
  }

  private static <T> List<T> join(List<T> old, Predicate<T> kept, List<T> added) {
    return Stream.concat(old.stream().filter(kept), added.stream()).toList();
  }

  private List<PlannedFault> plannedFaults() {
    List<PlannedFault> plannedFaults = new ArrayList<>(strategy.plannedFaults(from));
    Rng swarm = Rng.of(seed, "faults");
    double share = 0.25 + 0.75 * swarm.nextFraction();
    int surely = swarm.nextInt(Math.max(1, world.faults.size()));
    for (int rule = 0; rule < world.faults.size(); rule++) {
      FaultRule fault = world.faults.get(rule);
      Rng random = Rng.of(seed, "fault " + rule);
      boolean on = (rule == surely || random.chance(share)) && !strategy.takesOver(rule);
      if (on && isPlanned(fault) && !world.targets(fault).isEmpty()) {
        addPlannedFaults(rule, fault, random, plannedFaults);
      }
    }
    plannedFaults.sort(Comparator.comparingLong(PlannedFault::at));
    return plannedFaults;
  }

  private void addPlannedFaults(
      int rule, FaultRule fault, Rng random, List<PlannedFault> plannedFaults) {
    List<NodeState> targets = random.shuffled(world.targets(fault));
    boolean atEnd = FaultTraits.isFinal(fault);
    int most = atEnd ? Math.max(1, (targets.size() - 1) / 2) : MOST_PLANNED_FAULTS;
    int count = (int) Math.min(random.logUniform(1, most), fault.atMost().orElse(most));
    Pattern pattern = random.pick(PATTERNS);
    long scale = random.logUniform(until / 200, until / 2);
    long next = between(random, from, Math.max(from, until - scale));
    for (int i = 0; i < count; i++) {
      long lasts = duration(fault, scale, random);
      long at =
          switch (pattern) {
            case SCATTERED -> between(random, from, until);
            case BURST -> next + random.nextLong(scale + 1);
            case ROLLING -> next;
          };
      int node = random.nextInt(3) == 0 ? PlannedFault.BUSIEST : random.pick(targets).index;
      PlannedFault.Trigger trigger =
          atEnd ? PlannedFault.Trigger.TIME : trigger(fault, pattern, random);
      PlannedFault.Form form =
          random.nextBoolean()
              ? PlannedFault.Form.ISOLATE
              : random.pick(List.of(PlannedFault.Form.values()));
      if (pattern == Pattern.ROLLING && !atEnd) {
        node = targets.get(i % targets.size()).index;
        next += lasts + random.nextLong(scale / 2 + 1);
      }
      plannedFaults.add(
          new PlannedFault(
              rule,
              atEnd ? until : at,
              lasts,
              trigger,
              0,
              node,
              form,
              FaultKind.of(fault).drawAmount(fault, trigger, random),
              random.nextBits()));
    }
  }

  private static PlannedFault.Trigger trigger(FaultRule fault, Pattern pattern, Rng random) {
    if (fault.after() != null) {
      return PlannedFault.Trigger.MESSAGE;
    } else if (pattern == Pattern.ROLLING || random.nextBoolean()) {
      return PlannedFault.Trigger.TIME;
    }
    return FaultKind.of(fault).traits().followsWrites() && random.nextBoolean()
        ? PlannedFault.Trigger.DISK
        : PlannedFault.Trigger.NEWS;
  }

  private long duration(FaultRule fault, long scale, Rng random) {
    long shortest = fault.shortest().toNanos();
    Duration longest = fault.longest();
    if (longest != null) {
      return between(random, shortest, longest.toNanos());
    }
    // Now and then a fault is over almost at once, while the messages from before it still fly.
    return shortest
        + (random.nextInt(4) == 0
            ? random.logUniform(scale / 1000, scale)
            : between(random, scale / 4, 2 * scale));
  }

  private static boolean isPlanned(FaultRule fault) {
    return FaultKind.of(fault).traits().role() != FaultTraits.Role.UNPLANNED;
  }

  private static List<NetworkFaultWindow.Kind> windowKinds(Declarations world) {
    List<NetworkFaultWindow.Kind> kinds = new ArrayList<>();
    List<LinkTiming> wires = world.links.all();
    if (wires.stream().anyMatch(wire -> wire.link().loss() > 0)) {
      kinds.add(NetworkFaultWindow.Kind.LOSS);
    }
    if (wires.stream().anyMatch(wire -> wire.link().duplication() > 0)) {
      kinds.add(NetworkFaultWindow.Kind.DUPLICATION);
    }
    if (wires.stream().anyMatch(wire -> wire.max() > wire.typical())) {
      kinds.add(NetworkFaultWindow.Kind.DELAY);
    }
    if (world.faults.stream().anyMatch(fault -> !isPlanned(fault))) {
      kinds.add(NetworkFaultWindow.Kind.BUGGIFY);
    }
    return kinds;
  }

  private List<NetworkFaultWindow> windows() {
    if (world.runsUntilQuiet()) {
      return List.of();
    }
    List<NetworkFaultWindow> windows = new ArrayList<>();
    for (NetworkFaultWindow.Kind kind : windowKinds(world)) {
      Rng random = Rng.of(seed, kind.name());
      if (kind == NetworkFaultWindow.Kind.DELAY) {
        windows.addAll(strategy.delays(from));
      }
      int count = windowCount(kind, random);
      for (int i = 0; i < count; i++) {
        boolean throughout = random.nextBoolean();
        long start = throughout ? from : between(random, from, until);
        long end = throughout ? until : between(random, start, until);
        double strength = random.nextBoolean() ? 1 : random.nextFraction();
        NetworkFaultWindow.Scope scope =
            random.nextBoolean()
                ? NetworkFaultWindow.Scope.ALL
                : random.pick(List.of(NetworkFaultWindow.Scope.values()));
        windows.add(
            new NetworkFaultWindow(kind, start, end, strength, 0, scope, random.nextBits()));
      }
    }
    return windows;
  }

  private int windowCount(NetworkFaultWindow.Kind kind, Rng random) {
    return switch (kind) {
      case BUGGIFY -> Math.min(1, random.nextInt(4));
      case DUPLICATION -> random.pick(WINDOW_COUNTS);
      case LOSS, DELAY -> strategy.allowsLossAndDelay() ? random.pick(WINDOW_COUNTS) : 0;
    };
  }

  private List<Plan.Attempt> attempts() {
    List<Plan.Attempt> attempts = new ArrayList<>();
    for (int index = 0; index < world.actions.size(); index++) {
      ActionRule<?> action = world.actions.get(index);
      Rng random = Rng.of(seed, "action " + index);
      if (world.actions.size() > 1 && !action.isFair() && random.nextInt(8) == 0) {
        continue;
      }
      long mean =
          Math.max(
              1, HealedPhase.meanBetween(action, until) * random.pick(List.of(1, 2, 2, 2, 4)) / 2);
      long at = from + random.exponential(mean);
      for (int count = 0; at <= until && count < MOST_ATTEMPTS; count++) {
        attempts.add(new Plan.Attempt(index, at, random.nextBits()));
        at += 1 + random.exponential(mean);
      }
    }
    attempts.sort(Comparator.comparingLong(Plan.Attempt::at));
    return attempts;
  }

  private static long between(Rng random, long min, long max) {
    return min + random.nextLong(max - min + 1);
  }
}
