package dev.orrery.internal.spi;

import java.util.Set;

/** A capability of a {@link Participant}. The engine asks for these, and never for its kind. */
public enum Ability {
  /**
   * Its whole state is one object that can be copied and compared, so it can be explored and
   * audited.
   */
  BE_COPIED,

  /**
   * Steps and their draws decide all that it does, so its runs can be replayed and shrunk step by
   * step.
   */
  REPLAY_BY_STEPS,

  /** A run takes microseconds to milliseconds, so a search can afford thousands for one purpose. */
  RUN_CHEAPLY,

  /**
   * It has connections of its own with others that can, as TCP has, and a {@link Machine} that
   * keeps them. Its ordered messages are never lost by chance, and it tells its peers itself when
   * it dies.
   */
  MANAGE_CONNECTIONS,

  /** It has threads, of which one can wait for the disk while the others go on. */
  WAIT_FOR_DISK,

  /** It has something to run when it is told to stop, and goes down only when it exits. */
  STOP_GRACEFULLY,

  /** What properties see of it stays there after it has exited. */
  OUTLIVE_EXIT,

  /**
   * It may do all its work as it starts, so a run with no other step has still tested something.
   */
  WORK_AT_START;

  /** Those of a machine that runs a program, whatever the program is written in. */
  public static Set<Ability> ofHost() {
    return Set.of(MANAGE_CONNECTIONS, WAIT_FOR_DISK, STOP_GRACEFULLY, OUTLIVE_EXIT, WORK_AT_START);
  }
}
