package dev.orrery.live;

import dev.orrery.Call;
import dev.orrery.NodeId;
import dev.orrery.evidence.History;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The client operations of the live nodes that share it, in real-time order, for a history check.
 * Those nodes must be in one JVM. Any thread may use it.
 */
public final class LiveHistory {
  private final List<History.Entry> entries = new ArrayList<>();
  private long position;

  /** An empty history. */
  public LiveHistory() {}

  /** The operations so far. Those that have not ended count as unknown. */
  public synchronized History history() {
    return new History(List.copyOf(entries));
  }

  synchronized int invoke(NodeId client, Call call) {
    entries.add(
        new History.Entry(
            client.name(),
            call.function(),
            call.key(),
            call.value(),
            History.Ending.UNKNOWN,
            null,
            position++,
            Long.MAX_VALUE));
    return entries.size() - 1;
  }

  synchronized void end(int index, History.Ending ending, @Nullable Object result) {
    History.Entry open = entries.get(index);
    if (ending != History.Ending.UNKNOWN) {
      entries.set(
          index,
          new History.Entry(
              open.process(),
              open.function(),
              open.key(),
              open.value(),
              ending,
              result,
              open.invoked(),
              position++));
    }
  }
}
