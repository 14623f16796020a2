package dev.orrery;

import java.time.Duration;

/**
 * The behaviour of the network from one node to another. Instances are immutable.
 *
 * <p>Here messages overtake each other, and at times up to a fifth of them are lost:
 *
 * <pre>{@code
 * world.network(Link.unordered().loss(0.2));
 * }</pre>
 */
public final class Link {
  private static final Latency USUAL =
      Latency.longTail(Duration.ofMillis(1), Duration.ofMillis(5), Duration.ofMillis(200));

  private final boolean fifo;
  private final Latency latency;
  private final double loss;
  private final double duplication;

  private Link(boolean fifo, Latency latency, double loss, double duplication) {
    this.fifo = fifo;
    this.latency = latency;
    this.loss = loss;
    this.duplication = duplication;
  }

  /** Datagrams, which overtake each other and are lost in a partition. This is the default. */
  public static Link unordered() {
    return new Link(false, USUAL, 0, 0);
  }

  /**
   * A connection that keeps order. Like TCP it stalls in a partition, and loses what it carries
   * only when it closes or its receiver crashes, unless it is given a {@link #loss(double) loss}.
   */
  public static Link fifo() {
    return new Link(true, USUAL, 0, 0);
  }

  /** This link with another latency. The default is 1 to 5 ms, with a tail to 200 ms. */
  public Link latency(Latency latency) {
    return new Link(fifo, latency, loss, duplication);
  }

  /** Its latency. */
  public Latency latency() {
    return latency;
  }

  /** This link losing up to this share of messages. Each run draws when, and how many. */
  public Link loss(double share) {
    return new Link(fifo, latency, checked(share), duplication);
  }

  /** The largest share of messages that it loses. */
  public double loss() {
    return loss;
  }

  /** This link duplicating up to this share of messages. Each run draws when, and how many. */
  public Link duplication(double share) {
    return new Link(fifo, latency, loss, checked(share));
  }

  /** The largest share of messages that it duplicates. */
  public double duplication() {
    return duplication;
  }

  /** Whether it keeps order. */
  public boolean isFifo() {
    return fifo;
  }

  private static double checked(double share) {
    if (!(share >= 0 && share <= 1)) {
      throw new IllegalArgumentException("a share lies between 0 and 1, got " + share);
    }
    return share;
  }
}
