package dev.orrery.examples.microraft.adapter;

import dev.orrery.examples.microraft.Server;
import dev.orrery.examples.microraft.Wire;
import io.microraft.statemachine.StateMachine;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The replicated state: one value, and a running digest of the entries that led to it. */
final class Register implements StateMachine {
  /** A snapshot has the value and the digest as two chunks, which can come from two servers. */
  static final int CHUNKS = 2;

  /** The one query. Log entries are integers: see {@link Wire.Entry}. */
  static final String READ = "read";

  private int value = Wire.Entry.NO_WRITE;
  private long firstIndex;

  /** The digests as of the entries from {@link #firstIndex} to the last applied. */
  private final List<Long> digests = new ArrayList<>(List.of(1L));

  @Nullable Integer value() {
    return value == Wire.Entry.NO_WRITE ? null : value;
  }

  long applied() {
    return firstIndex + digests.size() - 1;
  }

  long digestAt(long index) {
    return index < firstIndex ? Server.UNSEEN : digests.get((int) (index - firstIndex));
  }

  /** The index of the last snapshot that replaced this state, or zero. */
  long installed() {
    return firstIndex;
  }

  @Override
  public @Nullable Object runOperation(long commitIndex, Object operation) {
    if (!(operation instanceof Integer written)) {
      return value();
    }
    // With the index in the digest, an entry that is skipped or applied twice shows too.
    digests.add((digests.getLast() * 1_000_003 + commitIndex) * 1_000_003 + written);
    if (written != Wire.Entry.NO_WRITE) {
      value = written;
    }
    return null;
  }

  @Override
  public void takeSnapshot(long commitIndex, Consumer<Object> chunks) {
    chunks.accept((long) value);
    chunks.accept(digests.getLast());
  }

  @Override
  public void installSnapshot(long commitIndex, List<Object> chunks) {
    value = ((Long) chunks.get(0)).intValue();
    firstIndex = commitIndex;
    digests.clear();
    digests.add((Long) chunks.get(1));
  }

  @Override
  public Object getNewTermOperation() {
    return Wire.Entry.NO_WRITE;
  }
}
