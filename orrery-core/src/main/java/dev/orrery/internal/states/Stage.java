package dev.orrery.internal.states;

import dev.orrery.Message;
import dev.orrery.NodeId;
import dev.orrery.TimerRule;
import dev.orrery.evidence.Evidence;
import dev.orrery.internal.world.Checks;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Properties;
import dev.orrery.internal.world.Refusal;
import dev.orrery.internal.world.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A worker's machine in which a whole state is set out for properties and rules to look at. No
 * handler runs here.
 */
final class Stage {
  final Machine machine;
  private final Space space;
  private final Scope scope;
  private final Items items;
  private final Slot[] slots;
  private final Properties properties;
  private final List<Properties.Named> unreached;
  private final Map<String, Optional<TimerRule>> timerRules = new HashMap<>();

  /** The ids of what is in place, so that only differences need be loaded. */
  private final int[] locals;

  private final int[] surroundings;
  private int memories = -1;

  private int[] data = {};
  private int from;
  private int to;

  Stage(Space space) {
    this.space = space;
    this.scope = space.scope;
    this.items = space.items;
    this.machine = space.newMachineAfterScript();
    this.slots = machine.world.slots.toArray(Slot[]::new);
    this.properties = machine.properties;
    this.unreached = new ArrayList<>(properties.sometimes);
    this.locals = IntStream.range(0, scope.nodes).map(node -> -1).toArray();
    this.surroundings = locals.clone();
    machine.world.inFlightSource = this::inFlight;
  }

  /** Sets out the state in a range of an array, which must stay as it is meanwhile. */
  @SuppressWarnings("ReferenceEquality")
  void load(int[] array, int start, int end) {
    if (data != array) {
      data = array;
    }
    from = start;
    to = end;
    for (int node = 0; node < locals.length; node++) {
      if (locals[node] != array[start + node]) {
        load(items.local(array[start + node]));
      }
    }
    if (memories != array[start + scope.memoriesAt]) {
      memories = array[start + scope.memoriesAt];
      List<Object> values = ((Memories) items.get(memories)).values;
      IntStream.range(0, values.size())
          .forEach(i -> properties.memories.get(i).restore(values.get(i)));
    }
  }

  private void load(Local local) {
    locals[local.index] = local.id;
    slots[local.index].node = local.node;
    machine.setTime(local.time);
    if (surroundings[local.index] != local.surroundings.id) {
      surroundings[local.index] = local.surroundings.id;
      local.surroundings.load(machine, slots[local.index], false);
    }
  }

  private List<Message> inFlight() {
    if (!scope.watchesMessages) {
      throw new Space.MessagesMatter();
    }
    List<Message> letters = new ArrayList<>(to - from - scope.lettersAt);
    for (int i = from + scope.lettersAt; i < to; i++) {
      letters.add(items.letter(data[i]));
    }
    return letters;
  }

  /** The first property that this state breaks, if any. */
  @Nullable Failure judge() {
    String current = "";
    try {
      for (int i = 0; i < properties.always.size(); i++) {
        current = properties.always.get(i).name();
        if (!properties.always.get(i).condition().getAsBoolean()) {
          return Failure.violation(current, "");
        }
      }
      for (int i = unreached.size() - 1; i >= 0; i--) {
        current = unreached.get(i).name();
        if (unreached.get(i).condition().getAsBoolean()) {
          space.coverage.mark(unreached.remove(i).name(), true);
        }
      }
    } catch (Refusal e) {
      throw e;
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      return violationOnly(Properties.thrownBy(current, e));
    }
    return scope.evidence.isEmpty() ? null : judge((Past) items.get(data[from + scope.pastAt]));
  }

  /** Whether every check passes the evidence of this state. */
  boolean passesChecks() {
    return scope.evidence.isEmpty() || judge((Past) items.get(data[from + scope.pastAt])) == null;
  }

  private @Nullable Failure judge(Past past) {
    List<Failure> known = past.failures;
    if (known == null) {
      List<Failure> failures = new ArrayList<>();
      Evidence evidence = past.evidence();
      properties.checks.forEach(
          (name, check) ->
              space.coverage.checked(name, Checks.run(name, check, evidence, failures::add)));
      known = List.copyOf(failures);
      past.failures = known;
    }
    return known.isEmpty() ? null : violationOnly(known.get(0));
  }

  private static Failure violationOnly(Failure failure) {
    if (!failure.isViolation()) {
      throw new Refusal(failure.reason());
    }
    return failure;
  }

  boolean isWithinBounds() {
    List<BooleanSupplier> within = machine.world.bounds.within;
    for (int i = 0; i < within.size(); i++) {
      if (!within.get(i).getAsBoolean()) {
        return false;
      }
    }
    return true;
  }

  boolean mayStop() {
    BooleanSupplier finished = machine.world.bounds.finished;
    return finished == null || finished.getAsBoolean();
  }

  /** Whether a rule covers a node, and its condition holds for it. */
  boolean permits(int rule, int node) {
    return Declarations.permits(machine.world.faults.get(rule), slots[node]);
  }

  /** Whether a timer's rule makes it wait for a message in flight. */
  boolean waits(NodeId owner, String timer) {
    TimerRule rule =
        timerRules
            .computeIfAbsent(timer, name -> Optional.ofNullable(machine.world.timerRule(name)))
            .orElse(null);
    for (int i = from + scope.lettersAt; rule != null && i < to; i++) {
      if (rule.waitsFor(owner, timer, items.letter(data[i]))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Updates the history variables for the state that is set out, and gives the id of their new
   * values.
   */
  int remember() {
    List<Object> before = ((Memories) items.get(memories)).values;
    boolean changed = false;
    for (int i = 0; i < before.size(); i++) {
      Properties.Memory<?> memory = properties.memories.get(i);
      memory.update();
      changed |= !before.get(i).equals(memory.get());
    }
    memories = changed ? space.capture.memories(machine).id : memories;
    return memories;
  }
}
