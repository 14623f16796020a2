package dev.orrery.live;

import static java.util.Objects.requireNonNull;

import dev.orrery.Call;
import dev.orrery.Choices;
import dev.orrery.Context;
import dev.orrery.Disk;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.evidence.History;
import dev.orrery.internal.util.events.EventWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Context} of a live node. It runs the node's handlers on its event loop, and carries
 * out their effects.
 *
 * <p>The log is flushed before the messages are. So however processes are killed, no log has the
 * receipt of a message whose sending is missing from another.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty reports failures to the pipeline
final class LiveContext<M> implements Context<M>, Transport.Receiver<M> {
  private static final String TIMEOUT = "time-out of operation ";

  final CompletableFuture<Integer> exit = new CompletableFuture<>();
  final Set<String> violations = Collections.synchronizedSet(new LinkedHashSet<>());
  final Set<String> reached = Collections.synchronizedSet(new LinkedHashSet<>());

  private final LiveNode.Builder<M, ?> setup;
  private final EventLoop loop;
  private final Frames<M> frames;
  private final Transport<M> transport;
  private final Timers timers;
  private final @Nullable Disk disk;
  private final @Nullable EventWriter log;

  /** The operations that have not ended, with their places in the history. */
  private final Map<Long, Integer> operations = new HashMap<>();

  /** Handlers that fell due while another was running. */
  private final Deque<Runnable> deferred = new ArrayDeque<>();

  private List<NodeId> peers = List.of();

