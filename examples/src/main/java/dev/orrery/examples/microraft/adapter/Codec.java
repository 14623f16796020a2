package dev.orrery.examples.microraft.adapter;

import dev.orrery.NodeId;
import dev.orrery.examples.microraft.Settings;
import dev.orrery.examples.microraft.Wire;
import io.microraft.RaftEndpoint;
import io.microraft.model.RaftModelFactory;
import io.microraft.model.impl.DefaultRaftModelFactory;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.message.AppendEntriesFailureResponse;
import io.microraft.model.message.AppendEntriesRequest;
import io.microraft.model.message.AppendEntriesSuccessResponse;
import io.microraft.model.message.InstallSnapshotRequest;
import io.microraft.model.message.InstallSnapshotResponse;
import io.microraft.model.message.PreVoteRequest;
import io.microraft.model.message.PreVoteResponse;
import io.microraft.model.message.RaftMessage;
import io.microraft.model.message.VoteRequest;
import io.microraft.model.message.VoteResponse;

/**
 * Translates between MicroRaft's messages and {@link Wire}, as a real transport would serialise
 * them. The group's name and members never change, so they do not travel.
 */
final class Codec {
  static final String GROUP = "register";
  static final RaftModelFactory MODELS = new DefaultRaftModelFactory();

  private final RaftGroupMembersView members;

  Codec(Settings settings) {
    members =
        MODELS
            .createRaftGroupMembersViewBuilder()
            .setLogIndex(0)
            .setMembers(Endpoint.all(settings.members()))
            .setVotingMembers(Endpoint.all(settings.voters()))
            .build();
  }

  RaftGroupMembersView members() {
    return members;
  }

  static Wire encode(RaftMessage message) {
    int term = message.getTerm();
    return switch (message) {
      case AppendEntriesRequest m ->
          new Wire.Append(
              term,
              m.getPreviousLogTerm(),
              m.getPreviousLogIndex(),
              m.getCommitIndex(),
              m.getLogEntries().stream().map(Codec::encode).toList(),
              m.getQuerySequenceNumber(),
              m.getFlowControlSequenceNumber());
      case AppendEntriesSuccessResponse m ->
          new Wire.AppendSuccess(
              term,
              m.getLastLogIndex(),
              m.getQuerySequenceNumber(),
              m.getFlowControlSequenceNumber());
      case AppendEntriesFailureResponse m ->
          new Wire.AppendFailure(
              term,
              m.getExpectedNextIndex(),
              m.getQuerySequenceNumber(),
              m.getFlowControlSequenceNumber());
      case PreVoteRequest m ->
          new Wire.PreVoteRequest(term, m.getLastLogTerm(), m.getLastLogIndex());
      case PreVoteResponse m -> new Wire.PreVoteResponse(term, m.isGranted());
      case VoteRequest m ->
          new Wire.VoteRequest(term, m.getLastLogTerm(), m.getLastLogIndex(), m.isSticky());
      case VoteResponse m -> new Wire.VoteResponse(term, m.isGranted());
      case InstallSnapshotRequest m -> encodeSnapshot(m);
      case InstallSnapshotResponse m ->
          new Wire.InstallSnapshotResponse(
              term,
              m.getSnapshotIndex(),
              m.getRequestedSnapshotChunkIndex(),
              m.getQuerySequenceNumber(),
              m.getFlowControlSequenceNumber());
      default -> throw new IllegalArgumentException("no wire form for " + message);
    };
  }

  private static Wire.Entry encode(LogEntry entry) {
    return new Wire.Entry(entry.getIndex(), entry.getTerm(), (Integer) entry.getOperation());
  }

  private static Wire encodeSnapshot(InstallSnapshotRequest m) {
    SnapshotChunk chunk = m.getSnapshotChunk();
    return new Wire.InstallSnapshot(
        m.getTerm(),
        m.isSenderLeader(),
        m.getSnapshotTerm(),
        m.getSnapshotIndex(),
        m.getTotalSnapshotChunkCount(),
        chunk == null
            ? null
            : new Wire.Chunk(chunk.getSnapshotChunkIndex(), (Long) chunk.getOperation()),
        m.getSnapshottedMembers().stream().map(Endpoint::idOf).toList(),
        m.getQuerySequenceNumber(),
        m.getFlowControlSequenceNumber());
  }

