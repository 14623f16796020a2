package dev.orrery.check.cut;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Event;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The verifier of global snapshots. From each node's own order of events, with no global clock, it
 * checks that
 *
 * <ol>
 *   <li>each recorded state is the replay of that node's events before its cut;
 *   <li>each channel's log is exactly the messages in flight between the two ends' cuts, in order;
 *   <li>nothing is received inside a cut that was sent outside it;
 *   <li>some order of all events leads from the start through each whole snapshot to the end.
 * </ol>
 *
 * <p>It also checks that every message is delivered once and in order, and that what is reported
 * whole, or resumed from, is what the nodes recorded.
 */
public final class Cuts implements Check {
  private static final int INCOMPLETE_SHOWN = 5;

  private final boolean channelLogsOnly;
  private final boolean killed;
  private final @Nullable String ordered;

  private Cuts(boolean channelLogsOnly, boolean killed, @Nullable String ordered) {
    this.channelLogsOnly = channelLogsOnly;
    this.killed = killed;
    this.ordered = ordered;
  }

  /** Every rule. */
  public static Cuts exact() {
    return new Cuts(false, false, null);
  }

  /** The second rule alone, for a protocol that is known to break the others too. */
  public static Cuts channelLogs() {
    return new Cuts(true, false, null);
  }

  /** This check, accepting log files that stop short because their processes were killed. */
  public Cuts ofKilledProcesses() {
    return new Cuts(channelLogsOnly, true, ordered);
  }

  /** This check, putting the order of events that it builds for a snapshot in its detail. */
  public Cuts showingOrderOf(String snapshot) {
    return new Cuts(channelLogsOnly, killed, snapshot);
  }

  @Override
  public Set<Part> reads() {
    return Set.of(Part.EVENTS_BY_NODE);
  }

  @Override
  public Finding check(Evidence evidence) {
    Run run = new Run();
    for (Event event : evidence.events()) {
      Record value = event.value();
      run.reader(event.node())
          .add(value.getClass().getSimpleName(), () -> Json.of(value), event.step());
    }
    return catching(run, () -> judge(run));
  }

  /**
   * Judges the event logs in a directory. Without a whole snapshot there is nothing to check.
   *
   * @throws BadInputException if there are none, or one is malformed
   */
  public Finding check(Path directory) {
    LogDirectory logs = new LogDirectory(directory, killed);
    return catching(
        logs.run,
        () -> {
          logs.checkNothingIsMissing();
          Finding finding = judge(logs.run);
          logs.checkCounts();
          return finding;
        });
  }

  private static Finding catching(Run run, Supplier<Finding> judgement) {
    try {
      return judgement.get();
    } catch (Violation violation) {
      violation.detail.set("positions", run.positions(violation.detail.path("snapshot").asText()));
      return Finding.violated(violation.reason()).with(violation.detail);
    }
  }

  private Finding judge(Run run) {
    throwFirst(run, reader -> reader.senseless);
    List<RecordedChannel> crossings = RecordedChannel.allOf(run);
    crossings.forEach(RecordedChannel::checkLog);
    if (channelLogsOnly) {
      return crossings.isEmpty() ? Finding.vacuous("no channel was recorded") : Finding.passed();
    }
    crossings.forEach(RecordedChannel::checkNothingCameFromOutside);
    crossings.forEach(RecordedChannel::checkRecordedWereDelivered);
    Deliveries.check(run);
    throwFirst(run, reader -> reader.wrongState);
    Map<String, Map<String, Integer>> wholes = CompletenessCheck.check(run);
    Ordering ordering = new Ordering(run);
    wholes.forEach(ordering::through);
    Finding finding = summary(run, wholes.keySet());
    if (ordered != null) {
      Map<String, Integer> cut = wholes.get(ordered);
      if (cut == null) {
        throw BadInputException.unknown("whole snapshot", ordered, wholes.keySet());
      }
      ((ObjectNode) requireNonNull(finding.detail()))
          .set("order", ordering.toJson(ordering.through(ordered, cut)));
    }
    return finding;
  }

  private static void throwFirst(Run run, Function<NodeReader, @Nullable Violation> found) {
    for (NodeReader reader : run.readers()) {
      Violation violation = found.apply(reader);
      if (violation != null) {
        throw violation;
      }
    }
  }

  private static Finding summary(Run run, Set<String> wholes) {
    Map<String, String> incomplete = new LinkedHashMap<>();
    long events = 0;
    String unchecked = null;
    for (NodeReader reader : run.readers()) {
      reader.abandoned.forEach(incomplete::putIfAbsent);
      events += reader.length();
      unchecked = unchecked == null ? reader.unchecked : unchecked;
    }
    for (Life life : run.lives()) {
      life.cuts
          .keySet()
          .forEach(id -> incomplete.putIfAbsent(id, "the logs end before it is whole"));
    }
    incomplete.keySet().removeAll(wholes);
    ObjectNode detail =
        Json.object()
            .put("kind", "cuts")
            .put("version", 1)
            .put("nodes", run.readers().size())
            .put("events", events);
    wholes.forEach(detail.putArray("whole")::add);
    incomplete.forEach(detail.putObject("incomplete")::put);
    List<String> lines = new ArrayList<>();
    Finding.Kind kind = Finding.Kind.PASSED;
    if (unchecked != null) {
      kind = Finding.Kind.INCONCLUSIVE;
      lines.add("the recorded states are not checked, since " + unchecked + "; all else holds");
    } else if (wholes.isEmpty()) {
      kind = Finding.Kind.VACUOUS;
    }
    lines.add(
        Text.count(wholes.size(), "whole snapshot")
            + " in "
            + Text.count(events, "event")
            + " of "
            + Text.count(run.readers().size(), "node"));
    incomplete.entrySet().stream()
        .limit(INCOMPLETE_SHOWN)
        .forEach(e -> lines.add("incomplete  " + e.getKey() + ": " + e.getValue()));
    if (incomplete.size() > INCOMPLETE_SHOWN) {
      lines.add("incomplete  " + Text.count(incomplete.size() - INCOMPLETE_SHOWN) + " more");
    }
    return new Finding(kind, String.join("\n", lines), detail);
  }
}
