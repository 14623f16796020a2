package dev.orrery.live;

import dev.orrery.BadInputException;
import dev.orrery.Context;
import dev.orrery.Disk;
import dev.orrery.Link;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.codec.Codec;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Node} for real, on a thread of its own. First {@link Builder#bind bind} it, which
 * fixes its address, and then {@link #start start} it with the addresses of its peers. Any thread
 * may use these methods, except that a handler must not wait for its own node.
 *
 * <p>Frames are neither encrypted nor authenticated, so use a network that you trust.
 *
 * @param <M> the node's messages
 * @param <N> its class
 */
public final class LiveNode<M, N extends Node<M>> implements AutoCloseable {
  /**
   * How a node is to run.
   *
   * @param <M> the node's messages
   * @param <N> its class
   */
  public static final class Builder<M, N extends Node<M>> {
    private static final int LARGEST_TCP_FRAME = 256 << 20;

    final NodeId id;
    final N node;
    @Nullable Path disk;
    @Nullable Path logs;
    @Nullable LiveHistory history;
    @Nullable List<NodeId> group;
    private final Codec<M> codec;
    private final boolean tcp;
    private InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private int maxFrame;
    private boolean bound;

    private Builder(NodeId id, N node, Codec<M> codec, boolean tcp) {
      this.id = id;
      this.node = node;
      this.codec = codec;
      this.tcp = tcp;
      this.maxFrame = tcp ? TcpTransport.DEFAULT_LARGEST_FRAME : UdpTransport.LARGEST_FRAME;
    }

    /** Where it listens. The default is a free port on loopback. */
    public Builder<M, N> listen(InetSocketAddress address) {
      this.address = address;
      return this;
    }

    /** The directory that is its {@link Disk}. Without one, using the disk is an error. */
    public Builder<M, N> disk(Path directory) {
      this.disk = directory;
      return this;
    }

    /** The directory for its event log, which nodes may share. Without one, nothing is logged. */
    public Builder<M, N> logs(Path directory) {
      this.logs = directory;
      return this;
    }

    /** Where its client operations are recorded. */
    public Builder<M, N> history(LiveHistory history) {
      this.history = history;
      return this;
    }

    /** The group whose other members are its {@link Context#peers()}. The default is all nodes. */
    public Builder<M, N> group(List<NodeId> members) {
      this.group = List.copyOf(members);
      return this;
    }

    /** The size of the largest frame. The default is 65,507 bytes on UDP and 1 MiB on TCP. */
    public Builder<M, N> maxFrame(int bytes) {
      int most = tcp ? LARGEST_TCP_FRAME : UdpTransport.LARGEST_FRAME;
      if (bytes < 1 || bytes > most) {
        throw new IllegalArgumentException(
            "a frame holds from 1 to " + most + " bytes, not " + bytes);
      }
      this.maxFrame = bytes;
      return this;
    }

    /**
     * Opens its socket, disk and log. No handler runs yet.
     *
     * @throws BadInputException if the address or a directory cannot be used
     */
    public LiveNode<M, N> bind() {
      if (bound) {
        throw new IllegalStateException(
            id + " has been bound before; a restart needs a new node object");
      }
      LiveNode<M, N> live = new LiveNode<>(this);
      bound = true;
      return live;
    }
  }

  private final NodeId id;
  private final N node;
  private final Frames<M> frames;
  private final EventLoop loop;
  private final InetSocketAddress address;
  private final LiveContext<M> context;
  private final AtomicBoolean started = new AtomicBoolean();
  private volatile int violationsSeen;

  private LiveNode(Builder<M, N> setup) {
    id = setup.id;
    node = setup.node;
    frames = new Frames<>(id, setup.codec, setup.maxFrame);
    loop =
        new MultiThreadIoEventLoopGroup(
                1, new DefaultThreadFactory("orrery-live-" + id), NioIoHandler.newFactory())
            .next();
    Transport<M> transport =
        setup.tcp ? new TcpTransport<>(id, loop, frames) : new UdpTransport<>(loop, frames);
    ChannelFuture bound = transport.bind(setup.address).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw abandon("cannot listen on " + setup.address, bound.cause());
    }
    address = (InetSocketAddress) bound.channel().localAddress();
    try {
      context = new LiveContext<>(setup, loop, frames, transport);
    } catch (IOException e) {
      throw abandon("cannot use its directories", e);
    }
  }

  /** A node on UDP, which behaves as {@link Link#unordered()} with loss. */
  public static <M, N extends Node<M>> Builder<M, N> udp(NodeId id, N node, Codec<M> messages) {
    return new Builder<>(id, node, messages, false);
  }

  /** A node on TCP, which behaves as {@link Link#fifo()}. */
  public static <M, N extends Node<M>> Builder<M, N> tcp(NodeId id, N node, Codec<M> messages) {
    return new Builder<>(id, node, messages, true);
  }

  /** Starts nodes of this JVM with each other's addresses. */
  public static void startAll(Collection<? extends LiveNode<?, ?>> nodes) {
    Map<NodeId, InetSocketAddress> addresses = new HashMap<>();
    nodes.forEach(node -> addresses.put(node.id(), node.address()));
    nodes.forEach(node -> node.start(addresses));
  }

  /** Its name. */
  public NodeId id() {
    return id;
  }

  /** Where it listens. */
  public InetSocketAddress address() {
    return address;
  }

  /**
   * Starts it, once. It accepts frames only from these nodes; an entry for itself is ignored.
   *
   * @throws BadInputException if a peer's host name did not resolve
   */
  public void start(Map<NodeId, InetSocketAddress> peers) {
    Map<NodeId, InetSocketAddress> others = new TreeMap<>(peers);
    others.remove(id);
    others.forEach(
        (peer, where) -> {
          if (where.isUnresolved()) {
            throw new BadInputException("the address of " + peer + " is unknown: " + where);
          }
        });
    if (started.getAndSet(true)) {
      throw new IllegalStateException(id + " has been started before");
    }
    loop.execute(() -> context.start(others));
  }

  /**
   * Runs code on the node as if it were one of its handlers, as a system's actions are run. The
   * answer says whether the node is still running afterwards.
   */
  public CompletableFuture<Boolean> call(BiConsumer<N, Context<M>> body) {
    return submit(
        () -> {
          context.run(() -> body.accept(node, context));
          return !context.hasExited();
        });
  }

  /** Reads the node between two of its handlers. The answer fails if the node has stopped. */
  public <T> CompletableFuture<T> ask(Function<? super N, T> question) {
    return submit(() -> question.apply(node));
  }

  /** Its frames so far. */
  public Traffic traffic() {
    return frames.traffic();
  }

  /** The properties that its handlers have found false with {@link Context#always}. */
  public List<String> violations() {
    List<String> violations = List.copyOf(context.violations);
    violationsSeen = violations.size();
    return violations;
  }

  /** The properties that its handlers have marked with {@link Context#sometimes}. */
  public List<String> reached() {
    return List.copyOf(context.reached);
  }

  /**
   * Completes once the node has stopped and let go of its address: with the status of its {@link
   * Context#exit exit}, with zero if it was closed, or with the exception that left a handler.
   */
  public CompletableFuture<Integer> exit() {
    return context.exit.copy();
  }

  /**
   * Stops the node, ends its log and waits for that.
   *
   * @throws IllegalStateException if an exception had stopped it, so that none goes unseen
   * @throws AssertionError if it has violations that {@link #violations} has not returned
   */
  @Override
  public void close() {
    try {
      loop.execute(() -> context.stop(null));
    } catch (RejectedExecutionException e) {
      // It has stopped by itself.
    }
    try {
      context.exit.join();
    } catch (CompletionException e) {
      throw new IllegalStateException(id + " was stopped by " + e.getCause(), e.getCause());
    }
    if (context.violations.size() > violationsSeen) {
      throw new AssertionError(id + " violated: " + String.join("; ", violations()));
    }
  }

  private <T> CompletableFuture<T> submit(Supplier<T> task) {
    if (!started.get()) {
      throw new IllegalStateException(id + " has not been started");
    }
    try {
      return CompletableFuture.supplyAsync(
          () -> {
            if (context.hasExited()) {
              throw new IllegalStateException(id + " has stopped");
            }
            return task.get();
          },
          loop);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(new IllegalStateException(id + " has stopped", e));
    }
  }

  private BadInputException abandon(String what, Throwable cause) {
    loop.parent().shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
    return new BadInputException(id + " " + what + " (" + cause + ")", cause);
  }
}
