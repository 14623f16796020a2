package dev.orrery.internal.plan;

import dev.orrery.Fault;
import dev.orrery.Subject;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.clockwork.Clockwork;
import dev.orrery.internal.clockwork.Healing;
import dev.orrery.internal.clockwork.Weather;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.values.Hasher;
import dev.orrery.internal.world.Checks;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Envelope;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Timer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out a plan on a machine. */
public final class PlannedRun implements Clockwork.Onlooker {
  /**
   * How a run went.
   *
   * @param struck the planned faults that took effect
   * @param ended the time of the last step, from the start of the plan
   * @param prompter what came of the plan's cues
   * @param quietFrom when the system had nothing more to do, if that was before any fault; else
   *     negative
   */
  public record Outcome(
      Launch launch,
      Plan plan,
      List<Strike> struck,
      Map<String, Finding> findings,
      long ended,
      Prompter prompter,
      FaultOpportunities opportunities,
      long quietFrom) {
    public Machine machine() {
      return launch.machine;
    }

    public @Nullable Failure failure() {
      return launch.machine.failure();
    }

    /** Whether another run did just the same. */
    public boolean repeats(Outcome other) {
      Failure failure = failure();
      return machine().hash() == other.machine().hash()
          && (failure == null ? other.failure() == null : failure.isSameBugAs(other.failure()));
    }
  }

  private final Launch launch;
  private final Machine machine;
  private final Declarations world;
  private final Plan plan;
  private final long origin;
  private final Weather weather;
  private final Clockwork clockwork;
  private final Striker striker;
  private final Prompter prompter;
  private final Behaviour behaviour;
  private final Behaviour.Features features;
  private final Aiming aiming = new Aiming();

  private final FaultOpportunities opportunities;
  private int reached;
  private long lastWork;
  private long quietFrom = -1;

  private PlannedRun(Launch launch, Plan plan, Behaviour.@Nullable Features features) {
    this.launch = launch;
    this.machine = launch.machine;
    this.world = machine.world;
    this.plan = plan;
    this.origin = machine.now();
    this.features = features == null ? Behaviour.Features.NONE : features;
    this.behaviour = new Behaviour(world.slots.size(), this.features);
    this.weather = Weather.rough(machine, plan.spells(), plan.seed());
    boolean watches = features != null || !plan.strikes().isEmpty() || !plan.cues().isEmpty();
    this.clockwork = new Clockwork(machine, weather, watches ? this : Clockwork.Onlooker.NONE);
    this.opportunities = new FaultOpportunities(world);
    this.striker = new Striker(machine, clockwork);
    this.prompter = new Prompter(machine, clockwork, plan.cues());
  }

  /** Launches a system as a plan has it, and runs the plan. */
  public static Outcome run(Subject subject, Plan plan, Consumer<Machine> prepare) {
    return run(Launch.of(subject, plan.varier(), prepare), plan, null);
  }

  /** Runs a plan on a fresh launch, and reports its behaviour if anyone is listening. */
  public static Outcome run(Launch launch, Plan plan, Behaviour.@Nullable Features features) {
    PlannedRun run = new PlannedRun(launch, plan, features);
    try {
      if (!launch.machine.hasFailed()) {
        run.play();
      }
      Map<String, Finding> findings = Checks.run(launch.machine);
      return new Outcome(
          launch,
          plan,
          run.striker.struck(),
          findings,
          launch.machine.now() - run.origin,
          run.prompter,
          run.opportunities,
          run.quietFrom);
    } finally {
      launch.machine.close();
    }
  }

  private void play() {
    machine.reseed(plan.seed());
    schedule();
    launch.boot(prompter.boot());
    world.slots.forEach(slot -> opportunities.look(slot, null));
    behaviour.forgetOutputs();
    long end = origin + plan.faultsEnd();
    clockwork.runUntil(end, world.stepLimit);
    noteIfQuiet();
    end = prompter.finish(machine.steps() >= world.stepLimit ? machine.now() : end);
    if (!world.properties.liveness.isEmpty() && !machine.hasFailed()) {
      heal(end);
    }
  }

  private void schedule() {
    for (Plan.Turn turn : plan.turns()) {
      appoint(turn.at(), () -> reseed(turn.seed()));
    }
    for (Strike strike : plan.strikes()) {
      if (isKnown(strike) && !isFinal(strike)) {
        appoint(strike.at(), () -> begin(strike));
      }
    }
    for (Plan.Attempt attempt : plan.attempts()) {
      if (attempt.action() >= 0 && attempt.action() < world.actions.size()) {
        appoint(attempt.at(), () -> act(attempt));
      }
    }
  }

