package dev.orrery.internal.search.run;

import dev.orrery.Subject;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.engine.CheckRunner;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.EarlyChecks;
import dev.orrery.internal.engine.Envelope;
import dev.orrery.internal.engine.EventLoop;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.HealedPhase;
import dev.orrery.internal.engine.NetworkModel;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.RunObserver;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.engine.Timer;
import dev.orrery.internal.fault.CrashPointTracker;
import dev.orrery.internal.fault.FaultAim;
import dev.orrery.internal.fault.FaultInjector;
import dev.orrery.internal.fault.FaultOpportunities;
import dev.orrery.internal.fault.FaultTraits;
import dev.orrery.internal.fault.PendingFaults;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Hasher;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out a plan on a simulator. */
public final class PlannedRun implements RunObserver {
  /**
   * How a run went.
   *
   * @param struck the planned faults that took effect
   * @param ended the time of the last step, from the start of the plan
   * @param crashPoints what came of the plan's point faults
   * @param workingTime what the time before the first fault has shown
   */
  public record Outcome(
      Launch launch,
      Plan plan,
      List<PlannedFault> struck,
      Map<String, Finding> findings,
      long ended,
      CrashPointTracker crashPoints,
      FaultOpportunities opportunities,
      WorkingTime workingTime) {
    public Simulator simulator() {
      return launch.simulator;
    }

    public @Nullable Failure failure() {
      return launch.simulator.failure();
    }

    /** Whether another run did just the same. */
    public boolean repeats(Outcome other) {
      Failure failure = failure();
      return simulator().hash() == other.simulator().hash()
          && (failure == null ? other.failure() == null : failure.isSameBugAs(other.failure()));
    }
  }

  private final Launch launch;
  private final Simulator simulator;
  private final Declarations world;
  private final Plan plan;
  private final long origin;
  private final NetworkModel networkModel;
  private final EventLoop loop;
  private final FaultInjector injector;
  private final CrashPointTracker crashPoints;
  private final NoveltyTracker novelty;
  private final NoveltyTracker.Features features;
  private final PendingFaults pending = new PendingFaults();

  private final FaultOpportunities opportunities;
  private int reached;
  private long lastWork;

  /** When a message last arrived, or a disk changed. */
  private long lastEffect = -1;

  private WorkingTime workingTime = WorkingTime.UNKNOWN;

  private PlannedRun(Launch launch, Plan plan, NoveltyTracker.@Nullable Features features) {
    this.launch = launch;
    this.simulator = launch.simulator;
    this.world = simulator.world;
    this.plan = plan;
    this.origin = simulator.now();
    this.features = features == null ? NoveltyTracker.Features.NONE : features;
    this.novelty = new NoveltyTracker(world.nodes.size(), this.features);
    this.networkModel = NetworkModel.rough(simulator, plan.windows(), plan.seed());
    boolean watches =
        features != null || !plan.plannedFaults().isEmpty() || !plan.pointFaults().isEmpty();
    this.loop = EventLoop.takeOver(simulator, networkModel);
    if (watches) {
      simulator.observe(this);
    }
    this.opportunities = new FaultOpportunities(world);
    this.injector = new FaultInjector(simulator, loop);
    this.crashPoints = new CrashPointTracker(simulator, loop, plan.pointFaults());
  }

  /** Launches a system as a plan has it, and runs the plan. */
  public static Outcome run(Subject subject, Plan plan, Consumer<Simulator> prepare) {
    return run(Launch.of(subject, plan.varier(), prepare), plan, null);
  }

  /** Runs a plan on a fresh launch, and reports its behaviour if anyone is listening. */
  public static Outcome run(Launch launch, Plan plan, NoveltyTracker.@Nullable Features features) {
    try {
      if (!launch.simulator.hasFailed()) {
        startUp(launch.simulator, plan);
      }
      PlannedRun run = new PlannedRun(launch, plan, features);
      if (!launch.simulator.hasFailed()) {
        run.play();
      }
      Map<String, Finding> findings = CheckRunner.run(launch.simulator);
      return new Outcome(
          launch,
          plan,
          run.injector.struck(),
          findings,
          launch.simulator.now() - run.origin,
          run.crashPoints,
          run.opportunities,
          run.workingTime);
    } finally {
      launch.simulator.close();
    }
  }

  /** The plan's times count from the end of this. */
  private static void startUp(Simulator simulator, Plan plan) {
    simulator.reseed(plan.seed());
    simulator.decisions.schedules.follow(plan.steering());
    EarlyChecks.attach(simulator);
    if (simulator.world.startUp.isPending()) {
      simulator.world.startUp.run(simulator, plan.seed());
    }
  }

  private void play() {
    schedule();
    launch.boot(crashPoints.boot());
    world.nodes.forEach(node -> opportunities.look(node, null));
    novelty.forgetOutputs();
    long end = origin + plan.faultsEnd();
    loop.runUntil(world.runsUntilQuiet() ? Long.MAX_VALUE : end, world.stepLimit());
    noteWorkingTime();
    end = crashPoints.finish(simulator.steps() >= world.stepLimit() ? simulator.now() : end);
    if (world.hasHealedPhase() && !simulator.hasFailed()) {
      heal(end);
    }
  }

