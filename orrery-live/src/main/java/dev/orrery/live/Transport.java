package dev.orrery.live;

import dev.orrery.NodeId;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import java.net.InetSocketAddress;
import java.util.Map;

/**
 * A socket that carries frames between live nodes. All but {@link #bind} runs on the node's thread.
 */
interface Transport<M> {
  /** What a transport tells its node. */
  interface Receiver<M> {
    void message(NodeId from, M message);

    void disconnected(NodeId peer);

    void connected(NodeId peer);

    /** Asks for a {@link Transport#flush} soon. */
    void wantsFlush();
  }

  /** Takes the address, and reads nothing yet. */
  ChannelFuture bind(InetSocketAddress address);

  void start(Map<NodeId, InetSocketAddress> peers, Receiver<M> receiver);

  /** Takes over a frame. It leaves this process no sooner than the next {@link #flush}. */
  void send(NodeId to, ByteBuf frame);

  void flush();

  void close();
}