  /** Starts from the clock, so that no number of an earlier life is used again. */
  private long operationsInvoked = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());

  private boolean inHandler;
  private boolean flushPending;
  private boolean stopped;
  private @Nullable Integer exitStatus;

  LiveContext(
      LiveNode.Builder<M, ?> setup, EventLoop loop, Frames<M> frames, Transport<M> transport)
      throws IOException {
    this.setup = setup;
    this.loop = loop;
    this.frames = frames;
    this.transport = transport;
    this.timers = new Timers(loop, this::fire);
    this.disk = setup.disk == null ? null : new DirectoryDisk(setup.disk, this::hasExited);
    this.log = setup.logs == null ? null : EventWriter.open(setup.logs, setup.id.name());
  }

  void start(Map<NodeId, InetSocketAddress> others) {
    peers =
        setup.group != null
            ? setup.group.stream().filter(id -> !id.equals(self())).toList()
            : List.copyOf(others.keySet());
    run(
        () -> {
          others.keySet().forEach(frames::admit);
          transport.start(others, this);
          setup.node.onStart(this);
        });
  }

  /** Runs a handler, unless the node has stopped. An exception that leaves it stops the node. */
  void run(Runnable handler) {
    deferred.add(handler);
    if (inHandler) {
      return;
    }
    inHandler = true;
    try {
      for (Runnable next = deferred.poll(); next != null && !hasExited(); next = deferred.poll()) {
        next.run();
      }
      if (hasExited()) {
        stop(null);
      }
    } catch (RuntimeException | Error e) {
      stop(e);
    } finally {
      inHandler = false;
    }
  }

  boolean hasExited() {
    return stopped || exitStatus != null;
  }

  /** Ends the log, sends what was already sent, and closes the sockets. */
  void stop(@Nullable Throwable failure) {
    if (stopped) {
      return;
    }
    stopped = true;
    Throwable cause = failure;
    try {
      if (log != null) {
        log.close();
      }
      transport.flush();
    } catch (IOException e) {
      cause = cause == null ? e : cause;
    }
    transport.close();
    Throwable thrown = cause;
    int status = Objects.requireNonNullElse(exitStatus, 0);
    loop.parent().shutdownGracefully(0, 0, TimeUnit.SECONDS);
    loop.terminationFuture()
        .addListener(
            ended -> {
              if (thrown == null) {
                exit.complete(status);
              } else {
                exit.completeExceptionally(thrown);
              }
            });
  }

  @Override
  public void message(NodeId from, M message) {
    frames.received.incrementAndGet();
    run(() -> setup.node.onMessage(this, from, message));
  }

  @Override
  public void disconnected(NodeId peer) {
    run(() -> setup.node.onDisconnect(this, peer));
  }

  @Override
  public void connected(NodeId peer) {
    run(() -> setup.node.onConnect(this, peer));
  }

  @Override
  public void wantsFlush() {
    if (!flushPending && !stopped) {
      flushPending = true;
      loop.execute(this::flush);
    }
  }

  private void flush() {
    flushPending = false;
    try {
      if (!stopped) {
        if (log != null) {
          log.flush();
        }
        transport.flush();
      }
    } catch (IOException e) {
      stop(e);
    }
  }

  private void fire(String timer) {
    if (timer.startsWith(TIMEOUT)) {
      Operation operation =
          new Operation(self(), Long.parseLong(timer.substring(TIMEOUT.length())));
      operations.remove(operation.number());
      run(() -> setup.node.onTimeout(this, operation));
    } else {
      run(() -> setup.node.onTimer(this, timer));
    }
  }

  @Override
  public NodeId self() {
    return setup.id;
  }

  @Override
  public List<NodeId> peers() {
    return peers;
  }

  @Override
  public void send(NodeId to, M message) {
    requireNonNull(message, "a message cannot be null");
    if (!mayAct()) {
      return;
    }
    ByteBuf frame = frames.encode(ByteBufAllocator.DEFAULT, to, message);
    if (to.equals(self())) {
      frames.sent.incrementAndGet();
      Frames.Frame<M> copy = frames.decode(frame);
      frame.release();
      if (copy != null) {
        // As a scheduled task, so that a node that keeps writing to itself still reads its sockets.
        loop.schedule(() -> message(to, requireNonNull(copy.message())), 0, TimeUnit.NANOSECONDS);
      }
    } else {
      transport.send(to, frame);
      wantsFlush();
    }
  }

  @Override
  public void setTimer(String name, Duration min, Duration max) {
    if (name.startsWith(TIMEOUT)) {
      throw new IllegalArgumentException("timer names that start '" + TIMEOUT + "' are reserved");
    } else if (min.compareTo(max) > 0) {
      throw new IllegalArgumentException("timer " + name + ": " + min + " is more than " + max);
    } else if (mayAct()) {
      timers.set(
          name, ThreadLocalRandom.current().nextLong(Timers.nanos(min), Timers.nanos(max) + 1));
    }
  }

  @Override
  public void cancelTimer(String name) {
    if (mayAct()) {
      timers.cancel(name);
    }
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public Instant wallClock() {
    return Instant.now();
  }

  @Override
  public Choices random() {
    return bound -> ThreadLocalRandom.current().nextLong(bound);
  }

  @Override
  public Disk disk() {
    if (disk == null) {
      throw new IllegalStateException(
          self() + " needs a disk; give its builder a directory with disk(path)");
    }
    return disk;
  }

  @Override
  public void emit(Record event) {
    if (mayAct() && log != null) {
      try {
        log.append(event);
      } catch (IOException e) {
        throw new UncheckedIOException("the event log of " + self() + " cannot be written", e);
      }
      wantsFlush();
    }
  }

  @Override
  public Operation invoke(Call call, Duration timeout) {
    Operation operation = invoke(call);
    if (mayAct()) {
      timers.set(TIMEOUT + operation.number(), Timers.nanos(timeout));
    }
    return operation;
  }

  @Override
  public Operation invoke(Call call) {
    Operation operation = new Operation(self(), ++operationsInvoked);
    if (mayAct()) {
      operations.put(
          operation.number(), setup.history == null ? 0 : setup.history.invoke(self(), call));
    }
    return operation;
  }

  @Override
  public void complete(Operation operation, @Nullable Object result) {
    end(operation, History.Ending.DONE, result);
  }

  @Override
  public void fail(Operation operation) {
    end(operation, History.Ending.FAILED, null);
  }

  @Override
  public void abandon(Operation operation) {
    end(operation, History.Ending.UNKNOWN, null);
  }

  private void end(Operation operation, History.Ending ending, @Nullable Object result) {
    if (!operation.client().equals(self())) {
      throw new IllegalArgumentException(self() + " cannot end operation " + operation);
    }
    Integer index = mayAct() ? operations.remove(operation.number()) : null;
    if (index != null) {
      timers.cancel(TIMEOUT + operation.number());
      if (setup.history != null) {
        setup.history.end(index, ending, result);
      }
    }
  }

  @Override
  public boolean buggify(String point) {
    return false;
  }

  @Override
  public void always(String property, boolean holds) {
    if (mayAct() && !holds) {
      violations.add(property);
    }
  }

  @Override
  public void sometimes(String property, boolean holds) {
    if (mayAct() && holds) {
      reached.add(property);
    }
  }

  @Override
  public void exit(int status) {
    if (mayAct()) {
      exitStatus = status;
    }
  }

  /** Whether an effect counts, which it does not after the node's exit. */
  private boolean mayAct() {
    if (!loop.inEventLoop() || !inHandler) {
      throw new IllegalStateException(
          "the context of " + self() + " was used while none of its handlers was running");
    }
    return !hasExited();
  }
}
