package dev.orrery.examples.microraft.adapter;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.orrery.Call;
import dev.orrery.Choices;
import dev.orrery.Context;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.examples.microraft.MicroRaft;
import dev.orrery.examples.microraft.Server;
import dev.orrery.examples.microraft.Settings;
import dev.orrery.examples.microraft.Wire;
import io.microraft.Ordered;
import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.RaftNodeStatus;
import io.microraft.exception.CannotReplicateException;
import io.microraft.exception.NotLeaderException;
import io.microraft.impl.RaftNodeImpl;
import io.microraft.impl.state.RaftState;
import io.microraft.model.message.RaftMessage;
import io.microraft.transport.Transport;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An unmodified MicroRaft node whose executor, clock, chance, transport and store are the world's.
 */
final class EmbeddedServer implements Server {
  private static final Duration CLIENT_TIMEOUT = ofSeconds(5);
  private static final int NEVER_SECONDS = 1_000_000;

  private final Settings settings;
  private final Codec codec;
  private final Register register = new Register();
  private final StepExecutor executor = new StepExecutor(this::context);

  private @Nullable Context<Wire> context;
  private @Nullable RaftNodeImpl raft;
  private Status status = Status.NEW;
  private int writes;

  EmbeddedServer(Settings settings) {
    this.settings = settings;
    this.codec = new Codec(settings);
  }

  @Override
  public void onStart(Context<Wire> context) {
    this.context = context;
    raft = (RaftNodeImpl) build(new Endpoint(context.self()));
    CompletableFuture<?> started = raft.start();
    finishStep();
    started.getNow(null); // throws if the start failed
  }

  private RaftNode build(RaftEndpoint self) {
    DiskStore store = new DiskStore(this::context, codec);
    Choices chance = bound -> context().random().nextLong(bound);
    InstantSource time = () -> context().wallClock();
    RaftNode.RaftNodeBuilder builder =
        RaftNode.newBuilder()
            .setGroupId(Codec.GROUP)
            .setConfig(config())
            .setExecutor(executor)
            .setClock(time.withZone(ZoneOffset.UTC))
            .setRandom(chance.asRandom())
            .setTransport(new Network())
            .setStateMachine(register)
            .setStore(store);
    store
        .open(self)
        .ifPresentOrElse(
            builder::setRestoredState,
            () ->
                builder
                    .setLocalEndpoint(self)
                    .setInitialGroupMembers(
                        codec.members().getMembers(), codec.members().getVotingMembers()));
    return builder.build();
  }

  private RaftConfig config() {
    return RaftConfig.newBuilder()
        .setLeaderHeartbeatPeriodSecs(1)
        .setLeaderHeartbeatTimeoutSecs(settings.heartbeatTimeout())
        .setLeaderElectionTimeoutMillis(settings.electionTimeout())
        .setCommitCountToTakeSnapshot(settings.snapshotEvery())
        .setAppendEntriesRequestBatchSize(settings.batch())
        .setTransferSnapshotsFromFollowersEnabled(settings.snapshotsFromFollowers())
        .setRaftNodeReportPublishPeriodSecs(NEVER_SECONDS)
        .build();
  }

  @Override
  public void onMessage(Context<Wire> context, NodeId from, Wire message) {
    this.context = context;
    long installed = register.installed();
    if (!settings.patched() || Patches.admit(raft(), message)) {
      raft().handle(codec.decode(from, message));
    }
    finishStep();
    if (register.installed() != installed) {
      context.sometimes(MicroRaft.INSTALLS_SNAPSHOT, true);
    }
  }

  @Override
  public void onTimer(Context<Wire> context, String timer) {
    this.context = context;
    executor.due(timer);
    finishStep();
  }

  @Override
  public void write(Context<Wire> context) {
    this.context = context;
    int value = status.term() * 1000 + ++writes;
    perform(context.invoke(Call.of("write", value), CLIENT_TIMEOUT), raft().replicate(value));
  }

  @Override
  public void read(Context<Wire> context) {
    this.context = context;
    perform(context.invoke(Call.of("read"), CLIENT_TIMEOUT), Reads.start(raft()));
  }

  private void perform(Operation operation, CompletableFuture<? extends Ordered<?>> outcome) {
    var _ =
        outcome.whenComplete(
            (result, failure) -> executor.execute(() -> end(operation, result, failure)));
    finishStep();
  }

  /** Runs as a task of its own, because a future would swallow anything thrown here. */
  private void end(Operation operation, @Nullable Ordered<?> result, @Nullable Throwable failure) {
    if (result != null) {
      context().complete(operation, result.getResult());
      context().sometimes(MicroRaft.READS, result.getResult() != null);
    } else if (failure instanceof NotLeaderException
        || failure instanceof CannotReplicateException) {
      // MicroRaft documents these two as safe to retry: the operation has had no effect.
      context().fail(operation);
    } else {
      context().abandon(operation);
    }
  }

  private void finishStep() {
    executor.drain();
    if (RaftNodeStatus.isTerminal(raft().getStatus())) {
      throw new IllegalStateException("MicroRaft terminated " + context().self() + " unasked");
    }
    // The public report holds most of this, but takes a task and several maps to make.
    RaftState state = raft().state();
    RaftEndpoint leader = state.leader();
    status =
        new Status(
            Role.valueOf(state.role().name()),
            state.term(),
            leader == null ? null : Endpoint.idOf(leader),
            state.preCandidateState() != null,
            state.log().lastLogOrSnapshotIndex(),
            state.commitIndex(),
            state.log().snapshotIndex(),
            register.value());
  }

  @Override
  public Status view() {
    return status;
  }

  @Override
  public long applied() {
    return register.applied();
  }

  @Override
  public long digestAt(long index) {
    return register.digestAt(index);
  }

  private Context<Wire> context() {
    return requireNonNull(context, "not started");
  }

  private RaftNodeImpl raft() {
    return requireNonNull(raft, "not started");
  }

  private final class Network implements Transport {
    @Override
    public void send(RaftEndpoint target, RaftMessage message) {
      context().send(Endpoint.idOf(target), Codec.encode(message));
    }

    @Override
    public boolean isReachable(RaftEndpoint endpoint) {
      return true; // a datagram transport cannot tell
    }
  }
}
