package dev.orrery.internal.states;

import dev.orrery.internal.launch.Launch;
import dev.orrery.internal.world.Listener;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Parameters;
import dev.orrery.internal.world.Refusal;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Watchdog;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The graph of one system's states, as far as it is known. Workers share it, each through a {@link
 * Probe}.
 */
public final class Space {
  /** A property has looked at the messages in flight, in a search that assumed that none would. */
  public static final class MessagesMatter extends Error {
    MessagesMatter() {
      super(null, null, false, false);
    }
  }

  /** The system tells apart nodes that it has declared interchangeable. The message says how. */
  public static final class NotSymmetric extends Error {
    NotSymmetric(String how) {
      super(how, null, false, false);
    }
  }

  private static final Listener NO_CLOCK =
      new Listener() {
        @Override
        public void clockRead(Slot slot) {
          throw new Refusal(
              "a clock is read, and an exhaustive search has none unless you give it one:"
                  + " add world.bounds().time(tick, horizon), or use timers alone");
        }
      };

  /** The system as its definition left it. */
  public final Launch launch;

  public final Scope scope;
  public final Coverage coverage;
  final Items items = new Items();
  final Capture capture;
  final List<Class<?>> nodeClasses;
  final SharedArrays sharedArrays = new SharedArrays();
  final @Nullable Symmetry symmetry;
  final @Nullable SymmetryCheck symmetryCheck;

  /**
   * @param watchesMessages whether a lost message must be told from a late one, even if no rule
   *     says so
   */
  public Space(Launch launch, boolean watchesMessages, boolean symmetric) {
    this.launch = launch;
    this.scope = new Scope(launch.machine, watchesMessages);
    this.coverage = new Coverage(launch.machine);
    this.capture = new Capture(scope, items);
    this.nodeClasses =
        launch.machine.world.slots.stream().<Class<?>>map(slot -> slot.node().getClass()).toList();
    this.symmetry = symmetric ? new Symmetry(launch.machine.world, scope, items) : null;
    this.symmetryCheck =
        symmetry == null ? null : new SymmetryCheck(symmetry, launch.machine.world, scope, items);
    if (launch.isScripted()) {
      checkUnshared(launch.machine);
    }
  }

  /** Refuses a system whose properties or rules have changed what they were shown. */
  public void verifyUnchanged() {
    items.verifyUnchanged();
  }

  /** How symmetry has been checked, if it is used. */
  public Optional<String> symmetryChecked() {
    return Optional.ofNullable(symmetryCheck).map(SymmetryCheck::describe);
  }

  private void checkUnshared(Machine machine) {
    Set<Object> owned = Capture.nothingOwned();
    for (Slot slot : machine.world.slots) {
      if (capture.local(machine, slot, false).isUp) {
        Capture.claim(slot.name(), slot.node(), owned, "another node");
      }
    }
  }

  /** A machine with the system's declarations, in which nothing has run. */
  Machine newMachine() {
    return forSearch(Launch.declarations(launch.subject).seal());
  }

  /** A machine for properties and bounds, which may read whatever a script has left behind. */
  Machine newMachineAfterScript() {
    if (!launch.isScripted()) {
      return newMachine();
    }
    Machine machine = Launch.of(launch.subject, Parameters.Varier.LEAST, unused -> {}).machine;
    Watchdog.rest();
    return forSearch(machine);
  }

  private Machine forSearch(Machine machine) {
    machine.checksProperties = false;
    machine.listener = scope.isTimed() ? Listener.DEAF : NO_CLOCK;
    return machine;
  }
}