  RaftMessage decode(NodeId from, Wire wire) {
    RaftEndpoint sender = new Endpoint(from);
    return switch (wire) {
      case Wire.Append m -> decodeAppend(sender, m);
      case Wire.AppendSuccess m ->
          MODELS
              .createAppendEntriesSuccessResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(m.term())
              .setLastLogIndex(m.lastIndex())
              .setQuerySequenceNumber(m.query())
              .setFlowControlSequenceNumber(m.flow())
              .build();
      case Wire.AppendFailure m ->
          MODELS
              .createAppendEntriesFailureResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(m.term())
              .setExpectedNextIndex(m.nextIndex())
              .setQuerySequenceNumber(m.query())
              .setFlowControlSequenceNumber(m.flow())
              .build();
      case Wire.PreVoteRequest m ->
          MODELS
              .createPreVoteRequestBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(m.term())
              .setLastLogTerm(m.lastTerm())
              .setLastLogIndex(m.lastIndex())
              .build();
      case Wire.PreVoteResponse m ->
          MODELS
              .createPreVoteResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(m.term())
              .setGranted(m.granted())
              .build();
      case Wire.VoteRequest m ->
          MODELS
              .createVoteRequestBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(m.term())
              .setLastLogTerm(m.lastTerm())
              .setLastLogIndex(m.lastIndex())
              .setSticky(m.sticky())
              .build();
      case Wire.VoteResponse m ->
          MODELS
              .createVoteResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(m.term())
              .setGranted(m.granted())
              .build();
      case Wire.InstallSnapshot m -> decodeSnapshot(sender, m);
      case Wire.InstallSnapshotResponse m ->
          MODELS
              .createInstallSnapshotResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(m.term())
              .setSnapshotIndex(m.snapshotIndex())
              .setRequestedSnapshotChunkIndex(m.chunk())
              .setQuerySequenceNumber(m.query())
              .setFlowControlSequenceNumber(m.flow())
              .build();
    };
  }

  private static RaftMessage decodeAppend(RaftEndpoint sender, Wire.Append m) {
    return MODELS
        .createAppendEntriesRequestBuilder()
        .setGroupId(GROUP)
        .setSender(sender)
        .setTerm(m.term())
        .setPreviousLogTerm(m.prevTerm())
        .setPreviousLogIndex(m.prevIndex())
        .setCommitIndex(m.commit())
        .setLogEntries(m.entries().stream().map(Codec::entry).toList())
        .setQuerySequenceNumber(m.query())
        .setFlowControlSequenceNumber(m.flow())
        .build();
  }

  private RaftMessage decodeSnapshot(RaftEndpoint sender, Wire.InstallSnapshot m) {
    Wire.Chunk chunk = m.chunk();
    return MODELS
        .createInstallSnapshotRequestBuilder()
        .setGroupId(GROUP)
        .setSender(sender)
        .setTerm(m.term())
        .setSenderLeader(m.fromLeader())
        .setSnapshotTerm(m.snapshotTerm())
        .setSnapshotIndex(m.snapshotIndex())
        .setTotalSnapshotChunkCount(m.chunks())
        .setSnapshotChunk(chunk == null ? null : chunk(m.snapshotIndex(), m.snapshotTerm(), chunk))
        .setSnapshottedMembers(Endpoint.all(m.holders()))
        .setGroupMembersView(members)
        .setQuerySequenceNumber(m.query())
        .setFlowControlSequenceNumber(m.flow())
        .build();
  }

  static LogEntry entry(Wire.Entry entry) {
    return MODELS
        .createLogEntryBuilder()
        .setIndex(entry.index())
        .setTerm(entry.term())
        .setOperation(entry.value())
        .build();
  }

  SnapshotChunk chunk(long index, int term, Wire.Chunk chunk) {
    return MODELS
        .createSnapshotChunkBuilder()
        .setIndex(index)
        .setTerm(term)
        .setOperation(chunk.content())
        .setSnapshotChunkIndex(chunk.number())
        .setSnapshotChunkCount(Register.CHUNKS)
        .setGroupMembersView(members)
        .build();
  }
}
