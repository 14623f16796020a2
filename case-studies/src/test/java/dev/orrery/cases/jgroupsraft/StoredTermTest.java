package dev.orrery.cases.jgroupsraft;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.jgroups.protocols.raft.FileBasedLog;
import org.jgroups.protocols.raft.LogEntries;
import org.jgroups.protocols.raft.LogEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows on a stock JVM and a real disk the bug that the harness works around. */
class StoredTermTest {
  private static long termAfterCatchingUp(FileBasedLog log, Path folder) throws Exception {
    try (log;
        FileBasedLog reopened = new FileBasedLog()) {
      log.init(folder.toString(), null);
      log.currentTerm(2);
      log.append(1, LogEntries.create(new LogEntry(1, new byte[1])));
      reopened.init(folder.toString(), null);
      return reopened.currentTerm();
    }
  }

  @Test
  void appendingAnOldEntryLowersTheStoredTerm(@TempDir Path folder) throws Exception {
    assertThat(termAfterCatchingUp(new FileBasedLog(), folder.resolve("stock"))).isEqualTo(1);
    assertThat(termAfterCatchingUp(new RisingTermLog(), folder.resolve("kept"))).isEqualTo(2);
  }
}
