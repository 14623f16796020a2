package dev.orrery.internal.search.shrink;

import static java.util.Objects.requireNonNull;

import dev.orrery.Subject;
import dev.orrery.internal.engine.CheckRunner;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.engine.Recorder;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.search.follow.RecordedStep;
import dev.orrery.internal.search.follow.StepFollower;
import dev.orrery.internal.search.follow.Timing;
import dev.orrery.internal.search.run.Launch;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.RoundNumbers;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Removes single steps from a run that breaks a safety property. The {@link StepFollower} puts back
 * what the world would not let be left out, and the {@link FaultAudit} rejects the rest.
 */
final class StepShrinker {
  /** Up to this length, every pair of steps is tried too. */
  private static final int PAIRS_UP_TO = 150;

  private final Subject subject;
  private final Parameters.Varier varier;
  private final Failure failure;
  private final ShrinkBudget budget;
  private final ShrinkListener listener;
  private volatile @Nullable List<RecordedStep> best;

  /** The steps as last accepted, without the {@link Step.Boot} that always comes first. */
  private List<RecordedStep> steps = List.of();

  private List<RecordedStep> boot = List.of();
  private StepFollower.Matching matching = StepFollower.Matching.CHOOSY;

  /**
   * Whether each step is taken as early as it can be, so that removing one also removes its time.
   */
  private boolean hurried;

  StepShrinker(
      Subject subject,
      Parameters.Varier varier,
      Failure failure,
      ShrinkBudget budget,
      ShrinkListener listener) {
    this.listener = listener;
    this.subject = subject;
    this.varier = varier;
    this.failure = failure;
    this.budget = budget;
  }

  @Nullable List<RecordedStep> best() {
    return best;
  }

  void shrink(List<RecordedStep> all) {
    adopt(all);
    // Watching and judging belong to the healed phase, which a safety failure does not need.
    List<RecordedStep> plain =
        removing(step -> step instanceof Step.Watch || step instanceof Step.Judge);
    if (!attempt(plain, true)) {
      return;
    }
    attempt(removing(step -> step instanceof Step.Drop), true);
    boolean progress = true;
    while (progress && !budget.isSpent()) {
      progress = removeInEveryManner() || removePairs();
    }
    simplify();
  }

  private boolean removeInEveryManner() {
    int before = steps.size();
    for (StepFollower.Matching next :
        List.of(StepFollower.Matching.CHOOSY, StepFollower.Matching.EAGER)) {
      matching = next;
      hurry();
      removeByKind();
      DeltaDebugging.remove(() -> steps, fewer -> attempt(fewer, false), budget);
    }
    return steps.size() < before;
  }

  private void hurry() {
    hurried = true;
    if (!attempt(steps, true)) {
      hurried = false;
      closeGaps();
    }
  }

  /** Tries closing the longest pauses between steps, one at a time. */
  private void closeGaps() {
    List<Integer> widest =
        IntStream.range(0, steps.size())
            .boxed()
            .sorted(Comparator.comparingLong(i -> -gapBefore(i)))
            .limit(30)
            .toList();
    for (int index : widest) {
      long gap = index < steps.size() ? gapBefore(index) : 0;
      if (gap > 0) {
        List<RecordedStep> sooner = new ArrayList<>(steps);
        sooner.subList(index, sooner.size()).replaceAll(step -> step.at(step.nanos() - gap));
        attempt(sooner, true);
      }
    }
  }

  private long gapBefore(int index) {
    return steps.get(index).nanos() - (index == 0 ? 0 : steps.get(index - 1).nanos());
  }

  /** Tries going without a whole node, link, timer or type of message. */
  private void removeByKind() {
    Set<String> kinds = new LinkedHashSet<>();
    steps.forEach(recorded -> kinds.addAll(kindsOf(recorded.step())));
    for (String kind : kinds) {
      List<RecordedStep> fewer = removing(step -> kindsOf(step).contains(kind));
      if (fewer.size() < steps.size()) {
        attempt(fewer, false);
      }
    }
  }

