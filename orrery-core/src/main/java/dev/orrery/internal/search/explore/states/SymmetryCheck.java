package dev.orrery.internal.search.explore.states;

import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.PropertyMonitor;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.StateFingerprint;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks that a system treats its interchangeable nodes alike, on which the merging of states
 * relies. Every step that the search runs is also run renamed, and must give the renamed outcomes;
 * every state that it visits is also judged renamed, and must get the same answers.
 *
 * <p>A difference is thrown as {@link StateSpace.NotSymmetric}.
 */
final class SymmetryCheck {
  private static final int UNCHANGED = -1;

  private final Renamings renamings;
  private final Declarations world;
  private final SearchConfig config;
  private final ComponentTable components;

  SymmetryCheck(
      SymmetryReduction symmetry,
      Declarations world,
      SearchConfig config,
      ComponentTable components) {
    this.renamings = new Renamings(symmetry, world, config, components);
    this.world = world;
    this.config = config;
    this.components = components;
  }

  String describe() {
    return renamings.areAll
        ? "holds under every renaming"
        : "holds under each swap of two nodes and a sample of other renamings, "
            + Text.count(renamings.count())
            + " in all";
  }

  /** Checks that the same timers, actions and faults are possible at a renamed node. */
  void checkLocalEvents(
      LocalState local, LocalEvent[] events, Function<LocalState, LocalEvent[]> list) {
    Map<LocalState, Long> known = new HashMap<>();
    for (int i = 0; i < renamings.count(); i++) {
      int renaming = i;
      require(
          renaming,
          () -> "the condition of an action",
          () ->
              digest(events, renaming)
                  == known.computeIfAbsent(
                      image(renaming, local), other -> digest(list.apply(other), UNCHANGED)));
    }
  }

  private long digest(LocalEvent[] events, int renaming) {
    long sum = 0;
    for (LocalEvent event : events) {
      sum += Mix.of(Mix.of(event.counter, event.rule), fingerprint(event.step, renaming));
    }
    return sum;
  }

  /** Checks that a renamed step has the renamed outcomes. */
  void checkStep(
      TransitionEvaluator.StepInput input,
      StepOutcome[] outcomes,
      Function<TransitionEvaluator.StepInput, StepOutcome[]> run) {
    if (!input.local().environment.status.everStarted()) {
      // Nodes may start differently, as long as they behave alike from then on.
      return;
    }
    Map<TransitionEvaluator.StepInput, Set<Long>> known = new HashMap<>();
    known.put(input, digests(outcomes, UNCHANGED));
    for (int i = 0; i < renamings.count(); i++) {
      int renaming = i;
      require(
          renaming,
          () -> "the step '" + input.describe() + "'",
          () ->
              digests(outcomes, renaming)
                  .equals(
                      known.computeIfAbsent(
                          image(renaming, input), other -> digests(run.apply(other), UNCHANGED))));
    }
  }

  private TransitionEvaluator.StepInput image(int renaming, TransitionEvaluator.StepInput input) {
    LocalState peer = input.peer();
    InternedMessage message = input.message();
    Step.OnNode step = input.step();
    return new TransitionEvaluator.StepInput(
        image(renaming, input.local()),
        peer == null ? null : image(renaming, peer),
        message == null ? null : components.message(renamings.component(renaming, message.id)),
        step == null ? null : renamings.value(renaming, step),
        input.rule());
  }

  private LocalState image(int renaming, LocalState local) {
    return components.local(renamings.component(renaming, local.id));
  }

  private Set<Long> digests(StepOutcome[] outcomes, int renaming) {
    return Stream.of(outcomes).map(each -> digest(each, renaming)).collect(Collectors.toSet());
  }

  /**
   * Hashes an outcome under a renaming. The order of messages counts only within a FIFO channel.
   */
  private long digest(StepOutcome outcome, int renaming) {
    StepOutcome.Effects effects = outcome.effects;
    Failure failure = effects.failure();
    if (failure != null) {
      return Mix.text(failure.property());
    }
    long sum = 0;
    if (outcome.addsEvidence() || !outcome.marked.isEmpty()) {
      sum = fingerprint(List.of(effects.marks(), effects.events(), outcome.marked), renaming);
    }
    for (StepOutcome.Injected fault : outcome.nondeterminism.faults()) {
      sum += Mix.of(fault.rule(), node(renaming, fault.node()));
    }
    for (LocalState local : effects.locals()) {
      sum += components.get(component(renaming, local.id)).fingerprint;
    }
    Map<Integer, Integer> ahead = new HashMap<>();
    for (InternedMessage message : effects.sent()) {
      int place = message.ordered ? ahead.merge(message.channel.index(), 1, Integer::sum) : 0;
      sum += Mix.of(components.get(component(renaming, message.id)).fingerprint, place);
    }
    return sum;
  }

  /** Checks the properties, bounds and rules of a state. It leaves another state loaded. */
  void checkState(PropertyEvaluator propertyEvaluator, int[] state, int length) {
    propertyEvaluator.load(state, 0, length);
    List<StateQuery> questions = questions(propertyEvaluator, state);
    long[] answers = new long[questions.size()];
    Arrays.setAll(answers, i -> answer(questions.get(i), UNCHANGED));
    int[] renamed = Arrays.copyOf(state, config.tracksLosses ? length : config.messagesAt);
    for (int renaming = 0; renaming < renamings.count(); renaming++) {
      if (rename(renaming, state, renamed)) {
        propertyEvaluator.load(renamed, 0, renamed.length);
        for (int i = 0; i < answers.length; i++) {
          if (questions.get(i).expected(answers[i], renaming)
              != answer(questions.get(i), renaming)) {
            throw difference(renaming, questions.get(i).asker());
          }
        }
      }
    }
  }

