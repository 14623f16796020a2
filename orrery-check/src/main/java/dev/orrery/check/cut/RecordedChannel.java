package dev.orrery.check.cut;

import static java.util.Objects.requireNonNull;

import dev.orrery.check.cut.Violation.Rule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One recorded channel in one snapshot. A marker follows its sender's cut, so the logs hold both
 * ends' cuts even if the run was stopped early, and even if the snapshot never became whole.
 */
final class RecordedChannel {
  private final String snapshot;
  private final String from;
  private final String to;
  private final Life.Closing closing;
  private final Life.Receipts receipts;
  private final List<Life.Send> sends;

  /** How many messages each end had dealt with at its cut. */
  private final int sent;

  private final int received;

  private RecordedChannel(Run run, String snapshot, String from, Life receiver, Life.Cut cut) {
    this.snapshot = snapshot;
    this.from = from;
    this.to = receiver.node;
    this.closing = requireNonNull(cut.closings().get(from));
    Life sender = run.life(from, closing.life());
    Life.Cut sendersCut = sender == null ? null : sender.cuts.get(snapshot);
    if (sender == null || sendersCut == null) {
      throw violation(Rule.CONSISTENCY, "it is recorded, yet the sender's log has no cut");
    }
    this.receipts = receiver.receipts.getOrDefault(from, new Life.Receipts());
    this.sends = sender.sendsTo(to);
    this.sent = Life.countBefore(sends, sendersCut.position());
    this.received = Life.countBefore(receipts.all, cut.position());
  }

  static List<RecordedChannel> allOf(Run run) {
    List<RecordedChannel> all = new ArrayList<>();
    for (Life life : run.lives()) {
      life.cuts.forEach(
          (snapshot, cut) ->
              cut.closings()
                  .keySet()
                  .forEach(from -> all.add(new RecordedChannel(run, snapshot, from, life, cut))));
    }
    return all;
  }

  /** The log is just what was sent before the sender's cut and not received before the other. */
  void checkLog() {
    List<String> expected = inFlight();
    List<String> found = closing.messages();
    if (!expected.equals(found)) {
      boolean late =
          found.size() > expected.size()
              && sent < sends.size()
              && found.subList(0, expected.size()).equals(expected)
              && found.get(expected.size()).equals(sends.get(sent).message());
      String cause =
          late
              ? "message #" + (sent + 1) + " is recorded, yet was sent after the sender's cut"
              : "what is recorded is not what was in flight between the two cuts";
      throw violation(Rule.CHANNEL_LOG, "channel-log mismatch: " + cause)
          .comparing(expected, found);
    }
  }

  void checkNothingCameFromOutside() {
    int first = receivedInOrder() ? Math.min(sent, received) : 0;
    for (Life.Receipt receipt : receipts.all.subList(first, received)) {
      if (receipt.life() != closing.life() || receipt.number() > sent) {
        throw violation(
                Rule.CONSISTENCY, "a message is received inside the cut, yet was sent outside it")
            .comparing("none after #" + sent, "#" + receipt.number() + " " + receipt.message());
      }
    }
  }

  void checkRecordedWereDelivered() {
    List<String> delivered =
        receipts.all.subList(received, Life.countBefore(receipts.all, closing.position())).stream()
            .map(Life.Receipt::message)
            .toList();
    if (!delivered.equals(closing.messages())) {
      throw violation(
              Rule.DELIVERY,
              "the recorded messages are not those delivered between the cut and the marker")
          .comparing(closing.messages(), delivered);
    }
  }

  private List<String> inFlight() {
    if (receivedInOrder()) {
      return sends.subList(Math.min(received, sent), sent).stream()
          .map(Life.Send::message)
          .toList();
    }
    BitSet arrived = new BitSet();
    for (Life.Receipt receipt : receipts.all.subList(0, received)) {
      if (receipt.life() == closing.life() && receipt.number() >= 1 && receipt.number() <= sent) {
        arrived.set((int) receipt.number() - 1);
      }
    }
    return IntStream.range(0, sent)
        .filter(i -> !arrived.get(i))
        .mapToObj(i -> sends.get(i).message())
        .toList();
  }

  /** If so, two counts say which messages are inside the cut, and the check stays linear. */
  private boolean receivedInOrder() {
    return received == 0
        || (received <= receipts.inOrder && receipts.all.get(0).life() == closing.life());
  }

  private Violation violation(Rule rule, String reason) {
    return Violation.onChannel(rule, from, to, reason).in(snapshot);
  }
}
