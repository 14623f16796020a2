package dev.orrery.internal.result;

import dev.orrery.internal.util.wire.Connections;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What each step of a trace follows from: the step that sent its message, and the one before it at
 * each of its nodes. Steps are known by their index among the entries.
 */
final class CausalGraph {
  static final int NONE = -1;

  /**
   * A message, and the step that sent it.
   *
   * @param side its connection, if it is a packet of TCP
   */
  record Sending(int step, Entry.@Nullable Packet packet, Connections.@Nullable Side side) {}

  private static final Sending UNKNOWN = new Sending(NONE, null, null);

  final List<Entry> entries;
  final List<String> allNodes;
  private final Sending[] sendings;
  private final BitSet firstStarts = new BitSet();
  private final List<int[]> earlier = new ArrayList<>();

  CausalGraph(Trace trace) {
    this.entries = trace.entries();
    this.allNodes = trace.header().nodes();
    this.sendings = new Sending[entries.size()];
    Arrays.fill(sendings, UNKNOWN);
    Map<MessageId, Sending> sent = new HashMap<>();
    Map<String, Integer> latest = new HashMap<>();
    Connections connections = new Connections();
    Set<String> wentDown = new HashSet<>();
    for (int at = 0; at < entries.size(); at++) {
      Entry entry = entries.get(at);
      firstStarts.set(
          at, entry.step() instanceof Step.Start start && !wentDown.contains(start.node()));
      wentDown.addAll(entry.down());
      if (entry.step() instanceof Step.OnMessage on) {
        sendings[at] = sent.getOrDefault(on.message(), UNKNOWN);
      }
      for (Entry.Sent one : entry.sent()) {
        Entry.Packet packet = one.packet();
        sent.put(
            one.message(), new Sending(at, packet, packet == null ? null : connections.of(packet)));
      }
      int now = at;
      earlier.add(
          nodesOf(at).stream()
              .map(node -> latest.put(node, now))
              .filter(Objects::nonNull)
              .mapToInt(Integer::intValue)
              .filter(before -> before < now)
              .toArray());
    }
  }

  int size() {
    return entries.size();
  }

  /** The index of the step with a number, or of the nearest that there is. */
  int indexOf(long number) {
    return (int) Math.max(0, Math.min(number - entries.get(0).number(), size() - 1L));
  }

  /** Whether the run ends as its liveness is judged, or as nothing more can happen. */
  boolean endsInJudgement() {
    Step last = entries.get(size() - 1).step();
    return last instanceof Step.Judge || last instanceof Step.Stuck;
  }

  /** The nodes at which a step happens. A lost message is missed by its receiver. */
  List<String> nodesOf(int at) {
    Step step = entries.get(at).step();
    if (step instanceof Step.OnMessage on) {
      return List.of(on.message().to());
    }
    return step instanceof Step.Boot ? allNodes : Steps.nodesOf(step);
  }

  /** Whether a step is the first start of its node. */
  boolean isFirstStart(int at) {
    return firstStarts.get(at);
  }

  /** That of the message which a step concerns. */
  Sending sending(int at) {
    return sendings[at];
  }

  /** For how long the message of a step was on its way. */
  long transitNanos(int at) {
    int sent = sendings[at].step;
    return sent == NONE ? 0 : entries.get(at).nanos() - entries.get(sent).nanos();
  }

  /** The step before one at each of its nodes. */
  IntStream before(int at) {
    return Arrays.stream(earlier.get(at));
  }
}
