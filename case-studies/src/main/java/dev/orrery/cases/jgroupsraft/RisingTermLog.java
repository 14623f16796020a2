package dev.orrery.cases.jgroupsraft;

import org.jgroups.protocols.raft.FileBasedLog;
import org.jgroups.protocols.raft.Log;

/**
 * The stock log, less one bug. That sets its stored term to the term of each entry that it appends,
 * so a member that is catching up forgets a later term, and after a restart votes in it again.
 */
public final class RisingTermLog extends FileBasedLog {
  @Override
  public Log currentTerm(long term) {
    return term < currentTerm() ? this : super.currentTerm(term);
  }
}
