package dev.orrery.internal.launch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.code.Assertions;
import dev.orrery.internal.script.ScriptDriver;
import dev.orrery.internal.script.ScriptStop;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.show.TraceText;
import dev.orrery.internal.values.Text;
import dev.orrery.internal.world.Declarations;
import dev.orrery.internal.world.Failure;
import dev.orrery.internal.world.HostRuntime;
import dev.orrery.internal.world.Machine;
import dev.orrery.internal.world.Parameters;
import dev.orrery.internal.world.Recorder;
import dev.orrery.internal.world.Slot;
import dev.orrery.internal.world.Stacks;
import dev.orrery.internal.world.Timer;
import dev.orrery.internal.world.Watchdog;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A machine as its definition left it: untouched, led somewhere by a script, or failed in one. */
public final class Launch {
  private static final int MAX_PENDING = 20;

  /** Ends a definition at its script, when only its declarations are wanted. */
  private static final class Declared extends Error {
    Declared() {
      super(null, null, false, false);
    }
  }

  public final Subject subject;
  public final Machine machine;

  /** The steps that the script took. */
  public final int scripted;

  /** Where the script stopped, if it failed. */
  private final @Nullable Throwable stop;

  private Launch(Subject subject, Machine machine, @Nullable Throwable stop) {
    this.subject = subject;
    this.machine = machine;
    this.stop = stop;
    Interjection.callOff(machine);
    this.scripted = machine.recorder == null ? (int) machine.steps() : machine.recorder.size();
    if (machine.recorder != null) {
      machine.recorder.noteDelays();
    }
  }

  /** Prepares a machine to record. */
  public static Consumer<Machine> recording(Recorder.Detail detail) {
    return machine -> machine.recorder = new Recorder(machine, detail);
  }

  /**
   * Runs the definition.
   *
   * @param prepare sees the machine before its first step
   * @throws BrokenSystem if the declarations throw
   */
  public static Launch of(Subject subject, Parameters.Varier varier, Consumer<Machine> prepare) {
    Parameters parameters = new Parameters(subject.parameters(), varier);
    Declarations world =
        new Declarations(parameters, prepare.andThen(Watchdog::watch), Launch::beginScript);
    Watchdog.watchDefinition();
    try {
      subject.definition().define(world);
      return new Launch(subject, world.seal(), null);
    } catch (BadInputException e) {
      throw e;
    } catch (ScriptStop e) {
      return new Launch(subject, world.seal(), e);
    } catch (Exception | AssertionError | LinkageError e) {
      if (!world.isScripted()) {
        throw new BrokenSystem(e);
      }
      String message = Objects.requireNonNullElse(e.getMessage(), "").strip();
      world
          .seal()
          .fail(
              e instanceof AssertionError
                  ? Failure.violation("the script's assertions hold", message)
                  : Failure.error("the script threw " + Stacks.describe(e)));
      return new Launch(subject, world.seal(), e);
    }
  }

  private static ScriptDriver beginScript(Machine machine) {
    Interjection.prepare(machine);
    return new ScriptDriver(machine);
  }

  /** The parameters that a system asks for, as far as it gets with none of them set. */
  public static List<Parameters.Declared> parameters(Subject subject) {
    Parameters parameters = new Parameters(subject.parameters(), Parameters.Varier.LEAST);
    try {
      declarations(subject, parameters);
    } catch (BadInputException | BrokenSystem e) {
      // It may need one of them, such as a file, before it can go on.
    }
    return List.copyOf(parameters.declared.values());
  }

  /** Throws {@link HostRuntime.NeedsHostJvm} now, before anything is printed, if a run would. */
  public static void requireFittingJvm(Subject subject) {
    boolean hasHosts;
    try {
      hasHosts = declarations(subject).slots.stream().anyMatch(Slot::isHost);
    } catch (RuntimeException e) {
      // The driver will meet it again, and report it.
      return;
    }
    if (hasHosts && !HostRuntime.get().canRunHosts()) {
      throw new HostRuntime.NeedsHostJvm();
    }
  }

  /** What a system declares with some values of the parameters that vary. */
  public static Declarations declarations(Subject subject, Parameters.Varier varier) {
    return declarations(subject, new Parameters(subject.parameters(), varier));
  }

  /** What a system declares, without running its script. */
  public static Declarations declarations(Subject subject) {
    return declarations(subject, Parameters.Varier.LEAST);
  }

  private static Declarations declarations(Subject subject, Parameters parameters) {
    enableAssertions(subject);
    Declarations world =
        new Declarations(
            parameters,
            machine -> {},
            machine -> {
              throw new Declared();
            });
    try {
      subject.definition().define(world);
      world.seal();
    } catch (Declared e) {
      return world;
    } catch (BadInputException e) {
      throw e;
    } catch (Exception | AssertionError | LinkageError e) {
      throw new BrokenSystem(e);
    }
    return world;
  }

  public boolean isScripted() {
    return machine.world.isScripted();
  }

  public boolean failedInScript() {
    return stop != null;
  }

  /** Starts every node, unless a script has taken charge of that. */
  public void boot() {
    boot(new Step.Boot());
  }

