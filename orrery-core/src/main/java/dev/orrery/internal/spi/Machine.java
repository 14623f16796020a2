package dev.orrery.internal.spi;

import dev.orrery.NodeId;

/**
 * The machine beneath a participant that has a kernel. It has power from the participant's start
 * until a power loss or a change of address, and its kernel works on while the process is paused or
 * dead. For all that time the participant is given its messages, its {@link #TIMER} and word of
 * disconnections, and must itself ask {@link ParticipantContext#isRunning}.
 *
 * <p>No process may run inside the methods here, other than {@link #resumed}.
 */
public interface Machine {
  /** The name of the kernel's timer, which neither a pause nor a crash of the process stops. */
  String TIMER = "kernel";

  /** Whether a message is meant for its present address. If not, the message is lost. */
  boolean isAddressee(Object message);

  /**
   * Learns that an acknowledgement which it awaits from a peer will not come.
   *
   * @param frame what was lost or cannot be acknowledged, which {@link Frame#missedBy} it
   */
  void unacknowledged(NodeId peer, Frame frame);

  /** Whether it has a TCP connection with a peer at this moment. */
  boolean isConnectedTo(NodeId peer);

  /** Learns that a pause has ended, so that the process can see what its kernel has done. */
  void resumed();

  /** Closes what the process had open. It has died, and the machine still has power. */
  void processEnded();

  /** Forgets all that its kernel had in memory, and says nothing to anybody. */
  void powerOff();

  /**
   * Learns that the healed phase begins. What waits out a back-off is tried at once, so that the
   * length of a fault is not taken from the time that a system has to recover in.
   */
  void faultsStopped();
}
