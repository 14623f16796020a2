package dev.orrery.report;

import dev.orrery.internal.result.StepText;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the diagram's spans: the times during which nodes are down or paused and links are
 * blocked.
 */
final class FaultSpans {
  /** A partition or a clog, and the links that it still takes: for each sender, its receivers. */
  private record Band(Diagram.Span span, Map<Integer, BitSet> links) {
    boolean takes(Diagram.Arrow message) {
      BitSet receivers = links.get(message.from);
      return receivers != null && receivers.get(message.to);
    }

    boolean isEmpty() {
      return links.values().stream().allMatch(BitSet::isEmpty);
    }
  }

  private final Diagram run;
  private final List<Band> bands = new ArrayList<>();

  /** By kind and lane. */
  private final Map<String, Diagram.Span> open = new HashMap<>();

  /** By lane, the step at which a host last left an address. */
  private final Map<Integer, Integer> movedAt = new HashMap<>();

  FaultSpans(Diagram run) {
    this.run = run;
  }

  /** A script starts the nodes itself, and they are down until it does. */
  void allDown() {
    for (int lane = 0; lane < run.nodes.size(); lane++) {
      begin("down", lane, "not started", -1);
    }
  }

  void apply(Step step, Diagram.Row row, int at) {
    if (step instanceof Step.Start start) {
      end("down", run.lane(start.node()), at);
    } else if (step instanceof Step.Pause pause) {
      boolean timers = pause.timersOnly();
      begin(
          timers ? "timers" : "paused", row.lanes.get(0), timers ? "timers stalled" : "paused", at);
    } else if (step instanceof Step.Resume resume) {
      end(resume.timersOnly() ? "timers" : "paused", row.lanes.get(0), at);
    } else if (step instanceof Step.NameFault fault) {
      lookUps(fault, at);
    } else if (step instanceof Step.ChangeAddress move) {
      movedAt.put(run.lane(move.node()), at);
    } else if (step instanceof Step.SlowDisk slow && slow.nanos() > 0) {
      begin("slow", row.lanes.get(0), "slow disk", at);
    } else if (step instanceof Step.SlowDisk) {
      end("slow", row.lanes.get(0), at);
    } else if (step instanceof Step.Cut cut) {
      block(cut, at);
    } else if (step instanceof Step.Heal heal) {
      heal(heal, at);
    } else if (step instanceof Step.Settle settle) {
      settle(settle.lost(), at);
    } else if (step instanceof Step.Watch watch) {
      String label =
          watch.loop() ? "this loop repeats for ever" : "the property should come true in here";
      begin(watch.loop() ? "loop" : "watch", -1, label, at);
    }
    for (int lane : row.down) {
      end("paused", lane, at);
      end("timers", lane, at);
      begin("down", lane, "down", at);
    }
  }

  /** The step since which a message could not have been delivered, if that is so. */
  @Nullable Integer blockedSince(Diagram.Arrow message) {
    Diagram.Span span =
        bands.stream()
            .filter(band -> band.takes(message))
            .map(Band::span)
            .findFirst()
            .orElse(open.getOrDefault("down " + message.to, open.get("paused " + message.to)));
    return span == null ? null : span.from;
  }

  /** The step that explains why a message is lost, if one does. */
  @Nullable Integer causeOfLoss(Diagram.Arrow message) {
    Integer blocked = blockedSince(message);
    return blocked != null ? blocked : movedAt.get(message.to);
  }

  /** Whether a message waits, where a cut or a crash might rather lose it. */
  boolean holds(Diagram.Arrow message) {
    return open.containsKey("paused " + message.to)
        || bands.stream().anyMatch(band -> band.span.kind.equals("clog") && band.takes(message));
  }

  private void begin(String kind, int lane, String label, int at) {
    Diagram.Span span = new Diagram.Span(kind, lane < 0 ? List.of() : List.of(lane), label, at);
    if (open.putIfAbsent(kind + " " + lane, span) == null) {
      run.spans.add(span);
    }
  }

  private void end(String kind, int lane, int at) {
    Diagram.Span span = open.remove(kind + " " + lane);
    if (span != null) {
      span.to = at;
    }
  }

  private void lookUps(Step.NameFault fault, int at) {
    int lane = run.lane(fault.node());
    end("names", lane, at);
    if (fault.lookUps() != Step.NameFault.LookUps.WORK) {
      begin("names", lane, "look-ups " + Text.word(fault.lookUps()), at);
    }
  }

  private void block(Step.Cut cut, int at) {
    Map<Integer, BitSet> links = links(cut.from(), cut.to(), cut.bothWays());
    List<Integer> lanes =
        Stream.concat(cut.from().stream(), cut.to().stream()).distinct().map(run::lane).toList();
    String label = (cut.clog() ? "clogged: " : "cut: ") + StepText.links(cut);
    Diagram.Span span = new Diagram.Span(cut.clog() ? "clog" : "cut", lanes, label, at);
    run.spans.add(span);
    bands.add(new Band(span, links));
  }

  /** A band lasts until the last of its links is healed. */
  private void heal(Step.Heal heal, int at) {
    Map<Integer, BitSet> healed = links(heal.from(), heal.to(), heal.bothWays());
    for (Band band : bands) {
      if (band.span.kind.equals("clog") == heal.clog()) {
        band.links.forEach((from, to) -> to.andNot(healed.getOrDefault(from, new BitSet())));
        band.span.to = band.isEmpty() ? at : band.span.to;
      }
    }
    bands.removeIf(Band::isEmpty);
  }

  private void settle(List<String> lost, int at) {
    bands.forEach(band -> band.span.to = at);
    bands.clear();
    for (int lane = 0; lane < run.nodes.size(); lane++) {
      end("timers", lane, at);
      end("names", lane, at);
      end("slow", lane, at);
    }
    for (String node : lost) {
      Diagram.Span span =
          new Diagram.Span("cut", List.of(run.lane(node)), "lost for good: " + node, at);
      run.spans.add(span);
      bands.add(new Band(span, links(List.of(node), List.copyOf(run.nodes), true)));
    }
  }

  private Map<Integer, BitSet> links(List<String> from, List<String> to, boolean bothWays) {
    Map<Integer, BitSet> links = new HashMap<>();
    addLinks(links, from, to);
    if (bothWays) {
      addLinks(links, to, from);
    }
    links.forEach((sender, receivers) -> receivers.clear(sender));
    return links;
  }

  private void addLinks(Map<Integer, BitSet> links, List<String> from, List<String> to) {
    BitSet receivers = new BitSet();
    to.forEach(node -> receivers.set(run.lane(node)));
    from.forEach(node -> links.computeIfAbsent(run.lane(node), lane -> new BitSet()).or(receivers));
  }
}
