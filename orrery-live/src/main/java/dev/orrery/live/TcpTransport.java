package dev.orrery.live;

import static java.util.Objects.requireNonNull;

import dev.orrery.NodeId;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.codec.TooLongFrameException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The TCP transport. It has one connection for each two nodes, and behaves like a FIFO link. The
 * one whose name sorts first dials, and each greets the other. A frame follows its length in four
 * bytes. Whenever a message may have been lost, the node is told of a disconnection.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty reports failures to the pipeline
final class TcpTransport<M> implements Transport<M> {
  static final int DEFAULT_LARGEST_FRAME = 1 << 20;

  private static final long FIRST_REDIAL_MILLIS = 10;
  private static final long LONGEST_REDIAL_MILLIS = 1000;
  private static final long GREETING_SECONDS = 10;

  private static final class Peer {
    final NodeId id;
    final InetSocketAddress address;

    /** A connection counts as open from the start, so these wait for the first one. */
    final List<ByteBuf> early = new ArrayList<>();

    long earlyBytes;
    long redialMillis = FIRST_REDIAL_MILLIS;
    boolean toldClosed;
    @Nullable Channel channel;

    Peer(NodeId id, InetSocketAddress address) {
      this.id = id;
      this.address = address;
    }
  }

  private final NodeId self;
  private final EventLoop loop;
  private final Frames<M> frames;

  /** A peer that falls this far behind is disconnected, so that memory stays bounded. */
  private final int bufferBytes;

  private final Map<NodeId, Peer> peers = new HashMap<>();
  private final Set<Channel> unflushed = new LinkedHashSet<>();
  private @Nullable Channel listener;
  private @Nullable Receiver<M> receiver;
  private boolean closed;

  TcpTransport(NodeId self, EventLoop loop, Frames<M> frames) {
    this.self = self;
    this.loop = loop;
    this.frames = frames;
    this.bufferBytes = Math.max(32 << 20, 4 * frames.maxBytes);
  }

