package dev.orrery.examples.microraft.adapter;

import dev.orrery.Context;
import dev.orrery.examples.microraft.MicroRaft;
import dev.orrery.examples.microraft.Wire;
import dev.orrery.examples.microraft.adapter.Journal.Change;
import dev.orrery.examples.microraft.adapter.Journal.Kind;
import io.microraft.RaftEndpoint;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.log.SnapshotEntry;
import io.microraft.model.persistence.RaftEndpointPersistentState;
import io.microraft.model.persistence.RaftTermPersistentState;
import io.microraft.persistence.RaftStore;
import io.microraft.persistence.RestoredRaftState;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * MicroRaft's store on the node's disk. It syncs when the contract says so, and at no other time.
 */
final class DiskStore implements RaftStore {
  private static final int NOBODY = -1;

  private final Supplier<Context<Wire>> context;
  private final Journal journal;
  private final Codec codec;
  private final List<RaftEndpoint> members;

  DiskStore(Supplier<Context<Wire>> context, Codec codec) {
    this.context = context;
    this.journal = new Journal(() -> context.get().disk());
    this.codec = codec;
    this.members = List.copyOf(codec.members().getMembers());
  }

  /** Opens the store, and gives what an earlier process left in it, if anything. */
  Optional<RestoredRaftState> open(RaftEndpoint self) {
    List<Change> changes = journal.open();
    if (changes.isEmpty()) {
      return Optional.empty();
    }
    Change term = new Change(Kind.TERM, 0, 0, NOBODY, 0);
    NavigableMap<Long, LogEntry> log = new TreeMap<>();
    NavigableMap<Long, SortedMap<Integer, SnapshotChunk>> snapshots = new TreeMap<>();
    for (Change change : changes) {
      long index = change.index();
      switch (change.kind()) {
        case TERM -> term = change;
        case ENTRY ->
            log.put(index, Codec.entry(new Wire.Entry(index, change.term(), change.number())));
        case CHUNK ->
            snapshots
                .computeIfAbsent(index, _ -> new TreeMap<>())
                .put(change.number(), chunk(change));
        case DROP_FROM -> log.tailMap(index, true).clear();
        case DROP_UNTIL -> {
          log.headMap(index, true).clear();
          snapshots.headMap(index, false).clear();
        }
        case DROP_CHUNKS -> snapshots.remove(index);
      }
    }
    context.get().sometimes(MicroRaft.RECOVERS, !log.isEmpty());
    return Optional.of(
        new RestoredRaftState(
            identity(self),
            codec.members(),
            term(term),
            newestWhole(snapshots),
            List.copyOf(log.values())));
  }

  private SnapshotChunk chunk(Change change) {
    return codec.chunk(
        change.index(), change.term(), new Wire.Chunk(change.number(), change.content()));
  }

  private RaftEndpointPersistentState identity(RaftEndpoint self) {
    return Codec.MODELS
        .createRaftEndpointPersistentStateBuilder()
        .setLocalEndpoint(self)
        .setVoting(codec.members().getVotingMembers().contains(self))
        .build();
  }

  private RaftTermPersistentState term(Change change) {
    return Codec.MODELS
        .createRaftTermPersistentStateBuilder()
        .setTerm(change.term())
        .setVotedFor(change.number() == NOBODY ? null : members.get(change.number()))
        .build();
  }

  private @Nullable SnapshotEntry newestWhole(
      NavigableMap<Long, SortedMap<Integer, SnapshotChunk>> snapshots) {
    for (SortedMap<Integer, SnapshotChunk> parts : snapshots.descendingMap().values()) {
      if (parts.size() == Register.CHUNKS) {
        List<SnapshotChunk> chunks = List.copyOf(parts.values());
        return Codec.MODELS
            .createSnapshotEntryBuilder()
            .setIndex(chunks.getFirst().getIndex())
            .setTerm(chunks.getFirst().getTerm())
            .setSnapshotChunks(chunks)
            .setGroupMembersView(codec.members())
            .build();
      }
    }
    return null;
  }

  @Override
  public void persistAndFlushLocalEndpoint(RaftEndpointPersistentState endpoint) {
    // Membership is fixed, so the settings say this again at each start.
  }

  @Override
  public void persistAndFlushInitialGroupMembers(RaftGroupMembersView initial) {
    // Likewise.
  }

  @Override
  public void persistAndFlushTerm(RaftTermPersistentState state) {
    RaftEndpoint vote = state.getVotedFor();
    journal.append(
        new Change(
            Kind.TERM, 0, state.getTerm(), vote == null ? NOBODY : members.indexOf(vote), 0));
    journal.sync();
  }

  @Override
  public void persistLogEntries(List<LogEntry> entries) {
    entries.forEach(this::persistLogEntry);
  }

  /** What release 0.5 calls in place of {@link #persistLogEntries}. */
  @SuppressWarnings("EffectivelyPrivate") // it implements the interface as 0.5 has it
  public void persistLogEntry(LogEntry entry) {
    journal.append(
        new Change(
            Kind.ENTRY, entry.getIndex(), entry.getTerm(), (Integer) entry.getOperation(), 0));
  }

  @Override
  public void persistSnapshotChunk(SnapshotChunk chunk) {
    journal.append(
        new Change(
            Kind.CHUNK,
            chunk.getIndex(),
            chunk.getTerm(),
            chunk.getSnapshotChunkIndex(),
            (Long) chunk.getOperation()));
  }

  @Override
  public void truncateLogEntriesFrom(long index) {
    context.get().sometimes(MicroRaft.TRUNCATES, true);
    journal.append(new Change(Kind.DROP_FROM, index, 0, 0, 0));
  }

  @Override
  public void truncateLogEntriesUntil(long index) {
    journal.append(new Change(Kind.DROP_UNTIL, index, 0, 0, 0));
  }

  @Override
  public void deleteSnapshotChunks(long index, int count) {
    journal.append(new Change(Kind.DROP_CHUNKS, index, 0, 0, 0));
  }

  @Override
  public void flush() {
    journal.sync();
  }
}
