package dev.orrery.internal.states;

import dev.orrery.internal.values.Fingerprint;
import dev.orrery.internal.values.Mix;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Properties;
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
 * <p>A difference is thrown as {@link Space.NotSymmetric}.
 */
final class SymmetryCheck {
  private static final int UNCHANGED = -1;

  private final Renamings renamings;
  private final Declarations world;
  private final Scope scope;
  private final Items items;

  SymmetryCheck(Symmetry symmetry, Declarations world, Scope scope, Items items) {
    this.renamings = new Renamings(symmetry, world, scope, items);
    this.world = world;
    this.scope = scope;
    this.items = items;
  }

  String describe() {
    return renamings.areAll
        ? "holds under every renaming"
        : "holds under each swap of two nodes and a sample of other renamings, "
            + Text.count(renamings.count())
            + " in all";
  }

  /** Checks that the same timers, actions and faults are possible at a renamed node. */
  void checkOptions(Local local, Option[] options, Function<Local, Option[]> list) {
    Map<Local, Long> known = new HashMap<>();
    for (int i = 0; i < renamings.count(); i++) {
      int renaming = i;
      require(
          renaming,
          () -> "the condition of an action",
          () ->
              digest(options, renaming)
                  == known.computeIfAbsent(
                      image(renaming, local), other -> digest(list.apply(other), UNCHANGED)));
    }
  }

  private long digest(Option[] options, int renaming) {
    long sum = 0;
    for (Option option : options) {
      sum += Mix.of(Mix.of(option.counter, option.rule), print(option.step, renaming));
    }
    return sum;
  }

  /** Checks that a renamed step has the renamed outcomes. */
  void checkStep(Bench.Trial trial, Outcome[] outcomes, Function<Bench.Trial, Outcome[]> run) {
    if (!trial.local().surroundings.life.everStarted()) {
      // Nodes may start differently, as long as they behave alike from then on.
      return;
    }
    Map<Bench.Trial, Set<Long>> known = new HashMap<>();
    known.put(trial, digests(outcomes, UNCHANGED));
    for (int i = 0; i < renamings.count(); i++) {
      int renaming = i;
      require(
          renaming,
          () -> "the step '" + trial.describe() + "'",
          () ->
              digests(outcomes, renaming)
                  .equals(
                      known.computeIfAbsent(
                          image(renaming, trial), other -> digests(run.apply(other), UNCHANGED))));
    }
  }

  private Bench.Trial image(int renaming, Bench.Trial trial) {
    Local peer = trial.peer();
    Letter letter = trial.letter();
    Step.OnNode step = trial.step();
    return new Bench.Trial(
        image(renaming, trial.local()),
        peer == null ? null : image(renaming, peer),
        letter == null ? null : items.letter(renamings.item(renaming, letter.id)),
        step == null ? null : renamings.value(renaming, step),
        trial.rule());
  }

  private Local image(int renaming, Local local) {
    return items.local(renamings.item(renaming, local.id));
  }

  private Set<Long> digests(Outcome[] outcomes, int renaming) {
    return Stream.of(outcomes).map(each -> digest(each, renaming)).collect(Collectors.toSet());
  }

  /** The order of messages counts only within a link that keeps it. */
  private long digest(Outcome outcome, int renaming) {
    Outcome.Effects effects = outcome.effects;
    Failure failure = effects.failure();
    if (failure != null) {
      return Mix.text(failure.property());
    }
    long sum = 0;
    if (outcome.addsEvidence() || !outcome.marked.isEmpty()) {
      sum = print(List.of(effects.marks(), effects.events(), outcome.marked), renaming);
    }
    for (Outcome.Injected fault : outcome.luck.faults()) {
      sum += Mix.of(fault.rule(), node(renaming, fault.node()));
    }
    for (Local local : effects.locals()) {
      sum += items.get(item(renaming, local.id)).print;
    }
    Map<Integer, Integer> ahead = new HashMap<>();
    for (Letter letter : effects.sent()) {
      int place = letter.ordered ? ahead.merge(letter.lane.index(), 1, Integer::sum) : 0;
      sum += Mix.of(items.get(item(renaming, letter.id)).print, place);
    }
    return sum;
  }

