package dev.orrery.check.cut;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.BadInputException;
import dev.orrery.check.cut.Violation.Rule;
import dev.orrery.codec.DecodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes in one node's events in its own order, and checks what needs no other node's. */
final class NodeReader {
  private static final int VERSION = 1;

  final String node;
  final Map<Long, Life> lives = new LinkedHashMap<>();

  /** The snapshots that this node reported whole, with each node's part. */
  final Map<String, Map<String, Life.Part>> completed = new LinkedHashMap<>();

  final Map<String, String> abandoned = new LinkedHashMap<>();

  /** The first event that makes no sense where it stands. */
  @Nullable Violation senseless;

  @Nullable Violation wrongState;

  /** Why some recorded state could not be checked, if that is so. */
  @Nullable String unchecked;

  private @Nullable Life current;
  private @Nullable String transition;
  private @Nullable StateReplay<?, ?> replay;
  private int length;

  NodeReader(String node) {
    this.node = node;
  }

  /** How many events the node logged. */
  int length() {
    return length;
  }

  /** Takes the next event. Its value is asked for only if it matters. */
  void add(String type, Supplier<JsonNode> value, long step) {
    try {
      switch (type) {
        case "SnapshotsBegan" -> began(new Fields(type, value.get()));
        case "ChannelSent" -> sent(new Fields(type, value.get()));
        case "ChannelReceived" -> received(new Fields(type, value.get()));
        case "ChannelRedelivered" -> redelivered(new Fields(type, value.get()));
        case "CutTaken" -> cut(new Fields(type, value.get()), step);
        case "ChannelRecorded" -> recorded(new Fields(type, value.get()));
        case "SnapshotCompleted" -> completed(new Fields(type, value.get()));
        case "SnapshotAbandoned" -> {
          Fields fields = new Fields(type, value.get());
          abandoned.putIfAbsent(fields.text("snapshot"), fields.text("reason"));
        }
        default -> {
          if (replay != null && replay.reads(type)) {
            replaying(replay -> replay.emitted(type, value.get()));
          }
        }
      }
    } catch (Violation violation) {
      senseless = senseless == null ? violation : senseless;
    }
    length++;
  }

  private void began(Fields fields) {
    if (fields.number("version") != VERSION) {
      throw new BadInputException(
          "these events have version "
              + fields.number("version")
              + ", and only "
              + VERSION
              + " can be read");
    }
    Life life = new Life(node, fields);
    if (lives.putIfAbsent(life.number, life) != null) {
      throw Violation.onNode(
          Rule.LOGS,
          node,
          "life " + life.number + " begins twice; are these the logs of two runs?");
    }
    current = life;
    replay = null;
    transition = fields.textOrNull("transition");
    try {
      replay =
          Optional.ofNullable(transition)
              .flatMap(StateReplay::find)
              .map(type -> StateReplay.of(type, fields.value("state")))
              .orElse(null);
    } catch (DecodingException e) {
      stopReplay(
          Violation.onNode(Rule.STATE, node, "its first state cannot be read: " + e.getMessage()));
    }
  }

  private void sent(Fields fields) {
    String to = fields.text("to");
    List<Life.Send> sends = life().sends.computeIfAbsent(to, unused -> new ArrayList<>());
    sends.add(new Life.Send(length, fields.canonical("message")));
    replaying(replay -> replay.sent(to, fields.value("message")));
    if (fields.number("number") != sends.size()) {
      throw Violation.onChannel(
              Rule.LOGS,
              node,
              to,
              "the sender's log has a message missing, repeated or out of order")
          .comparing("message #" + sends.size(), "message #" + fields.number("number"));
    }
  }

  private void received(Fields fields) {
    String from = fields.text("from");
    Life life = life();
    if (life.receipts.isEmpty()) {
      requireRedelivered(life);
    }
    life.receipts
        .computeIfAbsent(from, unused -> new Life.Receipts())
        .add(
            new Life.Receipt(
                length,
                fields.number("life"),
                fields.number("number"),
                fields.canonical("message")));
    replaying(replay -> replay.received(from, fields.value("message")));
  }

