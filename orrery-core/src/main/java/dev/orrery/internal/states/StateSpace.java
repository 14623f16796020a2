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
 * A system's state space, with the tables that all workers share. Each reads it through a {@link
 * StateExpander}.
 */
public final class StateSpace {
  /**
   * Thrown when a property reads the messages in flight, in a search that assumed that none would.
   */
  public static final class InFlightMessagesRead extends Error {
    InFlightMessagesRead() {
      super(null, null, false, false);
    }
  }

  /**
   * Thrown when the system tells apart nodes that it has declared interchangeable. The message says
   * how.
   */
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

  public final SearchConfig config;
  public final ExplorationCoverage coverage;
  final ComponentTable components = new ComponentTable();
  final StateCapture capture;
  final List<Class<?>> nodeClasses;
  final SharedArrays sharedArrays = new SharedArrays();
  final @Nullable SymmetryReduction symmetry;
  final @Nullable SymmetryCheck symmetryCheck;

  /**
   * @param tracksLosses whether a lost message must be told from a late one, even if no rule says
   *     so
   */
  public StateSpace(Launch launch, boolean tracksLosses, boolean symmetric) {
    this.launch = launch;
    this.config = new SearchConfig(launch.machine, tracksLosses);
    this.coverage = new ExplorationCoverage(launch.machine);
    this.capture = new StateCapture(config, components);
    this.nodeClasses =
        launch.machine.world.slots.stream().<Class<?>>map(slot -> slot.node().getClass()).toList();
    this.symmetry =
        symmetric ? new SymmetryReduction(launch.machine.world, config, components) : null;
    this.symmetryCheck =
        symmetry == null
            ? null
            : new SymmetryCheck(symmetry, launch.machine.world, config, components);
    if (launch.isScripted()) {
      checkUnshared(launch.machine);
    }
  }

  /** Refuses a system whose properties or rules have changed what they were shown. */
  public void verifyUnchanged() {
    components.verifyUnchanged();
  }

  /** How symmetry has been checked, if it is used. */
  public Optional<String> symmetryChecked() {
    return Optional.ofNullable(symmetryCheck).map(SymmetryCheck::describe);
  }

  private void checkUnshared(Machine machine) {
    Set<Object> owned = StateCapture.nothingOwned();
    for (Slot slot : machine.world.slots) {
      if (capture.local(machine, slot, false).isUp) {
        StateCapture.claim(slot.name(), slot.node(), owned, "another node");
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
    machine.listener = config.isTimed() ? Listener.DEAF : NO_CLOCK;
    return machine;
  }
}
