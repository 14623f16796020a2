package dev.orrery.check.cut;

import dev.orrery.check.cut.Violation.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks that each message received was sent, and that it arrived unchanged, once and in order. */
final class Deliveries {
  private record Sender(String node, long life) {}

  private Deliveries() {}

  static void check(Run run) {
    for (NodeReader receiver : run.readers()) {
      Map<Sender, Long> last = new HashMap<>();
      for (Life life : receiver.lives.values()) {
        life.receipts.forEach((from, receipts) -> check(run, from, life, receipts.all, last));
      }
    }
  }

  private static void check(
      Run run, String from, Life receiver, List<Life.Receipt> receipts, Map<Sender, Long> last) {
    Life.Receipt previous = null;
    List<Life.Send> sends = List.of();
    for (Life.Receipt receipt : receipts) {
      boolean follows = previous != null && previous.life() == receipt.life();
      if (!follows) {
        Life sender = run.life(from, receipt.life());
        sends = sender == null ? List.of() : sender.sendsTo(receiver.node);
      }
      long number = receipt.number();
      if (number < 1 || number > sends.size()) {
        throw violation(from, receiver, "a message is received that the sender's log does not have")
            .comparing("none after #" + sends.size(), "#" + number + " " + receipt.message());
      }
      long next = last.getOrDefault(new Sender(from, receipt.life()), 0L) + 1;
      // What was on its way to an earlier life of the receiver may have been lost with it.
      boolean mayJump = !follows && receiver.number > 1;
      if (number < next || (number > next && !mayJump)) {
        throw violation(from, receiver, "messages are not received once each, in the order sent")
            .comparing("message #" + next, "message #" + number);
      }
      String sent = sends.get((int) number - 1).message();
      if (!sent.equals(receipt.message())) {
        throw violation(from, receiver, "message #" + number + " is not received as it was sent")
            .comparing(sent, receipt.message());
      }
      last.put(new Sender(from, receipt.life()), number);
      previous = receipt;
    }
  }

  private static Violation violation(String from, Life receiver, String reason) {
    return Violation.onChannel(Rule.DELIVERY, from, receiver.node, reason);
  }
}
