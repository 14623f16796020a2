package dev.orrery.cases.microraft;

import io.microraft.RaftEndpoint;
import io.microraft.model.message.RaftMessage;
import io.microraft.transport.Transport;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Carries serialised messages over blocking sockets, with a thread at each end of a connection. */
final class SocketTransport implements Transport {
  /** A member, by the name of its host. */
  record Endpoint(String host) implements RaftEndpoint, Serializable {
    @Override
    public Object getId() {
      return host;
    }
  }

  private static final int PORT = 6701;
  private static final int CONNECT_MILLIS = 500;
  private static final int SILENCE_MILLIS = 1_500;
  private static final int QUEUED = 100;

  private final Map<RaftEndpoint, BlockingQueue<RaftMessage>> outboxes = new ConcurrentHashMap<>();

  /** Accepts connections from now on. */
  void listen(Consumer<RaftMessage> receiver) throws IOException {
    ServerSocket server = new ServerSocket(PORT);
    Thread.ofPlatform().name("acceptor").start(() -> accept(server, receiver));
  }

  /** Raft copes with lost messages, so one for which there is no room is dropped. */
  @Override
  public void send(RaftEndpoint target, RaftMessage message) {
    outboxes.computeIfAbsent(target, SocketTransport::startSender).offer(message);
  }

  @Override
  public boolean isReachable(RaftEndpoint endpoint) {
    return true;
  }

  private static BlockingQueue<RaftMessage> startSender(RaftEndpoint target) {
    BlockingQueue<RaftMessage> outbox = new ArrayBlockingQueue<>(QUEUED);
    String host = ((Endpoint) target).host();
    Thread.ofPlatform().name("to " + host).start(() -> write(host, outbox));
    return outbox;
  }

  private static void write(String host, BlockingQueue<RaftMessage> outbox) {
    while (true) {
      try (Socket socket = new Socket()) {
        RaftMessage first = outbox.take();
        socket.connect(new InetSocketAddress(host, PORT), CONNECT_MILLIS);
        ObjectOutputStream out =
            new ObjectOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        for (RaftMessage next = first;
            next != null;
            next = outbox.poll(SILENCE_MILLIS, TimeUnit.MILLISECONDS)) {
          out.writeObject(next);
          out.flush();
        }
      } catch (IOException _) {
        outbox.clear();
      } catch (InterruptedException _) {
        return;
      }
    }
  }

  private static void accept(ServerSocket server, Consumer<RaftMessage> receiver) {
    try (server) {
      while (true) {
        Socket socket = server.accept();
        Thread.ofPlatform()
            .name("from " + socket.getInetAddress())
            .start(() -> read(socket, receiver));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @SuppressWarnings("BanSerializableRead") // only the cluster's own members can connect
  private static void read(Socket socket, Consumer<RaftMessage> receiver) {
    try (socket) {
      socket.setSoTimeout(2 * SILENCE_MILLIS);
      ObjectInputStream in =
          new ObjectInputStream(new BufferedInputStream(socket.getInputStream()));
      while (true) {
        receiver.accept((RaftMessage) in.readObject());
      }
    } catch (ObjectStreamException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    } catch (IOException _) {
      // The sender connects again when it has something to say.
    }
  }
}
