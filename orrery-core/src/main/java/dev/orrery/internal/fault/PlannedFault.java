package dev.orrery.internal.fault;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;

/**
 * One planned fault.
 *
 * @param rule its index among the allowed faults
 * @param at when it strikes, or if it has a trigger when it starts to wait for its moment
 * @param patience how many of its moments a triggered fault lets pass
 * @param node the index of the node that it strikes, or {@link #BUSIEST}. A triggered fault strikes
 *     the node at which its moment comes.
 * @param amount a clock step in nanoseconds, a drift in parts per million, or a crash's point
 * @param seed picks the other nodes that it involves
 */
@JsonPropertyOrder({"rule", "at", "lasts", "aim"})
public record PlannedFault(
    int rule,
    long at,
    long lasts,
    @JsonProperty("aim") Trigger trigger,
    int patience,
    int node,
    Form form,
    long amount,
    long seed) {
  /** The node that has sent and received most of late, which is usually the one that matters. */
  public static final int BUSIEST = -1;

  /** The moment that a fault waits for. */
  public enum Trigger {
    /** None: it strikes at its time. */
    TIME,
    /** A step in which a node does something that it has not done lately. */
    NEWS,
    /** Such a step in which it also sends several messages, as when it opens a new round. */
    BROADCAST,
    /** Such a step in which it also changes its disk. */
    NEWS_ON_DISK,
    /** A step that changes a disk. */
    DISK,
    /** The delivery of the type of message that its rule names. */
    MESSAGE
  }

  /** Which links a network fault takes, seen from the node that it strikes. */
  public enum Form {
    ISOLATE,
    SPLIT,
    OUTBOUND,
    INBOUND,
    /** Two sides that reach each other only through this node. */
    BRIDGE,
    ONE_LINK
  }

  public PlannedFault during(long newAt, long newLasts) {
    return new PlannedFault(rule, newAt, newLasts, trigger, patience, node, form, amount, seed);
  }

  public PlannedFault withForm(Form other) {
    return new PlannedFault(rule, at, lasts, trigger, patience, node, other, amount, seed);
  }

  public PlannedFault withAmount(long other) {
    return new PlannedFault(rule, at, lasts, trigger, patience, node, form, other, seed);
  }
}
