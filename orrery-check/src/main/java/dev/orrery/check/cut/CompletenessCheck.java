package dev.orrery.check.cut;

import static java.util.Objects.requireNonNull;

import dev.orrery.check.cut.Violation.Rule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Checks that a snapshot reported whole is whole, and is just what the nodes recorded. */
final class CompletenessCheck {
  private CompletenessCheck() {}

  /** The snapshots that are whole, with each node's position in them. */
  static Map<String, Map<String, Integer>> check(Run run) {
    Map<String, Map<String, Integer>> wholes = new LinkedHashMap<>();
    for (NodeReader initiator : run.readers()) {
      initiator.completed.forEach(
          (snapshot, parts) -> wholes.put(snapshot, check(run, initiator.node, snapshot, parts)));
    }
    for (NodeReader reader : run.readers()) {
      for (String snapshot : reader.abandoned.keySet()) {
        if (wholes.containsKey(snapshot)) {
          throw violation(snapshot, reader.node, "it gave up, yet the snapshot is reported whole");
        }
      }
    }
    run.lives().forEach(life -> checkResumption(run, life));
    return wholes;
  }

  private static Map<String, Integer> check(
      Run run, String initiator, String snapshot, Map<String, Life.Part> parts) {
    Life first = finisher(run, initiator, snapshot);
    Map<String, Life> lives = new TreeMap<>();
    first.nodes.forEach(node -> lives.put(node, finisher(run, node, snapshot)));
    if (!parts.keySet().equals(lives.keySet())) {
      throw violation(
              snapshot, initiator, "what it reports whole does not have one part for each node")
          .comparing(lives.keySet().toString(), parts.keySet().toString());
    }
    Map<String, Integer> positions = new TreeMap<>();
    for (Life life : lives.values()) {
      if (!Objects.equals(life.resumedFrom, first.resumedFrom)) {
        throw violation(
            snapshot, life.node, "it did not start from the same snapshot as " + initiator);
      }
      checkEveryChannelIsRecorded(snapshot, life, lives);
      Life.Cut cut = requireNonNull(life.cuts.get(snapshot));
      Map<String, List<String>> logs = new TreeMap<>();
      cut.closings().forEach((from, closing) -> logs.put(from, closing.messages()));
      compare(
          snapshot,
          life.node,
          new Life.Part(cut.state(), logs),
          requireNonNull(parts.get(life.node)),
          "the snapshot reported whole differs from what was recorded");
      positions.put(life.node, cut.position());
    }
    return positions;
  }

  /** The life in which a node finished its part. */
  private static Life finisher(Run run, String node, String snapshot) {
    Violation unfinished = null;
    for (Life life : run.lives(node)) {
      Life.Cut cut = life.cuts.get(snapshot);
      if (cut != null) {
        Optional<String> open =
            life.incoming.stream().filter(from -> !cut.closings().containsKey(from)).findFirst();
        if (open.isEmpty()) {
          return life;
        }
        unfinished = unrecorded(snapshot, open.get(), node);
      }
    }
    throw unfinished != null
        ? unfinished
        : violation(snapshot, node, "it took no cut, yet the snapshot is reported whole");
  }

  private static void checkEveryChannelIsRecorded(
      String snapshot, Life life, Map<String, Life> lives) {
    Set<String> receivers = new TreeSet<>(life.outgoing);
    receivers.addAll(life.sends.keySet());
    for (String to : receivers) {
      Life receiver = lives.get(to);
      Life.Closing closing =
          receiver == null
              ? null
              : requireNonNull(receiver.cuts.get(snapshot)).closings().get(life.node);
      if (closing == null || closing.life() != life.number) {
        throw unrecorded(snapshot, life.node, to);
      }
    }
    for (String from : life.receipts.keySet()) {
      if (!life.incoming.contains(from)) {
        throw unrecorded(snapshot, from, life.node);
      }
    }
  }

  /** The snapshot may have been taken in a run whose logs are elsewhere. */
  private static void checkResumption(Run run, Life life) {
    String snapshot = life.resumedFrom;
    for (NodeReader initiator : run.readers()) {
      Life.Part part = initiator.completed.getOrDefault(snapshot, Map.of()).get(life.node);
      if (snapshot != null && part != null) {
        compare(snapshot, life.node, part, life.initial, "the restart differs from the snapshot");
      }
    }
  }

  private static void compare(
      String snapshot, String node, Life.Part expected, Life.Part found, String reason) {
    if (!expected.state().equals(found.state())) {
      throw violation(snapshot, node, reason).comparing(expected.state(), found.state());
    }
    Set<String> senders = new TreeSet<>(expected.inFlight().keySet());
    senders.addAll(found.inFlight().keySet());
    for (String from : senders) {
      List<String> wanted = expected.inFlight().getOrDefault(from, List.of());
      List<String> given = found.inFlight().getOrDefault(from, List.of());
      if (!wanted.equals(given)) {
        throw Violation.onChannel(Rule.WHOLENESS, from, node, reason)
            .in(snapshot)
            .comparing(wanted, given);
      }
    }
  }

  private static Violation unrecorded(String snapshot, String from, String to) {
    return Violation.onChannel(
            Rule.WHOLENESS, from, to, "it is not recorded, yet the snapshot is reported whole")
        .in(snapshot);
  }

  private static Violation violation(String snapshot, String node, String reason) {
    return Violation.onNode(Rule.WHOLENESS, node, reason).in(snapshot);
  }
}