  /** Renames a state into an array, and says whether the result needs to be checked. */
  private boolean rename(int renaming, int[] state, int[] result) {
    try {
      for (int place = 0; place < result.length; place++) {
        if (place != config.usageAt) {
          int target = place < config.nodes ? renamings.node(renaming, place) : place;
          result[target] = renamings.component(renaming, state[place]);
        }
      }
    } catch (RuntimeException e) {
      throw difference(renaming, "a constructor or a comparator in the state");
    }
    // A rule about one node is asked about another after a renaming, even of a symmetric state.
    return !Arrays.equals(state, 0, result.length, result, 0, result.length)
        || world.timerRules.exist()
        || !world.faults.isEmpty()
        || !world.properties.memories().isEmpty();
  }

  /**
   * A property, bound or rule to evaluate on the loaded state, given the renaming that led to it.
   */
  private final class StateQuery {
    private final String kind;
    private final String name;
    private final IntUnaryOperator ask;
    private final boolean answersWithItem;

    StateQuery(String kind, String name, boolean answersWithItem, IntUnaryOperator ask) {
      this.kind = kind;
      this.name = name;
      this.answersWithItem = answersWithItem;
      this.ask = ask;
    }

    String asker() {
      return name.isEmpty() ? kind : kind + " '" + name + "'";
    }

    long expected(long answer, int renaming) {
      return answersWithItem && answer >= 0 ? renamings.component(renaming, (int) answer) : answer;
    }
  }

  private List<StateQuery> questions(PropertyEvaluator propertyEvaluator, int[] state) {
    List<StateQuery> questions = new ArrayList<>();
    PropertyMonitor properties = propertyEvaluator.simulator.properties;
    for (List<PropertyMonitor.Named> named :
        List.of(properties.alwaysProperties(), properties.sometimesProperties())) {
      named.forEach(each -> questions.add(whether("the property", each.name(), each.condition())));
    }
    questions.add(whether("a check", "", propertyEvaluator::passesChecks));
    questions.add(
        whether("the condition of bounds().within", "", propertyEvaluator::isWithinBounds));
    questions.add(whether("the condition of noDeadlockUntil", "", propertyEvaluator::mayStop));
    for (int node = 0; node < config.nodes; node++) {
      addQuestionsAbout(components.local(state[node]), propertyEvaluator, questions);
    }
    if (!properties.memories().isEmpty()) {
      // It comes last, since it changes the loaded state.
      questions.add(
          new StateQuery("a history variable", "", true, renaming -> propertyEvaluator.remember()));
    }
    return questions;
  }

  private void addQuestionsAbout(
      LocalState local, PropertyEvaluator propertyEvaluator, List<StateQuery> questions) {
    for (int i = 0; i < world.faults.size(); i++) {
      int rule = i;
      if (world.faults.get(rule).when() != null) {
        IntUnaryOperator ask = r -> propertyEvaluator.permits(rule, node(r, local.index)) ? 1 : 0;
        questions.add(new StateQuery("the condition of a fault", "", false, ask));
      }
    }
    for (int i = 0; world.timerRules.exist() && i < local.environment.timerStates.size(); i++) {
      String timer = local.environment.timerStates.get(i).name();
      IntUnaryOperator ask =
          r -> {
            String renamed = r == UNCHANGED ? timer : renamings.text(r).apply(timer);
            return propertyEvaluator.waits(world.nodes.get(node(r, local.index)).id(), renamed)
                ? 1
                : 0;
          };
      questions.add(new StateQuery("the rule of the timer", timer, false, ask));
    }
  }

  private StateQuery whether(String kind, String name, BooleanSupplier condition) {
    return new StateQuery(kind, name, false, renaming -> condition.getAsBoolean() ? 1 : 0);
  }

  private static long answer(StateQuery question, int renaming) {
    try {
      return question.ask.applyAsInt(renaming);
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      // The search itself reports this, if it meets it in a state that is real.
      return -1;
    }
  }

  private void require(int renaming, Supplier<String> what, BooleanSupplier alike) {
    try {
      if (!alike.getAsBoolean()) {
        throw difference(renaming, what.get());
      }
    } catch (RuntimeException e) {
      throw difference(renaming, what.get());
    }
  }

  private StateSpace.NotSymmetric difference(int renaming, String what) {
    return new StateSpace.NotSymmetric(what + " tells " + renamings.describe(renaming));
  }

  private int node(int renaming, int node) {
    return renaming == UNCHANGED ? node : renamings.node(renaming, node);
  }

  private int component(int renaming, int id) {
    return renaming == UNCHANGED ? id : renamings.component(renaming, id);
  }

  private long fingerprint(Object value, int renaming) {
    return renaming == UNCHANGED
        ? StateFingerprint.of(value)
        : StateFingerprint.renamed(value, renamings.text(renaming));
  }
}
