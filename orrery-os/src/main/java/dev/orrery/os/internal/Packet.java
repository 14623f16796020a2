package dev.orrery.os.internal;

import dev.orrery.internal.spi.Refusable;

/**
 * A packet between hosts, from one port to another. Bytes are carried as Latin-1 strings, which
 * cannot change in flight and which a trace shows as text.
 *
 * <p>TCP's segments travel on the world's ordered lane, so they need no numbers or retransmission:
 * a stream stalls in a partition, and loses nothing in the middle.
 *
 * <p>The names of these records and of their components are part of hashes and of stored traces.
 */
public sealed interface Packet {
  /** The sender's port. */
  int from();

  /** The receiver's port. */
  int to();

  /** Opens a connection. */
  record Connect(int from, int to) implements Packet, Refusable {
    @Override
    public Packet refusal() {
      return new Reset(to, from);
    }
  }

  /** Answers a {@link Connect}. */
  record Accept(int from, int to) implements Packet, Refusable {
    @Override
    public Packet refusal() {
      return new Reset(to, from);
    }
  }

  /** A piece of a stream. */
  record Data(int from, int to, String bytes) implements Packet, Refusable {
    @Override
    public Packet refusal() {
      return new Reset(to, from);
    }
  }

  /** Says that the reader has made room for so many more bytes. */
  record Window(int from, int to, int bytes) implements Packet {}

  /** Ends one direction of a stream. */
  record Close(int from, int to) implements Packet {}

  /** Says that there is no such connection, or no longer. */
  record Reset(int from, int to) implements Packet {}

  /** A UDP datagram. {@code group} is the multicast address that it was sent to, or zero. */
  record Datagram(int from, int to, int group, String bytes) implements Packet {}
}
