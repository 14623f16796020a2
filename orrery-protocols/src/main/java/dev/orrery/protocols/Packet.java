package dev.orrery.protocols;

/**
 * A packet that a {@link Reliable} layer puts on the network. A <em>life</em> counts a node's
 * starts from 1, and each packet names both ends' lives, so that none is mistaken across a restart.
 *
 * @param <M> the wrapped node's messages
 */
public sealed interface Packet<M> {
  /** The sender's life. */
  int life();

  /** The life of the receiver that it is meant for, or zero if the sender knows of none. */
  int forLife();

  /** Asks the receiver which life it is in. */
  record Hello<M>(int life) implements Packet<M> {
    @Override
    public int forLife() {
      return 0;
    }
  }

  /**
   * A message, with its place on the link from 1.
   *
   * @param probe whether it is sent again after a silence
   */
  record Data<M>(int life, int forLife, long number, boolean probe, M message)
      implements Packet<M> {}

  /**
   * Says that every message up to {@code through} has arrived, and also message {@code also}.
   *
   * @param probe whether it answers a probe
   */
  record Ack<M>(int life, int forLife, long through, long also, boolean probe)
      implements Packet<M> {}
}