  private void schedule() {
    for (Plan.Reseed turn : plan.reseeds()) {
      scheduleAt(turn.at(), () -> reseed(turn.seed()));
    }
    for (PlannedFault planned : plan.plannedFaults()) {
      if (isKnown(planned) && !isFinal(planned)) {
        scheduleAt(planned.at(), () -> begin(planned));
      }
    }
    for (Plan.Attempt attempt : plan.attempts()) {
      if (attempt.action() >= 0 && attempt.action() < world.actions.size()) {
        scheduleAt(attempt.at(), () -> act(attempt));
      }
    }
  }

  private void scheduleAt(long at, Runnable task) {
    if (at <= plan.faultsEnd()) {
      loop.at(origin + at, task);
    }
  }

  /** A plan may be run on a smaller system than it was drawn for. */
  private boolean isKnown(PlannedFault planned) {
    return planned.rule() >= 0
        && planned.rule() < world.faults.size()
        && planned.node() < world.nodes.size();
  }

  private boolean isFinal(PlannedFault planned) {
    return FaultTraits.isFinal(world.faults.get(planned.rule()));
  }

  private void reseed(long seed) {
    simulator.reseed(seed);
    networkModel.reseed(seed);
  }

  private void act(Plan.Attempt attempt) {
    HealedPhase.attempt(simulator, world.actions.get(attempt.action()), attempt.seed());
    novelty.forgetOutputs();
  }

  /** Programs keep timers for their own upkeep, so of them only silence can be seen. */
  private void noteWorkingTime() {
    if (simulator.isDisturbed() || !world.actions.isEmpty()) {
      return;
    }
    if (simulator.network.size() == 0
        && world.nodes.stream().allMatch(node -> node.timers().isEmpty())) {
      workingTime = WorkingTime.endedAt(lastWork);
    } else if (!world.allCan(Ability.RUN_CHEAPLY)) {
      workingTime = new WorkingTime(lastEffect, simulator.now() - origin);
    }
  }

  private void begin(PlannedFault planned) {
    noteWorkingTime();
    List<NodeState> targets = world.targets(world.faults.get(planned.rule()));
    if (planned.trigger() != PlannedFault.Trigger.TIME) {
      FaultAim aim = FaultAim.of(planned, world);
      pending.add(planned, aim);
      if (aim == FaultAim.STALL) {
        simulator.decisions.schedules.wantStalls(
            name -> pending.has(FaultAim.STALL, other -> aimsAt(other, world.node(name))));
      }
    } else if (!targets.isEmpty()) {
      injector.strike(
          planned, planned.node() < 0 ? novelty.busiest(targets) : world.nodes.get(planned.node()));
    }
  }

  private boolean aimsAt(PlannedFault planned, NodeState node) {
    return world.faults.get(planned.rule()).covers(node)
        && (planned.node() == PlannedFault.BUSIEST || planned.node() == node.index);
  }

  private void heal(long faultsEnd) {
    pending.clear();
    long time = faultsEnd;
    while (time < injector.lastsUntil()) {
      time = injector.lastsUntil();
      loop.runUntil(time);
    }
    if (!simulator.hasFailed()) {
      simulator.setTime(time);
      plan.plannedFaults().stream()
          .filter(planned -> isKnown(planned) && isFinal(planned))
          .forEach(this::begin);
      simulator.stopObserving(this);
      HealedPhase.run(loop, injector.lost());
    }
  }

  @Override
  public void sent(Envelope message) {
    novelty.sent(message);
  }

  @Override
  public void diskChanged(NodeState node) {
    novelty.diskChanged();
    lastEffect = simulator.now() - origin;
  }

  @Override
  public void wentDown(NodeState node) {
    injector.wentDown(node);
    crashPoints.wentDown(node);
  }

  @Override
  public void delivered(Envelope message) {
    novelty.delivered(message);
    lastEffect = simulator.now() - origin;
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

  private void handled(NodeState node, long input, @Nullable Envelope message) {
    long time = simulator.now() - origin;
    lastWork = time;
    opportunities.look(node, message);
    boolean disk = novelty.hasChangedDisk();
    boolean broadcast = novelty.hasBroadcast();
    boolean news = novelty.endStep(node, input, time);
    if (reached != world.properties.reachedCount()) {
      reached = world.properties.reachedCount();
      features.saw(Hasher.hash(world.properties.reached()), time);
    }
    if (!pending.isEmpty()) {
      pending
          .take((planned, aim) -> isMoment(planned, aim, node, news, disk, broadcast, message))
          .forEach(planned -> injector.strike(planned, node));
    }
  }

  private boolean isMoment(
      PlannedFault planned,
      FaultAim aim,
      NodeState node,
      boolean news,
      boolean disk,
      boolean broadcast,
      @Nullable Envelope message) {
    FaultRule fault = world.faults.get(planned.rule());
    if (aim == FaultAim.STALL) {
      return aimsAt(planned, node) && node.participant().isStalled();
    }
    Class<?> after = fault.after();
    boolean moment =
        switch (planned.trigger()) {
          case TIME, NEWS ->
              news || (aim == FaultAim.TRIGGER_OR_SYNC && node.participant().isSyncing());
          case BROADCAST -> news && broadcast;
          case NEWS_ON_DISK -> news && disk;
          case DISK -> disk;
          case MESSAGE -> message != null && after != null && after.isInstance(message.payload());
        };
    return moment && fault.covers(node);
  }
}