  private static List<String> kindsOf(Step step) {
    if (step instanceof Step.OnMessage on) {
      MessageId id = on.message();
      return List.of(
          "node " + id.to(),
          "type " + id.type(),
          "link " + id.from() + ">" + id.to(),
          id.type() + ">" + id.to());
    } else if (step instanceof Step.Fire fire) {
      return List.of("node " + fire.node(), "timer " + fire.timer() + " of " + fire.node());
    }
    return List.of(step.getClass().getSimpleName());
  }

  /** Two steps can cancel out, such as two elections that each raise a term. */
  private boolean removePairs() {
    int before = steps.size();
    for (int last = before <= PAIRS_UP_TO ? before - 1 : 0; last > 0 && !budget.isSpent(); last--) {
      for (int first = last - 1; first >= 0 && last < steps.size(); first--) {
        if (isRoot(steps.get(first)) || isRoot(steps.get(last))) {
          attempt(
              DeltaDebugging.without(
                  DeltaDebugging.without(steps, last, last + 1), first, first + 1),
              false);
        }
      }
      if (steps.size() < before) {
        return true;
      }
    }
    return false;
  }

  private static boolean isRoot(RecordedStep recorded) {
    return !(recorded.step() instanceof Step.OnMessage);
  }

  /** Makes the remaining steps plainer to read: round amounts, and draws of zero. */
  private void simplify() {
    for (int i = 0; i < steps.size(); i++) {
      for (RecordedStep simpler : simpler(steps.get(i))) {
        if (attempt(DeltaDebugging.replace(steps, i, simpler), true)) {
          break;
        }
      }
    }
  }

  private static List<RecordedStep> simpler(RecordedStep recorded) {
    if (recorded.step() instanceof Step.StepClock jump) {
      return RoundNumbers.rounder(jump.nanos()).stream()
          .map(nanos -> recorded.taking(new Step.StepClock(jump.node(), nanos, jump.read())))
          .toList();
    } else if (recorded.step() instanceof Step.Crash crash && crash.point() != Step.Crash.NOW) {
      return List.of(
          recorded.taking(new Step.Crash(crash.node(), crash.powerLoss(), Step.Crash.NOW)));
    }
    boolean drew = recorded.draws().stream().anyMatch(draw -> draw != 0);
    return drew
        ? List.of(recorded.drawing(Collections.nCopies(recorded.draws().size(), 0L)))
        : List.of();
  }

  private List<RecordedStep> removing(Predicate<Step> unwanted) {
    return steps.stream().filter(recorded -> !unwanted.test(recorded.step())).toList();
  }

  private boolean attempt(List<RecordedStep> candidate, boolean sameLengthWillDo) {
    if (budget.isSpent()) {
      return false;
    }
    Launch launch = Launch.of(subject, varier, Launch.recording(Recorder.Detail.STEPS));
    Simulator simulator = launch.simulator;
    long most = simulator.steps() + steps.size() - (sameLengthWillDo ? 0 : 1);
    StepFollower follower = new StepFollower(simulator, Timing.NATURAL);
    FaultAudit audit = new FaultAudit(simulator, most);
    follower.refereedBy(audit);
    boot.forEach(follower::takeExactly);
    for (int i = 0;
        i < candidate.size() && !simulator.hasFailed() && !follower.wasCalledOff();
        i++) {
      follower.offer(hurried ? candidate.get(i).at(0) : candidate.get(i), matching);
    }
    budget.spend(simulator.steps() + candidate.size() / 8);
    if (follower.wasCalledOff() || simulator.steps() > most || !audit.lastedAsAllowed()) {
      return false;
    }
    CheckRunner.run(simulator);
    Failure met = simulator.failure();
    if (!failure.isSameBugAs(met)) {
      if (met != null) {
        listener.met(met, null, simulator.steps());
      }
      return false;
    }
    List<RecordedStep> taken =
        RecordedStep.of(requireNonNull(simulator.recorder()).entries(), launch.scripted);
    adopt(taken);
    best = taken;
    budget.improved(simulator.steps());
    return true;
  }

  private void adopt(List<RecordedStep> all) {
    int booted = !all.isEmpty() && all.get(0).step() instanceof Step.Boot ? 1 : 0;
    boot = all.subList(0, booted);
    steps = all.subList(booted, all.size());
  }
}
