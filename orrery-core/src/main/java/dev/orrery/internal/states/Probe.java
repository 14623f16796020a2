package dev.orrery.internal.states;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Properties;
import dev.orrery.internal.world.Refusal;
import dev.orrery.internal.world.Watchdog;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One worker's view of the graph: it judges a state, and finds what follows it. */
public final class Probe {
  private static final int MOST_STARTS = 1 << 20;

  private final Space space;
  private final Bench bench;
  private final Stage stage;
  private final Edges edges;
  private final Mover mover;
  private final OutsideStateGuard guard;
  private boolean outOfBounds;

  /**
   * Make it on the thread that will use it, which is then watched for handlers that do not return.
   */
  public Probe(Space space) {
    this.space = space;
    this.stage = new Stage(space);
    Machine forHandlers = space.newMachine();
    this.guard = new OutsideStateGuard(List.of(forHandlers, stage.machine), space.nodeClasses);
    this.bench = new Bench(space, forHandlers, guard);
    this.edges = new Edges(space, stage);
    this.mover = new Mover(space, bench, stage, edges);
    Watchdog.watch(bench.machine);
  }

  /**
   * Does a job with this probe, and refuses a system that changes anything outside its nodes
   * meanwhile. No other thread may run the definition during it.
   */
  public void use(Consumer<Probe> job) {
    guard.reset();
    job.accept(this);
    guard.verify();
  }

  /** Does work, in the middle of a job, that runs the definition and drives another machine. */
  public <T> T aside(Supplier<T> work) {
    guard.verify();
    T result = work.get();
    guard.reset();
    Watchdog.watch(bench.machine);
    return result;
  }

  /**
   * Judges a state, and gives what it breaks. If that is nothing, its {@link #successors} are
   * ready.
   */
  public @Nullable Failure visit(int[] state, int length) {
    Failure failure = judge(state, length);
    if (failure != null || outOfBounds) {
      return failure;
    }
    mover.findAll();
    if (!edges.progresses && !stage.mayStop()) {
      edges.from(state, length);
      return Failure.violation(Failure.NO_DEADLOCK, "");
    }
    edges.remember();
    edges.successors.seal();
    return null;
  }

  private @Nullable Failure judge(int[] state, int length) {
    guard.afterState();
    if (space.symmetryCheck != null) {
      space.symmetryCheck.checkState(stage, state, length);
    }
    load(state, length);
    Failure failure = stage.judge();
    outOfBounds = failure == null && !stage.isWithinBounds();
    return failure;
  }

  private void load(int[] state, int length) {
    edges.from(state, length);
    stage.load(state, 0, length);
  }

  public Successors successors() {
    return edges.successors;
  }

  /** Whether something breaks inside a step from the state last visited. */
  public boolean hasBrokenStep() {
    return edges.breaks;
  }

  /**
   * A state in full.
   *
   * @param failure what it breaks, in which case it has no moves
   * @param outOfBounds whether it has no moves only because the bounds end here
   */
  public record View(@Nullable Failure failure, List<Move> moves, boolean outOfBounds) {}

  /** Visits a state, and writes down its moves. */
  public View view(int[] state) {
    List<Move> moves = new ArrayList<>();
    Failure failure =
        describing(moves, () -> Optional.ofNullable(visit(state, state.length))).orElse(null);
    if (failure != null) {
      return new View(failure, List.of(), false);
    }
    fillIn(moves);
    return new View(null, moves, outOfBounds);
  }

  /** Like a {@link View}, for one who will {@link #follow} a single prospect. */
  public record Glance(@Nullable Failure failure, List<Prospect> prospects, boolean outOfBounds) {}

  /** Judges a state and lists what can happen in it, as a rule without running any handler. */
  public Glance glance(int[] state) {
    Failure failure = judge(state, state.length);
    if (failure == null && !outOfBounds && !stage.mayStop()) {
      // Only the outcomes tell a deadlock from steps that change nothing.
      failure = visit(state, state.length);
    }
    return new Glance(
        failure, failure != null || outOfBounds ? List.of() : sift(state, Sieve.NONE), outOfBounds);
  }

  /** The ways in which a prospect can turn out. There are none if it changes nothing. */
  public List<Move> follow(int[] state, Prospect prospect) {
    List<Move> moves = new ArrayList<>();
    describing(moves, () -> sift(state, prospect.place()));
    edges.remember();
    edges.successors.seal();
    fillIn(moves);
    return moves;
  }

  private List<Prospect> sift(int[] state, int wanted) {
    Sieve sieve = new Sieve(wanted);
    load(state, state.length);
    edges.sieve = sieve;
    try {
      mover.findAll();
      return sieve.found;
    } finally {
      edges.sieve = null;
    }
  }

  /** Evaluates the cause, or else the effect, of a liveness property in a state. */
  public boolean holds(int property, boolean cause, int[] state) {
    stage.load(state, 0, state.length);
    Properties.Liveness liveness = stage.machine.properties.liveness.get(property);
    BooleanSupplier condition = cause ? liveness.cause() : liveness.effect();
    return condition == null || condition.getAsBoolean();
  }

  /**
   * The states to search from: where the script stopped, or each way in which the nodes can start.
   */
  public List<Start> starts() {
    int[] first = space.capture.state(space.launch.machine);
    List<Start> starts = List.of(new Start(first, 0, List.of()));
    for (int node = 0; node < space.scope.nodes && !space.launch.isScripted(); node++) {
      List<Start> next = new ArrayList<>();
      for (Start start : starts) {
        next.addAll(start.failure() == null ? withStarted(node, start) : List.of(start));
      }
      if (next.size() > MOST_STARTS) {
        throw new Refusal(
            "the nodes can start in more than "
                + Text.count(MOST_STARTS)
                + " ways; draw from smaller ranges");
      }
      starts = next;
    }
    return starts.stream().map(this::sealed).toList();
  }

  private List<Start> withStarted(int node, Start start) {
    Local local = space.items.local(start.state[node]);
    Step.Start step = new Step.Start(local.name.name());
    List<Move> moves = new ArrayList<>();
    edges.from(start.state, start.state.length);
    stage.load(start.state, 0, start.state.length);
    Outcome[] outcomes = bench.outcomes(local, null, step, -1);
    describing(
        moves,
        () -> {
          edges.add(Move.Kind.RECOVERY, null, step, outcomes, -1, Scope.FREE);
          return true;
        });
    fillIn(moves);
    return moves.stream()
        .map(
            move ->
                new Start(
                    move.target,
                    0,
                    Stream.concat(start.outcomes.stream(), Stream.of(requireNonNull(move.outcome)))
                        .toList()))
        .toList();
  }

  private Start sealed(Start start) {
    if (start.failure() != null) {
      return start;
    }
    Successors only = edges.successors;
    only.clear();
    only.begin(start.state, start.state.length, only.sumOf(start.state, start.state.length), -1, 0);
    only.end();
    if (!space.launch.isScripted()) {
      edges.remember();
    }
    only.seal();
    return new Start(only.get(0), only.prints()[0], start.outcomes);
  }

  private <T> T describing(List<Move> moves, Supplier<T> work) {
    edges.moves = moves;
    try {
      return work.get();
    } finally {
      edges.moves = null;
    }
  }

  private void fillIn(List<Move> moves) {
    int index = 0;
    for (Move move : moves) {
      if (move.failure() == null) {
        move.target = edges.successors.get(index);
        move.print = edges.successors.prints()[index++];
      }
    }
  }
}
