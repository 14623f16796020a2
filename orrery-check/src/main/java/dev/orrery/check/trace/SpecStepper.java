package dev.orrery.check.trace;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Texts;
import dev.orrery.check.internal.Values;
import dev.orrery.internal.util.spec.Parts;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a spec through claims. Each instance serves one search, and counts its work. */
final class SpecStepper<S> {
  /**
   * A state, and the way there.
   *
   * @param actions those taken since the last event, each a name or a record of arguments
   */
  record Reached<S>(S state, List<Object> actions) {}

  private final Parts<S> spec;
  private final Map<String, List<Parts.Transition<S>>> byName = new HashMap<>();
  private long work;

  /** Receives the reasons for failures, which are put into words only when somebody listens. */
  private @Nullable Consumer<Mismatch> listener;

  SpecStepper(Parts<S> spec) {
    this.spec = spec;
    spec.actions()
        .forEach(
            action -> byName.computeIfAbsent(action.name(), n -> new ArrayList<>()).add(action));
  }

  /** The number of states made and claims tried. */
  long work() {
    return work;
  }

  /** Every way in which a claim can hold from a state. */
  List<Reached<S>> follow(S state, Claim<S> claim) {
    work++;
    return follow(List.of(new Reached<>(state, List.of())), claim.stages());
  }

  /** The most telling reason why a claim does not hold from a state. */
  Mismatch diagnose(S state, Claim<S> claim) {
    List<Mismatch> reasons = new ArrayList<>();
    listener = reasons::add;
    follow(state, claim);
    listener = null;
    return reasons.stream()
        .min(Comparator.comparingInt(Mismatch::distance))
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "the spec or a rule answers differently when asked again"));
  }

  private List<Reached<S>> follow(List<Reached<S>> from, List<Claim.Stage<S>> stages) {
    List<Reached<S>> current = from;
    for (int at = 0; at < stages.size() && !current.isEmpty(); at++) {
      List<Reached<S>> next = new ArrayList<>();
      Claim.Stage<S> stage = stages.get(at);
      if (stage instanceof Claim.Take<S> take) {
        current.forEach(reached -> takeAny(reached, take.actions().apply(reached.state), next));
      } else if (stage instanceof Claim.Either<S> either) {
        for (Claim<S> way : either.ways()) {
          next.addAll(follow(current, way.stages()));
        }
      } else {
        int first = at;
        while (at + 1 < stages.size() && stages.get(at + 1) instanceof Claim.Show) {
          at++;
        }
        List<Claim.Stage<S>> shown = stages.subList(first, at + 1);
        current.stream().filter(reached -> agrees(reached.state, shown)).forEach(next::add);
      }
      current = next;
    }
    return current;
  }

  /** Every state that one of the named actions leads to. */
  List<Reached<S>> successors(S state, List<String> actions) {
    List<Reached<S>> next = new ArrayList<>();
    takeAny(new Reached<>(state, List.of()), actions, next);
    return next;
  }

  private void takeAny(Reached<S> from, Iterable<?> actions, List<Reached<S>> into) {
    int before = into.size();
    for (Object action : actions) {
      String name = action instanceof String text ? text : action.getClass().getSimpleName();
      List<Parts.Transition<S>> transitions = byName.get(name);
      if (transitions == null) {
        throw BadInputException.unknown("action of the spec", name, new TreeSet<>(byName.keySet()));
      }
      for (Parts.Transition<S> transition : transitions) {
        for (S state : next(transition, from.state, action)) {
          work++;
          if (isAllowed(state, action)) {
            List<Object> taken = new ArrayList<>(from.actions);
            taken.add(action);
            into.add(new Reached<>(state, taken));
          }
        }
      }
    }
    if (listener != null && into.size() == before) {
      List<String> names = new ArrayList<>();
      actions.forEach(action -> names.add(describe(action)));
      listener.accept(new Mismatch.Disabled(names, Text.of(from.state)));
    }
  }

  private Iterable<S> next(Parts.Transition<S> transition, S state, Object action) {
    if (action instanceof String) {
      return transition.next().apply(state);
    }
    Parts.Arguments<S, ?> general = transition.arguments();
    if (general != null && general.type().isInstance(action)) {
      return withArguments(general, state, action);
    }
    throw new BadInputException(
        "the spec's action "
            + transition.name()
            + " does not take a "
            + action.getClass().getName());
  }

  private <A extends Record> Iterable<S> withArguments(
      Parts.Arguments<S, A> action, S state, Object arguments) {
    return action.next().apply(state, action.type().cast(arguments));
  }

  /** Whether a state meets every {@code always} of the spec. */
  boolean isAllowed(S state, Object action) {
    for (Parts.Condition<S> condition : spec.always()) {
      if (!condition.holds().test(state)) {
        if (listener != null) {
          listener.accept(new Mismatch.Breaks(describe(action), condition.name(), Text.of(state)));
        }
        return false;
      }
    }
    return true;
  }

  private boolean agrees(S state, List<Claim.Stage<S>> shown) {
    List<Mismatch.Difference> differences = new ArrayList<>();
    for (Claim.Stage<S> stage : shown) {
      Claim.Show<S> show = (Claim.Show<S>) stage;
      Object actual = show.read().apply(state);
      if (!Objects.equals(actual, show.logged())
          && !Objects.equals(Values.numeric(actual), Values.numeric(show.logged()))) {
        if (listener == null) {
          return false;
        }
        differences.addAll(Differences.between(show.field(), show.logged(), actual));
      }
    }
    if (listener != null && !differences.isEmpty()) {
      listener.accept(new Mismatch.Fields(differences, Text.of(state)));
    }
    return differences.isEmpty();
  }

  static String describe(Object action) {
    return action instanceof String name ? name : Texts.shortened(Text.of(action));
  }
}