  /** The same, with faults armed. After a script they are armed by steps of their own. */
  public void boot(Step.Boot boot) {
    if (isScripted()) {
      boot.armed().forEach(machine.rules::attempt);
    } else {
      machine.rules.take(boot);
    }
  }

  public Trace.Header header(String driver) {
    return header(driver, null, new TreeMap<>());
  }

  public Trace.Header header(
      String driver, @Nullable JsonNode plan, SortedMap<String, String> about) {
    return header(subject, machine, driver, scripted, plan, about);
  }

  public static Trace.Header header(
      Subject subject,
      Machine machine,
      String driver,
      int scripted,
      @Nullable JsonNode plan,
      SortedMap<String, String> about) {
    List<String> nodes = machine.world.slots.stream().map(Slot::name).toList();
    return new Trace.Header(
        subject.name(),
        machine.world.parameters.settled(),
        driver,
        nodes,
        scripted,
        true,
        0,
        plan,
        about);
  }

  /** The result of a recorded run in which nothing broke. */
  public Result success(
      Trace.Header header, Map<String, Finding> findings, String note, ObjectNode figures) {
    Trace trace = Results.trace(header, machine, null);
    List<String> notes = new ArrayList<>(note.isEmpty() ? List.of() : List.of(note));
    Verdict verdict = Verdict.PASSED;
    for (Map.Entry<String, Finding> check : findings.entrySet()) {
      Finding finding = check.getValue();
      if (finding.kind() != Finding.Kind.PASSED) {
        notes.add("the check '" + check.getKey() + "' has no answer: " + finding.reason());
        verdict = finding.kind() == Finding.Kind.INCONCLUSIVE ? Verdict.INCONCLUSIVE : verdict;
      }
    }
    for (String gap : machine.requirements.unmet(0)) {
      notes.add(gap);
      verdict = Verdict.INCONCLUSIVE;
    }
    machine.noticed.forEach(what -> notes.add("noticed   " + what));
    if (trace.entries().isEmpty()) {
      notes.add("no step was taken");
      verdict = Verdict.INCONCLUSIVE;
    }
    String reason = String.join("\n", notes);
    String headline = Results.headline(verdict, subject.name(), Text.count(trace.steps(), "step"));
    figures.put("steps", trace.steps()).put("hash", trace.outcome().hash());
    return new Result(
        verdict,
        null,
        reason,
        Results.paragraphs(headline, Results.indent(reason)),
        trace,
        figures);
  }

  /**
   * The result of a recorded run that has failed, worded for a script if that is where it failed.
   */
  public Result failure(Trace.Header header, String figuresText, ObjectNode figures) {
    Failure failure = requireNonNull(machine.failure());
    Trace trace = Results.trace(header, machine, failure);
    if (stop == null) {
      return Results.failure(failure, trace, figuresText, figures);
    }
    String heading =
        stop instanceof ScriptStop known ? known.heading : ScriptStop.lastStep(machine);
    String what =
        failure.reason().isEmpty()
            ? "'" + failure.property() + "' does not hold"
            : failure.reason();
    String where =
        failure.isViolation() ? Stacks.lines(Stacks.userFrames(stop.getStackTrace())) : "";
    String reason =
        heading
            + ": "
            + what
            + (what.contains("\n") && !where.isEmpty() ? "\nin the script" : "")
            + where;
    String title = failure.isViolation() ? failure.property() : subject.name();
    String text =
        Results.paragraphs(
            Results.headline(failure.verdict(), title, figuresText),
            Results.indent(reason),
            TraceText.hostOutput(trace),
            states(),
            pending());
    Failure told =
        new Failure(
            failure.verdict(), failure.property(), reason, failure.signature(), failure.detail());
    return Results.of(told, trace, text, figures);
  }

  private String states() {
    Map<String, Map<String, String>> states = new LinkedHashMap<>();
    for (Slot slot : machine.world.slots) {
      String status = !slot.isUp() ? " (down)" : slot.paused ? " (paused)" : "";
      states.put(slot.name() + status, Recorder.viewOf(slot));
    }
    return "  nodes\n" + TraceText.states(states);
  }

  private String pending() {
    List<String> lines = new ArrayList<>();
    machine.network.messages().stream()
        .sorted(Comparator.comparingLong(message -> message.serial))
        .forEach(message -> lines.add(message.toString()));
    for (Slot slot : machine.world.slots) {
      for (Timer timer : slot.timers.values()) {
        lines.add(
            slot.name()
                + " timer "
                + timer.name()
                + " in "
                + Text.duration(Math.max(0, timer.due - machine.now())));
      }
    }
    StringJoiner text =
        new StringJoiner("\n    ").add(lines.isEmpty() ? "  nothing is pending" : "  pending");
    lines.stream().limit(MAX_PENDING).forEach(text::add);
    if (lines.size() > MAX_PENDING) {
      text.add("and " + (lines.size() - MAX_PENDING) + " more");
    }
    return text.toString();
  }

  /**
   * Turns {@code assert} on before the definition's classes are initialised, which is when it
   * counts.
   */
  public static void enableAssertions(Subject subject) {
    Assertions.enable(subject.definition().getClass().getClassLoader());
    Assertions.enable(Thread.currentThread().getContextClassLoader());
  }
}
