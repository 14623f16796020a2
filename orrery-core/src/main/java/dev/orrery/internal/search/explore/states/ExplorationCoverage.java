package dev.orrery.internal.search.explore.states;

import dev.orrery.Node;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.ConnectionEvent;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.EvidenceLog;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.OperationAudit;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.result.Steps;
import dev.orrery.internal.spi.Requirements;
import dev.orrery.internal.util.values.Shape;
import dev.orrery.trace.Step;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The coverage of a search: which goals, checks, actions, timers, messages and faults it has used.
 */
public final class ExplorationCoverage {
  private static final List<String> HANDLERS =
      List.of("onTimer", "onTimeout", "onDisconnect", "onConnect");

  private final Declarations world;
  private final Map<String, Boolean> reached = new ConcurrentHashMap<>();
  private final Map<String, Boolean> checked = new ConcurrentHashMap<>();
  private final Map<String, String> gaveUp = new ConcurrentHashMap<>();
  private final Set<String> possible = ConcurrentHashMap.newKeySet();
  private final Set<String> taken = ConcurrentHashMap.newKeySet();

  /** Each function of a checked history, and whether a client has ended it. */
  private final Map<String, Boolean> ended = new ConcurrentHashMap<>();

  private final Set<String> timers = ConcurrentHashMap.newKeySet();

  /** What a pass needs to have happened, by the words for its absence, and whether it has. */
  private final Map<String, Boolean> expected = new LinkedHashMap<>();

  private final Requirements ofScript = new Requirements();

  final Set<String> noticed = ConcurrentHashMap.newKeySet();
  final ExploredFaults faults;
  final CutOffSteps cutOffSteps = new CutOffSteps();

  private final boolean canFail;

  private volatile boolean wrote;
  private volatile boolean invoked;

  ExplorationCoverage(Simulator start) {
    this.world = start.world;
    this.canFail = start.properties.canFail();
    this.faults = new ExploredFaults(world);
    ofScript.add(start.requirements);
    noticed.addAll(start.noticed());
    reached.putAll(start.properties.reached());
    start.properties.checks().keySet().forEach(name -> checked.put(name, false));
    world.actions.forEach(action -> possible.add("action " + action.name));
    for (NodeState node : world.nodes) {
      timers.addAll(node.timers().keySet());
      Stream.of(node.node().getClass().getMethods())
          .filter(
              method ->
                  HANDLERS.contains(method.getName()) && method.getDeclaringClass() != Node.class)
          .forEach(method -> possible.add(handler(node, method.getName())));
    }
  }

  void mark(String property, boolean holds) {
    reached.merge(property, holds, Boolean::logicalOr);
  }

  void checked(String name, Finding finding) {
    checked.merge(name, finding.kind() == Finding.Kind.PASSED, Boolean::logicalOr);
    if (finding.kind() == Finding.Kind.INCONCLUSIVE) {
      gaveUp.merge(name, finding.reason(), BinaryOperator.minBy(Comparator.naturalOrder()));
    }
  }

  void cover(StepOutcome outcome, @Nullable InternedMessage message, Step.@Nullable OnNode step) {
    outcome.covered = true;
    outcome.marked.forEach(this::mark);
    coverOperations(outcome, step);
    outcome.nondeterminism.faults().forEach(fault -> faults.wasPossible(fault.rule()));
    for (InternedMessage sent : outcome.effects.sent()) {
      expect(sent.payload().getClass());
      faults.sent(sent.channel);
    }
    if (message != null) {
      faults.delivered(message);
      faults.sent(message.channel);
    }
    for (LocalState local : outcome.effects.locals()) {
      NodeState node = world.nodes.get(local.index);
      if (local.environment.hasInvoked()) {
        invoked = true;
      }
      if (local.environment.hasWritten) {
        wrote = true;
        faults.hadEffect(StandardFault.DISK_FULL, local.index);
      }
      for (NodeEnvironment.TimerState timer : local.environment.timerStates) {
        timers.add(timer.name());
        if (timer.setting().operation() == 0) {
          possible.add("timer " + timer.name());
        }
      }
      if (message != null) {
        coverDelivery(node, message.payload());
      } else {
        coverStep(node, step);
      }
    }
  }

  private void coverOperations(StepOutcome outcome, Step.@Nullable OnNode step) {
    boolean interrupted =
        step instanceof Step.Crash || isTimeout(step) || !outcome.nondeterminism.faults().isEmpty();
    for (EvidenceLog.Mark mark : outcome.effects.marks()) {
      boolean byClient =
          mark.ending() == History.Ending.UNKNOWN ? !interrupted : mark.ending() != null;
      ended.merge(mark.call().function(), byClient, Boolean::logicalOr);
    }
  }

  private static boolean isTimeout(Step.@Nullable OnNode step) {
    return step instanceof Step.Fire fire && fire.timer().startsWith(Steps.TIMEOUT);
  }

