package dev.orrery.internal.simulate;

import dev.orrery.Fault;
import dev.orrery.internal.clockwork.Healing;
import dev.orrery.internal.clockwork.Spell;
import dev.orrery.internal.plan.Plan;
import dev.orrery.internal.plan.Strike;
import dev.orrery.internal.values.Rng;
import dev.orrery.internal.world.ActionRule;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Parameters;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Wire;
import dev.orrery.trace.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Draws plans. Each run first draws its temper: which kinds of fault and action exist at all, how
 * many and how long. A few kinds striking hard find bugs that all kinds striking evenly hide.
 */
final class Planner {
  private static final int MOST_STRIKES = 12;
  private static final int MOST_ATTEMPTS = 100_000;
  private static final int LATEST_CRASH_POINT = 12;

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

  private static final List<Integer> SPELL_COUNTS = List.of(0, 0, 1, 1, 2, 3);

  private final Declarations world;
  private final long seed;
  private final long from;
  private final long until;
  private final @Nullable Siege siege;
  private final boolean hasOutage;
  private final @Nullable Churn churn;

  private Planner(Declarations world, long seed, long from) {
    this.world = world;
    this.seed = seed;
    this.from = from;
    this.until = world.faultPhase;
    // A host's runs are too slow to spend on dozens of recoveries each.
    boolean suited =
        IntStream.range(0, world.faults.size()).anyMatch(rule -> Siege.canUse(world, rule))
            && !world.seal().hasHosts();
    boolean besieged = suited && Rng.of(seed, "besieged").nextInt(4) > 0;
    this.hasOutage = suited && !besieged && Rng.of(seed, "calm").nextInt(3) == 0;
    this.siege = besieged ? new Siege(world, Rng.of(seed, "siege")) : null;
    boolean churned =
        world.seal().hasHosts()
            && Rng.of(seed, "churned").nextBoolean()
            && IntStream.range(0, world.faults.size()).anyMatch(rule -> Churn.canUse(world, rule));
    this.churn = churned ? new Churn(world, Rng.of(seed, "churn")) : null;
  }

  static Parameters.Varier varier(long seed) {
    return (name, min, max) ->
        (int) (min + Rng.of(seed, "vary " + name).nextLong((long) max - min + 1));
  }

  /** Whether a system leaves a search anything to choose but typical latencies. */
  static boolean hasFaults(Declarations world) {
    return !world.faults.isEmpty() || !spellKinds(world).isEmpty();
  }

  static Plan fresh(Declarations world, long seed) {
    Planner planner = new Planner(world, seed, 0);
    SortedMap<String, Integer> varied = new TreeMap<>();
    world.parameters.drawn.forEach((name, drawn) -> varied.put(name, drawn.value()));
    return new Plan(
        seed,
        varied,
        world.faultPhase,
        planner.strikes(),
        planner.spells(),
        planner.attempts(),
        List.of());
  }

  /** A plan that makes the same run as its parent up to a time, and a new one from there. */
  static Plan branch(Declarations world, Plan parent, long time, long seed) {
    Planner planner = new Planner(world, seed, Math.min(time + 1, world.faultPhase));
    Stream<Spell> begun = parent.spells().stream().filter(spell -> spell.from() <= time);
    boolean weatherTurns = Rng.of(seed, "turn").nextBoolean();
    Stream<Spell> spells =
        weatherTurns
            ? Stream.concat(
                begun.map(spell -> spell.during(spell.from(), Math.min(spell.until(), time + 1))),
                planner.spells().stream())
            : begun;
    return parent
        .withStrikes(join(parent.strikes(), strike -> strike.at() <= time, planner.strikes()))
        .withAttempts(join(parent.attempts(), attempt -> attempt.at() <= time, planner.attempts()))
        .withTurns(
            join(parent.turns(), turn -> turn.at() <= time, List.of(new Plan.Turn(time + 1, seed))))
        .withSpells(spells.toList());
  }

  private static <T> List<T> join(List<T> old, Predicate<T> kept, List<T> added) {
    return Stream.concat(old.stream().filter(kept), added.stream()).toList();
  }

  private List<Strike> strikes() {
    List<Strike> strikes = new ArrayList<>();
    if (siege != null) {
      strikes.addAll(siege.strikes(from));
    } else if (hasOutage) {
      strikes.add(Outage.strike(world, Rng.of(seed, "outage"), from));
    } else if (churn != null) {
      strikes.addAll(churn.strikes(from));
    }
    Rng temper = Rng.of(seed, "faults");
    double share = 0.25 + 0.75 * temper.nextFraction();
    int surely = temper.nextInt(Math.max(1, world.faults.size()));
    for (int rule = 0; rule < world.faults.size(); rule++) {
      Fault.Terms fault = world.faults.get(rule);
      Rng random = Rng.of(seed, "fault " + rule);
      boolean on =
          (rule == surely || random.chance(share))
              && !((siege != null || hasOutage) && Siege.canUse(world, rule))
              && !(churn != null && Churn.canUse(world, rule));
      if (on && fault.kind() != Fault.Kind.BUGGIFY && !world.targets(fault).isEmpty()) {
        addStrikes(rule, fault, random, strikes);
      }
    }
    strikes.sort(Comparator.comparingLong(Strike::at));
    return strikes;
  }