  private void redelivered(Fields fields) {
    String from = fields.text("from");
    List<String> found = life().redelivered.computeIfAbsent(from, unused -> new ArrayList<>());
    List<String> expected = life().initial.inFlight().getOrDefault(from, List.of());
    String message = fields.canonical("message");
    found.add(message);
    replaying(replay -> replay.received(from, fields.value("message")));
    if (found.size() > expected.size() || !message.equals(expected.get(found.size() - 1))) {
      throw wrongRedelivery(from, expected, found);
    }
  }

  private void requireRedelivered(Life life) {
    life.initial
        .inFlight()
        .forEach(
            (from, expected) -> {
              List<String> found = life.redelivered.getOrDefault(from, List.of());
              if (found.size() != expected.size()) {
                throw wrongRedelivery(from, expected, found);
              }
            });
  }

  private Violation wrongRedelivery(String from, List<String> expected, List<String> found) {
    return Violation.onChannel(
            Rule.DELIVERY,
            from,
            node,
            "what was redelivered at the restart is not what the snapshot had in flight")
        .comparing(expected, found);
  }

  private void cut(Fields fields, long step) {
    String snapshot = fields.text("snapshot");
    Life.Cut cut = new Life.Cut(length, step, fields.canonical("state"), new TreeMap<>());
    if (life().cuts.putIfAbsent(snapshot, cut) != null) {
      throw Violation.onNode(Rule.LOGS, node, "it took its cut twice").in(snapshot);
    }
    if (replay == null) {
      unchecked =
          transition == null
              ? "the logs name no transition function"
              : "the transition function " + transition + " is not on the class path";
    }
    replaying(
        replay -> {
          String expected = replay.state();
          String found = replay.spell(fields.value("state"));
          if (!expected.equals(found)) {
            stopReplay(
                Violation.onNode(
                        Rule.STATE,
                        node,
                        "the recorded state is not the replay of its events before the cut")
                    .in(snapshot)
                    .comparing(expected, found));
          }
        });
    requireRedelivered(life());
  }

  private void recorded(Fields fields) {
    String snapshot = fields.text("snapshot");
    String from = fields.text("from");
    Life.Cut cut = life().cuts.get(snapshot);
    Life.Closing closing =
        new Life.Closing(length, fields.number("life"), fields.messages("messages"));
    if (cut == null || cut.closings().putIfAbsent(from, closing) != null) {
      String fault =
          cut == null ? "it is recorded before the receiver's cut" : "it is recorded twice";
      throw Violation.onChannel(Rule.LOGS, from, node, fault).in(snapshot);
    }
  }

  private void completed(Fields fields) {
    String snapshot = fields.text("snapshot");
    Map<String, Life.Part> parts =
        fields.each("parts", (all, name) -> Life.Part.of(all.object(name)));
    if (completed.putIfAbsent(snapshot, parts) != null) {
      throw Violation.onNode(Rule.WHOLENESS, node, "it reported the snapshot whole twice")
          .in(snapshot);
    }
  }

  private void replaying(Consumer<StateReplay<?, ?>> step) {
    try {
      if (replay != null) {
        step.accept(replay);
      }
    } catch (BadInputException e) {
      throw e;
    } catch (RuntimeException | AssertionError e) {
      String cause = e instanceof DecodingException ? e.getMessage() : e.toString();
      stopReplay(
          Violation.onNode(
              Rule.STATE,
              node,
              "the transition function cannot take event " + (length + 1) + ": " + cause));
    }
  }

  private void stopReplay(Violation violation) {
    wrongState = wrongState == null ? violation : wrongState;
    replay = null;
  }

  private Life life() {
    if (current == null) {
      throw Violation.onNode(Rule.LOGS, node, "its log does not start with SnapshotsBegan");
    }
    return current;
  }
}
