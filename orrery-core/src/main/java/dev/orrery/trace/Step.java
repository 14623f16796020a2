package dev.orrery.trace;

import java.util.List;
import java.util.stream.Stream;

/**
 * One named thing that happens. Drivers only choose the next step; the world gives it its meaning.
 * Nodes are given by name, and times in nanoseconds.
 */
public sealed interface Step {
  /** A step that concerns one node. */
  sealed interface OnNode extends Step {
    /** The node's name. */
    String node();
  }

  /** A step that concerns one message. */
  sealed interface OnMessage extends Step {
    /** The message's identity. */
    MessageId message();
  }

  /**
   * Starts every node, as a search does first. It is step 0, and is not counted.
   *
   * @param crashes crashes that are armed first, and so can strike as a node starts
   * @param clockSteps clock steps that are armed first
   */
  record Boot(List<Crash> crashes, List<StepClock> clockSteps) implements Step {
    /** A start with nothing armed. */
    public Boot() {
      this(List.of(), List.of());
    }

    /** All that is armed. */
    public List<OnNode> armed() {
      return Stream.<OnNode>concat(crashes.stream(), clockSteps.stream()).toList();
    }
  }

  /** Starts a node that is down. */
  record Start(String node) implements OnNode {}

  /** Asks a node to stop. A host goes down once its shutdown hooks have run. */
  record Stop(String node) implements OnNode {}

  /** Hands a message to its receiver. */
  record Deliver(MessageId message) implements OnMessage {}

  /** Loses a message. */
  record Drop(MessageId message) implements OnMessage {}

  /** Puts a copy of a message in flight. */
  record Duplicate(MessageId message) implements OnMessage {}

  /** Fires a timer that is due. */
  record Fire(String node, String timer) implements OnNode {}

  /** Takes a declared action. */
  record Act(String node, String action) implements OnNode {}

  /** Runs a script's code on a node. Only that script can take this step again. */
  record Scripted(String node, String label) implements OnNode {}

  /**
   * Crashes a node, or cuts its power.
   *
   * @param point {@link #NOW}, or else the crash is armed and strikes inside a later handler: point
   *     2n lies just before the node's effect number n from now, counting from 0, and 2n + 1 just
   *     after it. Effects are sends and changes to the disk.
   */
  record Crash(String node, boolean powerLoss, long point) implements OnNode {
    /** The point of a crash that strikes at once. */
    public static final long NOW = -1;
  }

  /** Stops a node, or only its timers. */
  record Pause(String node, boolean timersOnly) implements OnNode {}

  /** Ends a pause. */
  record Resume(String node, boolean timersOnly) implements OnNode {}

  /** Cuts, or if {@code clog} holds the traffic of, the links from some nodes to some others. */
  record Cut(List<String> from, List<String> to, boolean bothWays, boolean clog) implements Step {}

  /** Undoes a {@link Cut}. */
  record Heal(List<String> from, List<String> to, boolean bothWays, boolean clog) implements Step {}

  /** Closes a connection, emptying it and telling both ends. */
  record Disconnect(String node, String peer) implements OnNode {}

  /** Opens a closed connection, telling both ends. */
  record Reconnect(String node, String peer) implements OnNode {}

  /** Changes what becomes of the look-ups of names that a host makes. */
  record NameFault(String node, LookUps lookUps) implements OnNode {
    /** What can become of them. */
    public enum LookUps {
      WORK,
      FAIL,
      HANG
    }
  }

  /** Kills a host if it is up, and gives it a new address at which it is off until it starts. */
  record ChangeAddress(String node) implements OnNode {}

  /**
   * Steps a wall clock.
   *
   * @param read {@link #NOW}, or else the step is armed and strikes just before the node's read of
   *     that number from now, counting from 0
   */
  record StepClock(String node, long nanos, long read) implements OnNode {
    /** The read of a step that strikes at once. */
    public static final long NOW = -1;
  }

  /** Sets how fast a node's clocks run, in parts per million more than true time. */
  record Drift(String node, long ppm) implements OnNode {}

  /** Moves both clocks of one node forward while the rest of the world stands still. */
  record Advance(String node, long nanos) implements OnNode {}

  /** Makes a node's disk misbehave. */
  record DiskFault(String node, Trouble trouble) implements OnNode {
    /** The ways in which it can. */
    public enum Trouble {
      FULL,
      NOT_FULL,
      IO_ERROR,
      SYNC_FAILURE,
      BIT_FLIP
    }
  }

  /**
   * Sets for how long a host's disk holds up a thread that syncs.
   *
   * @param nanos the time of each call; 0 ends the fault, and releases the threads that wait
   * @param writesToo whether it also holds up one that writes
   */
  record SlowDisk(String node, long nanos, boolean writesToo) implements OnNode {
    /** The step that gives a disk its usual speed again. */
    public static SlowDisk ended(String node) {
      return new SlowDisk(node, 0, false);
    }
  }

  /** Lets time pass and nothing else happen. */
  record Wait() implements Step {}

  /** Stops all faults. The nodes named are cut off for good. */
  record Settle(List<String> lost) implements Step {}

  /** Begins the time within which liveness properties must hold: in a lasso, the loop. */
  record Watch(boolean loop) implements Step {}

  /** Ends that time, and judges them. */
  record Judge() implements Step {}

  /** Claims that nothing but a fault can happen any more. */
  record Stuck() implements Step {}
}