  private void addStrikes(int rule, Fault.Terms fault, Rng random, List<Strike> strikes) {
    List<Slot> targets = random.shuffled(world.targets(fault));
    boolean atEnd = fault.kind() == Fault.Kind.LOST_FOR_GOOD;
    int most = atEnd ? Math.max(1, (targets.size() - 1) / 2) : MOST_STRIKES;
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
      int node = random.nextInt(3) == 0 ? Strike.BUSIEST : random.pick(targets).index;
      Strike.Aim aim = atEnd ? Strike.Aim.TIME : aim(fault, pattern, random);
      Strike.Form form =
          random.nextBoolean() ? Strike.Form.ISOLATE : random.pick(List.of(Strike.Form.values()));
      if (pattern == Pattern.ROLLING && !atEnd) {
        node = targets.get(i % targets.size()).index;
        next += lasts + random.nextLong(scale / 2 + 1);
      }
      strikes.add(
          new Strike(
              rule,
              atEnd ? until : at,
              lasts,
              aim,
              0,
              node,
              form,
              amount(fault, aim, random),
              random.nextBits()));
    }
  }

  private static Strike.Aim aim(Fault.Terms fault, Pattern pattern, Rng random) {
    if (fault.after() != null) {
      return Strike.Aim.MESSAGE;
    } else if (pattern == Pattern.ROLLING || random.nextBoolean()) {
      return Strike.Aim.TIME;
    }
    return fault.kind() == Fault.Kind.POWER_LOSS && random.nextBoolean()
        ? Strike.Aim.DISK
        : Strike.Aim.NEWS;
  }

  private long duration(Fault.Terms fault, long scale, Rng random) {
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

  private static long amount(Fault.Terms fault, Strike.Aim aim, Rng random) {
    return switch (fault.kind()) {
      case CLOCK_STEP, CLOCK_DRIFT -> {
        long size =
            random.nextBoolean()
                ? between(random, 1, fault.size())
                : random.logUniform(Math.max(1, fault.size() / 10_000), fault.size());
        yield random.nextBoolean() ? size : -size;
      }
      case RESTART, CRASH, POWER_LOSS ->
          aim == Strike.Aim.TIME && random.nextBoolean()
              ? random.nextInt(LATEST_CRASH_POINT)
              : Step.Crash.NOW;
      default -> 0;
    };
  }

  private static List<Spell.Kind> spellKinds(Declarations world) {
    List<Spell.Kind> kinds = new ArrayList<>();
    List<Wire> wires = world.wires();
    if (wires.stream().anyMatch(wire -> wire.link().loss() > 0)) {
      kinds.add(Spell.Kind.LOSS);
    }
    if (wires.stream().anyMatch(wire -> wire.link().duplication() > 0)) {
      kinds.add(Spell.Kind.DUPLICATION);
    }
    if (wires.stream().anyMatch(wire -> wire.max() > wire.typical())) {
      kinds.add(Spell.Kind.DELAY);
    }
    if (world.faults.stream().anyMatch(fault -> fault.kind() == Fault.Kind.BUGGIFY)) {
      kinds.add(Spell.Kind.BUGGIFY);
    }
    return kinds;
  }

  private List<Spell> spells() {
    List<Spell> spells = new ArrayList<>();
    for (Spell.Kind kind : spellKinds(world)) {
      Rng random = Rng.of(seed, kind.name());
      if (siege != null && kind == Spell.Kind.DELAY) {
        spells.addAll(siege.delays(from));
      }
      int count = spellCount(kind, random);
      for (int i = 0; i < count; i++) {
        boolean throughout = random.nextBoolean();
        long start = throughout ? from : between(random, from, until);
        long end = throughout ? until : between(random, start, until);
        double strength = random.nextBoolean() ? 1 : random.nextFraction();
        Spell.Scope scope =
            random.nextBoolean() ? Spell.Scope.ALL : random.pick(List.of(Spell.Scope.values()));
        spells.add(new Spell(kind, start, end, strength, 0, scope, random.nextBits()));
      }
    }
    return spells;
  }

  private int spellCount(Spell.Kind kind, Rng random) {
    return switch (kind) {
      case BUGGIFY -> Math.min(1, random.nextInt(4));
      case DUPLICATION -> random.pick(SPELL_COUNTS);
      case LOSS, DELAY -> siege != null || hasOutage ? 0 : random.pick(SPELL_COUNTS);
    };
  }

  private List<Plan.Attempt> attempts() {
    List<Plan.Attempt> attempts = new ArrayList<>();
    for (int index = 0; index < world.actions.size(); index++) {
      ActionRule<?> action = world.actions.get(index);
      Rng random = Rng.of(seed, "action " + index);
      if (world.actions.size() > 1 && !action.isFair && random.nextInt(8) == 0) {
        continue;
      }
      long mean =
          Math.max(1, Healing.meanBetween(action, until) * random.pick(List.of(1, 2, 2, 2, 4)) / 2);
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
