package dev.orrery.check.cut;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The events that one node logged between a start and its end. A position counts that node's events
 * from zero, over all its lives. States and messages are in {@link Fields#canonical canonical}
 * JSON.
 */
final class Life {
  /** Something at a position in its node's order. */
  interface Placed {
    int position();
  }

  record Send(int position, String message) implements Placed {}

  record Receipt(int position, long life, long number, String message) implements Placed {}

  /** The log of one incoming channel, ended by a marker from that life of the sender. */
  record Closing(int position, long life, List<String> messages) {}

  /** The node's place in one snapshot, and its channel logs by sender. */
  record Cut(int position, long step, String state, Map<String, Closing> closings) {}

  /** A node's share of a snapshot, with the messages in flight to it by sender. */
  record Part(String state, Map<String, List<String>> inFlight) {
    static Part of(Fields fields) {
      return new Part(fields.canonical("state"), fields.each("inFlight", Fields::messages));
    }
  }

  /** The messages received from one node. */
  static final class Receipts {
    final List<Receipt> all = new ArrayList<>();

    /** How many at the start are those numbered 1, 2, 3 and so on by one life of the sender. */
    int inOrder;

    void add(Receipt receipt) {
      all.add(receipt);
      if (inOrder == all.size() - 1
          && receipt.number == all.size()
          && receipt.life == all.get(0).life) {
        inOrder++;
      }
    }
  }

  final String node;
  final long number;
  final List<String> nodes;
  final List<String> incoming;
  final List<String> outgoing;
  final @Nullable String resumedFrom;
  final Part initial;
  final Map<String, List<Send>> sends = new TreeMap<>();
  final Map<String, Receipts> receipts = new TreeMap<>();
  final Map<String, List<String>> redelivered = new TreeMap<>();
  final Map<String, Cut> cuts = new LinkedHashMap<>();

  Life(String node, Fields began) {
    this.node = node;
    this.number = began.number("life");
    this.nodes = began.names("nodes");
    this.incoming = began.names("incoming");
    this.outgoing = began.names("outgoing");
    this.resumedFrom = began.textOrNull("resumedFrom");
    this.initial = Part.of(began);
  }

  List<Send> sendsTo(String to) {
    return sends.getOrDefault(to, List.of());
  }

  /** How many of some events, which are in order, come before a position. */
  static int countBefore(List<? extends Placed> events, int position) {
    int low = 0;
    int high = events.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (events.get(middle).position() < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