  @Override
  public ChannelFuture bind(InetSocketAddress address) {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop, loop)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.AUTO_READ, false)
            .childHandler(pipeline(null))
            .bind(address);
    listener = bound.channel();
    return bound;
  }

  @Override
  public void start(Map<NodeId, InetSocketAddress> addresses, Receiver<M> receiver) {
    this.receiver = receiver;
    addresses.forEach((id, address) -> peers.put(id, new Peer(id, address)));
    peers.values().stream().filter(peer -> self.compareTo(peer.id) < 0).forEach(this::dial);
    requireNonNull(listener).config().setAutoRead(true);
  }

  @Override
  public void send(NodeId to, ByteBuf frame) {
    Peer peer = requireNonNull(peers.get(to));
    Channel channel = peer.channel;
    if (channel != null && channel.isWritable()) {
      write(channel, frame);
    } else if (channel == null && !peer.toldClosed && peer.earlyBytes < bufferBytes) {
      peer.early.add(frame);
      peer.earlyBytes += frame.capacity();
    } else {
      frames.unsent.incrementAndGet();
      frame.release();
      lose(peer);
    }
  }

  @Override
  public void flush() {
    List<Channel> channels = List.copyOf(unflushed);
    unflushed.clear();
    channels.forEach(Channel::flush);
  }

  /** The connections close when the node's event loop shuts down. */
  @Override
  public void close() {
    closed = true;
    requireNonNull(listener).close();
    peers.values().forEach(this::dropEarly);
  }

  private void write(Channel channel, ByteBuf frame) {
    frames.sent.incrementAndGet();
    channel.write(frame, channel.voidPromise());
    unflushed.add(channel);
  }

  private void dial(Peer peer) {
    if (closed) {
      return;
    }
    ChannelFuture attempt =
        new Bootstrap()
            .group(loop)
            .channel(NioSocketChannel.class)
            .handler(pipeline(peer))
            .connect(peer.address);
    attempt.addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    attempt
        .channel()
        .closeFuture()
        .addListener(
            ended -> {
              if (!closed) {
                loop.schedule(() -> dial(peer), peer.redialMillis, TimeUnit.MILLISECONDS);
                peer.redialMillis = Math.min(LONGEST_REDIAL_MILLIS, 2 * peer.redialMillis);
              }
            });
  }

  private void open(Peer peer, Channel channel) {
    if (peer.channel != null) {
      lose(peer);
    }
    peer.channel = channel;
    peer.redialMillis = FIRST_REDIAL_MILLIS;
    peer.early.forEach(frame -> write(channel, frame));
    peer.early.clear();
    if (peer.toldClosed) {
      peer.toldClosed = false;
      requireNonNull(receiver).connected(peer.id);
    }
  }

  private void lose(Peer peer) {
    Channel channel = peer.channel;
    peer.channel = null;
    if (channel != null) {
      channel.close();
    }
    dropEarly(peer);
    if (!peer.toldClosed) {
      peer.toldClosed = true;
      requireNonNull(receiver).disconnected(peer.id);
    }
  }

  private void dropEarly(Peer peer) {
    frames.unsent.addAndGet(peer.early.size());
    peer.early.forEach(ByteBuf::release);
    peer.early.clear();
  }

  private ChannelInitializer<Channel> pipeline(@Nullable Peer dialled) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
        channel
            .config()
            .setWriteBufferWaterMark(new WriteBufferWaterMark(bufferBytes / 2, bufferBytes));
        channel
            .pipeline()
            .addLast(
                new Splitter(frames.maxBytes),
                new LengthFieldPrepender(Integer.BYTES),
                new Connection(dialled));
      }
    };
  }

  /** Left to itself, Netty's decoder would hold up the frames behind one that is too long. */
  private static final class Splitter extends LengthFieldBasedFrameDecoder {
    Splitter(int maxBytes) {
      super(maxBytes + Integer.BYTES, 0, Integer.BYTES, 0, Integer.BYTES, true);
    }

    @Override
    protected @Nullable Object decode(ChannelHandlerContext context, ByteBuf bytes)
        throws Exception {
      try {
        return super.decode(context, bytes);
      } catch (TooLongFrameException e) {
        context.fireExceptionCaught(e);
        return null;
      }
    }
  }

  private final class Connection extends SimpleChannelInboundHandler<ByteBuf> {
    private final @Nullable Peer dialled;

    /** Null until the other end has greeted. */
    private @Nullable Peer peer;

    Connection(@Nullable Peer dialled) {
      this.dialled = dialled;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      if (dialled != null) {
        context.writeAndFlush(frames.greeting(context.alloc(), dialled.id));
      }
      loop.schedule(
          () -> {
            if (peer == null) {
              context.close();
            }
          },
          GREETING_SECONDS,
          TimeUnit.SECONDS);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
      if (peer != null && !context.channel().equals(peer.channel)) {
        return;
      }
      Frames.Frame<M> frame = frames.decode(bytes);
      M message = frame == null ? null : frame.message();
      if (frame == null) {
        gap();
      } else if (peer == null && message == null && mayGreet(frame.from())) {
        greeted(context, requireNonNull(peers.get(frame.from())));
      } else if (peer != null && message != null && frame.from().equals(peer.id)) {
        requireNonNull(receiver).message(peer.id, message);
      } else {
        frames.unknown.incrementAndGet();
        gap();
      }
    }

    private boolean mayGreet(NodeId sender) {
      return dialled != null ? sender.equals(dialled.id) : sender.compareTo(self) < 0;
    }

    private void greeted(ChannelHandlerContext context, Peer greeter) {
      peer = greeter;
      if (dialled == null) {
        context.writeAndFlush(frames.greeting(context.alloc(), greeter.id));
      }
      open(greeter, context.channel());
      requireNonNull(receiver).wantsFlush();
    }

    /** A FIFO link loses nothing silently. */
    private void gap() {
      if (peer != null && !peer.toldClosed) {
        requireNonNull(receiver).disconnected(peer.id);
        requireNonNull(receiver).connected(peer.id);
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      if (peer != null && context.channel().equals(peer.channel)) {
        lose(peer);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      if (cause instanceof TooLongFrameException) {
        frames.oversized.incrementAndGet();
        gap();
      } else {
        context.close();
      }
    }
  }
}