  private void appoint(long at, Runnable task) {
    if (at <= plan.faultsEnd()) {
      clockwork.at(origin + at, task);
    }
  }

  /** A plan may be run on a smaller system than it was drawn for. */
  private boolean isKnown(Strike strike) {
    return strike.rule() >= 0
        && strike.rule() < world.faults.size()
        && strike.node() < world.slots.size();
  }

  private boolean isFinal(Strike strike) {
    return world.faults.get(strike.rule()).kind() == Fault.Kind.LOST_FOR_GOOD;
  }

  private void reseed(long seed) {
    machine.reseed(seed);
    weather.reseed(seed);
  }

  private void act(Plan.Attempt attempt) {
    Healing.attempt(machine, world.actions.get(attempt.action()), attempt.seed());
    behaviour.forgetOutputs();
  }

  private void noteIfQuiet() {
    if (!machine.isDisturbed()
        && world.actions.isEmpty()
        && machine.network.size() == 0
        && world.slots.stream().allMatch(slot -> slot.timers.isEmpty())) {
      quietFrom = lastWork;
    }
  }

  private void begin(Strike strike) {
    noteIfQuiet();
    List<Slot> targets = world.targets(world.faults.get(strike.rule()));
    if (strike.aim() != Strike.Aim.TIME) {
      aiming.add(strike);
    } else if (!targets.isEmpty()) {
      striker.strike(
          strike, strike.node() < 0 ? behaviour.busiest(targets) : world.slots.get(strike.node()));
    }
  }

  private void heal(long faultsEnd) {
    aiming.clear();
    long time = faultsEnd;
    while (time < striker.lastsUntil()) {
      time = striker.lastsUntil();
      clockwork.runUntil(time);
    }
    if (!machine.hasFailed()) {
      machine.setTime(time);
      plan.strikes().stream()
          .filter(strike -> isKnown(strike) && isFinal(strike))
          .forEach(this::begin);
      Healing.run(clockwork, striker.lost());
    }
  }

  @Override
  public void sent(Envelope message) {
    behaviour.sent(message);
  }

  @Override
  public void diskChanged(Slot slot) {
    behaviour.diskChanged();
  }

  @Override
  public void wentDown(Slot slot) {
    striker.wentDown(slot);
    prompter.wentDown(slot);
  }

  @Override
  public void delivered(Envelope message) {
    behaviour.delivered(message);
    handled(message.channel.to, message.shape.nameHash(), message);
  }

  @Override
  public void fired(Timer timer) {
    handled(timer.owner, kindOf(timer.name()), null);
  }

  /** Timers that differ only in a number are one kind. */
  private static long kindOf(String timer) {
    long kind = 0;
    for (int i = 0; i < timer.length() && !Character.isDigit(timer.charAt(i)); i++) {
      kind = 31 * kind + timer.charAt(i);
    }
    return kind;
  }

  private void handled(Slot slot, long input, @Nullable Envelope message) {
    long time = machine.now() - origin;
    lastWork = time;
    opportunities.look(slot, message);
    boolean disk = behaviour.hasChangedDisk();
    boolean broadcast = behaviour.hasBroadcast();
    boolean news = behaviour.endStep(slot, input, time);
    if (reached != world.properties.reachedCount()) {
      reached = world.properties.reachedCount();
      features.saw(Hasher.hash(world.properties.reached), time);
    }
    if (!aiming.isEmpty()) {
      aiming
          .take(strike -> isMoment(strike, slot, news, disk, broadcast, message))
          .forEach(strike -> striker.strike(strike, slot));
    }
  }

  private boolean isMoment(
      Strike strike,
      Slot slot,
      boolean news,
      boolean disk,
      boolean broadcast,
      @Nullable Envelope message) {
    Fault.Terms fault = world.faults.get(strike.rule());
    Class<?> after = fault.after();
    boolean moment =
        switch (strike.aim()) {
          case TIME, NEWS -> news;
          case BROADCAST -> news && broadcast;
          case NEWS_ON_DISK -> news && disk;
          case DISK -> disk;
          case MESSAGE -> message != null && after != null && after.isInstance(message.payload());
        };
    return moment && Declarations.covers(fault, slot);
  }
}
