package dev.orrery.cases.netty;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.util.concurrent.TimeUnit;

/** Sends back whatever it receives. */
final class EchoServer {
  static final int PORT = 7000;

  private EchoServer() {}

  static void main() throws InterruptedException {
    EventLoopGroup loops = new MultiThreadIoEventLoopGroup(2, NioIoHandler.newFactory());
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly()));
    new ServerBootstrap()
        .group(loops)
        .channel(NioServerSocketChannel.class)
        .childHandler(new Echo())
        .bind(PORT)
        .sync();
  }

  @ChannelHandler.Sharable
  @SuppressWarnings(
      "FutureReturnValueIgnored") // a failure closes the channel, which is all there is to do
  private static final class Echo extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      context.writeAndFlush(bytes);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
