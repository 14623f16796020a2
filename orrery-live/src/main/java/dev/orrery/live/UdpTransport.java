package dev.orrery.live;

import static java.util.Objects.requireNonNull;

import dev.orrery.NodeId;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import java.net.InetSocketAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The UDP transport. It sends one frame in each datagram, and behaves like an unordered link. */
@SuppressWarnings("FutureReturnValueIgnored") // Netty reports failures to the pipeline
final class UdpTransport<M> implements Transport<M> {
  /** The most that a datagram carries over IPv4. */
  static final int LARGEST_FRAME = 65_507;

  private static final int BUFFER_BYTES = 4 << 20;
  private static final int READS_PER_TURN = 64;

  private final EventLoop loop;
  private final Frames<M> frames;
  private Map<NodeId, InetSocketAddress> peers = Map.of();
  private @Nullable Channel channel;
  private @Nullable Receiver<M> receiver;

  UdpTransport(EventLoop loop, Frames<M> frames) {
    this.loop = loop;
    this.frames = frames;
  }

  @Override
  public ChannelFuture bind(InetSocketAddress address) {
    ChannelFuture bound =
        new Bootstrap()
            .group(loop)
            .channel(NioDatagramChannel.class)
            .option(ChannelOption.AUTO_READ, false)
            .option(ChannelOption.SO_RCVBUF, BUFFER_BYTES)
            .option(
                ChannelOption.WRITE_BUFFER_WATER_MARK,
                new WriteBufferWaterMark(BUFFER_BYTES, 2 * BUFFER_BYTES))
            // One byte more than a frame may have, so that a longer one shows.
            .option(
                ChannelOption.RECVBUF_ALLOCATOR,
                new FixedRecvByteBufAllocator(frames.maxBytes + 1)
                    .maxMessagesPerRead(READS_PER_TURN))
            .handler(new Reader())
            .bind(address);
    channel = bound.channel();
    return bound;
  }

  @Override
  public void start(Map<NodeId, InetSocketAddress> peers, Receiver<M> receiver) {
    this.peers = peers;
    this.receiver = receiver;
    requireNonNull(channel).config().setAutoRead(true);
  }

  @Override
  public void send(NodeId to, ByteBuf frame) {
    Channel socket = requireNonNull(channel);
    if (socket.isWritable()) {
      frames.sent.incrementAndGet();
      socket.write(new DatagramPacket(frame, peers.get(to)), socket.voidPromise());
    } else {
      frames.unsent.incrementAndGet();
      frame.release();
    }
  }

  @Override
  public void flush() {
    requireNonNull(channel).flush();
  }

  @Override
  public void close() {
    requireNonNull(channel).close();
  }

  private final class Reader extends SimpleChannelInboundHandler<DatagramPacket> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
      Frames.Frame<M> frame = frames.decode(packet.content());
      if (frame != null && frame.message() == null) {
        frames.malformed.incrementAndGet();
      } else if (frame != null) {
        requireNonNull(receiver).message(frame.from(), requireNonNull(frame.message()));
      }
    }

    /** A datagram that the system refuses, as when there is no route, is one more loss. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      frames.unsent.incrementAndGet();
    }
  }
}