  private void coverDelivery(NodeState node, Object payload) {
    taken.add("message " + payload.getClass().getSimpleName());
    if (payload instanceof ConnectionEvent) {
      taken.add(handler(node, "onDisconnect"));
    }
    if (payload instanceof ConnectionEvent.Reopened) {
      taken.add(handler(node, "onConnect"));
    }
  }

  private void coverStep(NodeState node, Step.@Nullable OnNode step) {
    if (step instanceof Step.Act act) {
      taken.add("action " + act.action());
    } else if (step instanceof Step.Fire fire) {
      taken.add("timer " + fire.timer());
      taken.add(handler(node, isTimeout(fire) ? "onTimeout" : "onTimer"));
    } else if (step instanceof Step.Disconnect || step instanceof Step.Reconnect) {
      taken.add(handler(node, step instanceof Step.Disconnect ? "onDisconnect" : "onConnect"));
    }
  }

  /** Notes a type of message as possible, and with it the other members of its sealed interface. */
  private void expect(Class<?> message) {
    if (!ConnectionEvent.class.isAssignableFrom(message)
        && possible.add("message " + message.getSimpleName())) {
      Stream.of(message.getInterfaces())
          .filter(Class::isSealed)
          .flatMap(type -> Stream.of(type.getPermittedSubclasses()))
          .filter(sibling -> !sibling.isInterface())
          .forEach(sibling -> possible.add("message " + sibling.getSimpleName()));
    }
  }

  private static String handler(NodeState node, String method) {
    return Shape.of(node.node()).name() + "." + method;
  }

  /**
   * Notes something without which a pass would be empty.
   *
   * @param complaint what to tell the user if it happens under no values of the parameters
   */
  public synchronized void require(String complaint, boolean happened) {
    expected.merge(complaint, happened, Boolean::logicalOr);
  }

  /** Notes, once the search has ended, whether each declared fault, bound and rule was used. */
  public void requireDeclarations() {
    faults.expectations().forEach(this::require);
    if (invoked) {
      require(OperationAudit.UNJUDGED, canFail);
    }
    new TreeMap<>(ended)
        .forEach((function, was) -> require(OperationAudit.neverEnded(function), was));
    for (String prefix : new TreeSet<>(world.timerRules.prefixes())) {
      require(
          "no timer is ever set whose name starts with '"
              + prefix
              + "', so its timerRule does nothing; correct the prefix, or leave the rule out",
          timers.stream().anyMatch(name -> name.startsWith(prefix)));
    }
    if (world.bounds.mostLosses().orElse(0) > 0) {
      require(
          "bounds().losses allows losses, but no link loses messages; give a link loss(...)",
          world.links.all().stream().anyMatch(wire -> wire.link().loss() > 0));
    }
    if (world.bounds.mostDuplicates().orElse(0) > 0) {
      require(
          "bounds().duplicates allows duplicates, but no link makes any; give a link"
              + " duplication(...)",
          world.links.all().stream().anyMatch(wire -> wire.link().duplication() > 0));
    }
  }

  /** The complaints about what was required and never happened. */
  public synchronized List<String> unmet() {
    return Stream.concat(
            ofScript.unmet(0).stream(),
            expected.keySet().stream().filter(key -> !expected.getOrDefault(key, false)))
        .toList();
  }

  /** Adds what a search of the same system, with other values of its parameters, has covered. */
  public void addAll(ExplorationCoverage other) {
    other.reached.forEach(this::mark);
    other.checked.forEach((name, passed) -> checked.merge(name, passed, Boolean::logicalOr));
    other.gaveUp.forEach(gaveUp::putIfAbsent);
    other.expected.forEach(this::require);
    possible.addAll(other.possible);
    taken.addAll(other.taken);
    ofScript.add(other.ofScript);
    noticed.addAll(other.noticed);
    cutOffSteps.addAll(other.cutOffSteps);
    wrote = wrote || other.wrote;
  }

  /** Each {@code sometimes}, and whether it was reached. */
  public SortedMap<String, Boolean> reached() {
    return new TreeMap<>(reached);
  }

  /** Each check, and whether it ever had anything to pass. */
  public SortedMap<String, Boolean> checks() {
    return new TreeMap<>(checked);
  }

  /** The checks that gave up on some evidence, and why. */
  public SortedMap<String, String> gaveUp() {
    return new TreeMap<>(gaveUp);
  }

  /** Whether the system has done anything but start and be struck by faults. */
  public boolean hasWorked() {
    return wrote || !taken.isEmpty();
  }

  /** The actions, timers, types of message and handlers that no step used. */
  public List<String> neverTaken() {
    return possible.stream().filter(name -> !taken.contains(name)).sorted().toList();
  }

  /** The actions, timers and types of message that {@code bounds().within} kept out entirely. */
  public List<String> cutOff() {
    return cutOffSteps.neverSearched();
  }

  /** What nodes did that breaks nothing and may be a slip. */
  public List<String> noticed() {
    return noticed.stream().sorted().toList();
  }
}
