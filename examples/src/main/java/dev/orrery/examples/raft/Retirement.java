package dev.orrery.examples.raft;

/** How far a node has got in leaving the cluster, judged from its own log. */
public enum Retirement {
  /** It is not leaving. */
  ACTIVE,
  /** Its log holds a configuration that removes it. */
  ORDERED,
  /** A signature follows that configuration. */
  SIGNED,
  /** That signature is committed. The node still works as usual, since others may not know yet. */
  COMPLETED,
  /** A cleanup entry that names it is committed. It never campaigns again. */
  RETIRED_COMMITTED
}