  /** Checks all that looks at a whole state. It leaves another state on the stage. */
  void checkState(Stage stage, int[] state, int length) {
    stage.load(state, 0, length);
    List<Question> questions = questions(stage, state);
    long[] answers = new long[questions.size()];
    Arrays.setAll(answers, i -> answer(questions.get(i), UNCHANGED));
    int[] renamed = Arrays.copyOf(state, scope.watchesMessages ? length : scope.lettersAt);
    for (int renaming = 0; renaming < renamings.count(); renaming++) {
      if (rename(renaming, state, renamed)) {
        stage.load(renamed, 0, renamed.length);
        for (int i = 0; i < answers.length; i++) {
          if (questions.get(i).expected(answers[i], renaming)
              != answer(questions.get(i), renaming)) {
            throw difference(renaming, questions.get(i).asker());
          }
        }
      }
    }
  }

  /** Says whether the result differs from the state. */
  private boolean rename(int renaming, int[] state, int[] result) {
    try {
      for (int place = 0; place < result.length; place++) {
        if (place != scope.countsAt) {
          int target = place < scope.nodes ? renamings.node(renaming, place) : place;
          result[target] = renamings.item(renaming, state[place]);
        }
      }
    } catch (RuntimeException e) {
      throw difference(renaming, "a constructor or a comparator in the state");
    }
    // A rule about one node is asked about another after a renaming, even of a symmetric state.
    return !Arrays.equals(state, 0, result.length, result, 0, result.length)
        || world.hasTimerRules()
        || !world.faults.isEmpty()
        || !world.properties.memories.isEmpty();
  }

  /** Something that is asked of the state on the stage, given the renaming that led to it. */
  private final class Question {
    private final String kind;
    private final String name;
    private final IntUnaryOperator ask;
    private final boolean answersWithItem;

    Question(String kind, String name, boolean answersWithItem, IntUnaryOperator ask) {
      this.kind = kind;
      this.name = name;
      this.answersWithItem = answersWithItem;
      this.ask = ask;
    }

    String asker() {
      return name.isEmpty() ? kind : kind + " '" + name + "'";
    }

    long expected(long answer, int renaming) {
      return answersWithItem && answer >= 0 ? renamings.item(renaming, (int) answer) : answer;
    }
  }

  private List<Question> questions(Stage stage, int[] state) {
    List<Question> questions = new ArrayList<>();
    Properties properties = stage.machine.properties;
    for (List<Properties.Named> named : List.of(properties.always, properties.sometimes)) {
      named.forEach(each -> questions.add(whether("the property", each.name(), each.condition())));
    }
    questions.add(whether("a check", "", stage::passesChecks));
    questions.add(whether("the condition of bounds().within", "", stage::isWithinBounds));
    questions.add(whether("the condition of noDeadlockUntil", "", stage::mayStop));
    for (int node = 0; node < scope.nodes; node++) {
      addQuestionsAbout(items.local(state[node]), stage, questions);
    }
    if (!properties.memories.isEmpty()) {
      // It comes last, since it changes what the stage shows.
      questions.add(new Question("a history variable", "", true, renaming -> stage.remember()));
    }
    return questions;
  }

  private void addQuestionsAbout(Local local, Stage stage, List<Question> questions) {
    for (int i = 0; i < world.faults.size(); i++) {
      int rule = i;
      if (world.faults.get(rule).when() != null) {
        IntUnaryOperator ask = r -> stage.permits(rule, node(r, local.index)) ? 1 : 0;
        questions.add(new Question("the condition of a fault", "", false, ask));
      }
    }
    for (int i = 0; world.hasTimerRules() && i < local.surroundings.alarms.size(); i++) {
      String timer = local.surroundings.alarms.get(i).name();
      IntUnaryOperator ask =
          r -> {
            String renamed = r == UNCHANGED ? timer : renamings.text(r).apply(timer);
            return stage.waits(world.slots.get(node(r, local.index)).id(), renamed) ? 1 : 0;
          };
      questions.add(new Question("the rule of the timer", timer, false, ask));
    }
  }

  private Question whether(String kind, String name, BooleanSupplier condition) {
    return new Question(kind, name, false, renaming -> condition.getAsBoolean() ? 1 : 0);
  }

  private static long answer(Question question, int renaming) {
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

  private Space.NotSymmetric difference(int renaming, String what) {
    return new Space.NotSymmetric(what + " tells " + renamings.describe(renaming));
  }

  private int node(int renaming, int node) {
    return renaming == UNCHANGED ? node : renamings.node(renaming, node);
  }

  private int item(int renaming, int id) {
    return renaming == UNCHANGED ? id : renamings.item(renaming, id);
  }

  private long print(Object value, int renaming) {
    return renaming == UNCHANGED
        ? Fingerprint.of(value)
        : Fingerprint.renamed(value, renamings.text(renaming));
  }
}
