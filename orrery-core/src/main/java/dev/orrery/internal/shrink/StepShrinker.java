package dev.orrery.internal.shrink;

import static java.util.Objects.requireNonNull;

import dev.orrery.Subject;
import dev.orrery.internal.follow.Follower;
import dev.orrery.internal.follow.Timing;
import dev.orrery.internal.follow.Wanted;
import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.world.Checks;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Parameters;
import dev.orrery.internal.world.Recorder;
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
 * Removes single steps from a run that breaks a safety property. The {@link Follower} puts back
 * what the world would not let be left out, and the {@link FaultAudit} rejects the rest.
 */
final class StepShrinker {
  /** Up to this length, every pair of steps is tried too. */
  private static final int PAIRS_UP_TO = 150;

  private final Subject subject;
  private final Parameters.Varier varier;
  private final Failure failure;
  private final Budget budget;
  private final ShrinkListener listener;
  private volatile @Nullable List<Wanted> best;

  /** The steps as last accepted, without the {@link Step.Boot} that always comes first. */
  private List<Wanted> steps = List.of();

  private List<Wanted> boot = List.of();
  private Follower.Manner manner = Follower.Manner.CHOOSY;

  /**
   * Whether each step is taken as early as it can be, so that removing one also removes its time.
   */
  private boolean hurried;

  StepShrinker(
      Subject subject,
      Parameters.Varier varier,
      Failure failure,
      Budget budget,
      ShrinkListener listener) {
    this.listener = listener;
    this.subject = subject;
    this.varier = varier;
    this.failure = failure;
    this.budget = budget;
  }

  @Nullable List<Wanted> best() {
    return best;
  }

  void shrink(List<Wanted> all) {
    adopt(all);
    // Watching and judging belong to the healed phase, which a safety failure does not need.
    List<Wanted> plain = removing(step -> step instanceof Step.Watch || step instanceof Step.Judge);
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
    for (Follower.Manner next : List.of(Follower.Manner.CHOOSY, Follower.Manner.EAGER)) {
      manner = next;
      hurry();
      removeByKind();
      Chunks.remove(() -> steps, fewer -> attempt(fewer, false), budget);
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
        List<Wanted> sooner = new ArrayList<>(steps);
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
    steps.forEach(wanted -> kinds.addAll(kindsOf(wanted.step())));
    for (String kind : kinds) {
      List<Wanted> fewer = removing(step -> kindsOf(step).contains(kind));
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
          attempt(Chunks.without(Chunks.without(steps, last, last + 1), first, first + 1), false);
        }
      }
      if (steps.size() < before) {
        return true;
      }
    }
    return false;
  }

  private static boolean isRoot(Wanted wanted) {
    return !(wanted.step() instanceof Step.OnMessage);
  }

  /** Makes the remaining steps plainer to read: round amounts, and draws of zero. */
  private void simplify() {
    for (int i = 0; i < steps.size(); i++) {
      for (Wanted simpler : simpler(steps.get(i))) {
        if (attempt(Chunks.replace(steps, i, simpler), true)) {
          break;
        }
      }
    }
  }

  private static List<Wanted> simpler(Wanted wanted) {
    if (wanted.step() instanceof Step.StepClock jump) {
      return Chunks.rounder(jump.nanos()).stream()
          .map(nanos -> wanted.taking(new Step.StepClock(jump.node(), nanos, jump.read())))
          .toList();
    } else if (wanted.step() instanceof Step.Crash crash && crash.point() != Step.Crash.NOW) {
      return List.of(
          wanted.taking(new Step.Crash(crash.node(), crash.powerLoss(), Step.Crash.NOW)));
    }
    boolean drew = wanted.draws().stream().anyMatch(draw -> draw != 0);
    return drew
        ? List.of(wanted.drawing(Collections.nCopies(wanted.draws().size(), 0L)))
        : List.of();
  }

  private List<Wanted> removing(Predicate<Step> unwanted) {
    return steps.stream().filter(wanted -> !unwanted.test(wanted.step())).toList();
  }

  private boolean attempt(List<Wanted> candidate, boolean sameLengthWillDo) {
    if (budget.isSpent()) {
      return false;
    }
    Launch launch = Launch.of(subject, varier, Launch.recording(Recorder.Detail.STEPS));
    Machine machine = launch.machine;
    long most = machine.steps() + steps.size() - (sameLengthWillDo ? 0 : 1);
    Follower follower = new Follower(machine, Timing.NATURAL);
    FaultAudit audit = new FaultAudit(machine, most);
    follower.refereedBy(audit);
    boot.forEach(follower::takeExactly);
    for (int i = 0; i < candidate.size() && !machine.hasFailed() && !follower.wasCalledOff(); i++) {
      follower.offer(hurried ? candidate.get(i).at(0) : candidate.get(i), manner);
    }
    budget.spend(machine.steps() + candidate.size() / 8);
    if (follower.wasCalledOff() || machine.steps() > most || !audit.lastedAsAllowed()) {
      return false;
    }
    Checks.run(machine);
    Failure met = machine.failure();
    if (!failure.isSameBugAs(met)) {
      if (met != null) {
        listener.met(met, null, machine.steps());
      }
      return false;
    }
    List<Wanted> taken = Wanted.of(requireNonNull(machine.recorder).entries(), launch.scripted);
    adopt(taken);
    best = taken;
    budget.improved(machine.steps());
    return true;
  }

  private void adopt(List<Wanted> all) {
    int booted = !all.isEmpty() && all.get(0).step() instanceof Step.Boot ? 1 : 0;
    boot = all.subList(0, booted);
    steps = all.subList(booted, all.size());
  }
}
