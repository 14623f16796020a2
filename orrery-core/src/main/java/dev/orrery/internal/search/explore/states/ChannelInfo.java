package dev.orrery.internal.search.explore.states;

import dev.orrery.NodeId;
import dev.orrery.internal.engine.LinkTiming;

/**
 * The fixed properties of one direction of a link.
 *
 * @param isCut whether the script left it cut
 * @param isClogged whether the script left it clogged
 * @param stalls whether an allowed fault can hold its messages for any time
 */
record ChannelInfo(
    int index,
    int from,
    int to,
    NodeId sender,
    NodeId receiver,
    LinkTiming wire,
    boolean isCut,
    boolean isClogged,
    boolean stalls) {
  private static final int NODE_BITS = 10;
  static final int MOST_NODES = 1 << NODE_BITS;

  static int indexOf(int from, int to) {
    return (from << NODE_BITS) | to;
  }

  static int senderOf(int index) {
    return index >>> NODE_BITS;
  }

  static int receiverOf(int index) {
    return index & (MOST_NODES - 1);
  }

  boolean loses() {
    return wire.link().loss() > 0;
  }

  boolean duplicates() {
    return wire.link().duplication() > 0;
  }

  boolean behavesLike(ChannelInfo other) {
    return wire.link().isFifo() == other.wire.link().isFifo()
        && loses() == other.loses()
        && duplicates() == other.duplicates()
        && isCut == other.isCut
        && isClogged == other.isClogged;
  }
}
