package dev.orrery.cases.netty;

import dev.orrery.ThisHost;
import dev.orrery.cases.support.Progress;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Sends frames of random bytes, and connects again when their echoes stop coming. */
@SuppressWarnings(
    "FutureReturnValueIgnored") // a failure closes the channel, and main goes on from there
final class EchoClient extends SimpleChannelInboundHandler<ByteBuf> {
  private static final int LARGEST_FRAME = 300_000;
  private static final int PACE_MILLIS = 200;
  private static final int MOST_UNANSWERED = 10;

  private final Queue<byte[]> unanswered = new ArrayDeque<>();
  private final Random random = new Random();

  static void main() throws InterruptedException {
    Bootstrap bootstrap =
        new Bootstrap()
            .group(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()))
            .channel(NioSocketChannel.class)
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 1_000)
            // A small buffer, so that a large frame meets back-pressure.
            .option(ChannelOption.SO_SNDBUF, 1 << 16)
            .handler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channel
                        .pipeline()
                        .addLast(new LengthFieldPrepender(4))
                        .addLast(new LengthFieldBasedFrameDecoder(LARGEST_FRAME + 4, 0, 4, 0, 4))
                        .addLast(new EchoClient());
                  }
                });
    for (int connections = 0; ; Thread.sleep(PACE_MILLIS)) {
      ChannelFuture attempt = bootstrap.connect("server", EchoServer.PORT).await();
      if (attempt.isSuccess()) {
        ThisHost.get().sometimes(NettyEcho.RECONNECTS, ++connections > 1);
        attempt.channel().closeFuture().await();
      }
    }
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    send(context);
  }

  private void send(ChannelHandlerContext context) {
    if (unanswered.size() == MOST_UNANSWERED || !context.channel().isActive()) {
      context.close();
      return;
    }
    byte[] frame = new byte[random.nextInt(random.nextInt(200) == 0 ? LARGEST_FRAME : 200)];
    random.nextBytes(frame);
    unanswered.add(frame);
    context.writeAndFlush(Unpooled.wrappedBuffer(frame));
    ThisHost.get().sometimes(NettyEcho.BACKS_UP, !context.channel().isWritable());
    context.executor().schedule(() -> send(context), PACE_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf echo) {
    ThisHost.get()
        .always(NettyEcho.INTACT, Arrays.equals(ByteBufUtil.getBytes(echo), unanswered.poll()));
    Progress.made();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    // Damage to a frame's length shows as the decoder's exception.
    ThisHost.get().always(NettyEcho.INTACT, cause instanceof IOException);
    context.close();
  }
}
