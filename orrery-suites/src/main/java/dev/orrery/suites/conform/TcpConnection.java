package dev.orrery.suites.conform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.util.Optional;

/** JSON-RPC over TCP. */
final class TcpConnection implements Protocol.Connection {
  private final Socket socket = new Socket(Proxy.NO_PROXY);
  private final InputStream in;
  private final JsonRpc rpc = new JsonRpc();

  TcpConnection(InetSocketAddress server) throws IOException {
    socket.connect(server);
    socket.setTcpNoDelay(true);
    in = new BufferedInputStream(socket.getInputStream());
  }

  @Override
  public Reply call(String operation, JsonNode parameters) throws IOException {
    socket.getOutputStream().write((rpc.request(operation, parameters) + "\n").getBytes(UTF_8));
    Optional<Reply> reply = Optional.empty();
    while (reply.isEmpty()) {
      reply = rpc.reply(readLine());
    }
    return reply.get();
  }

  private String readLine() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("the server closed the connection");
      } else if (line.size() == JsonRpc.LONGEST) {
        throw new ProtocolException(JsonRpc.TOO_LONG);
      }
      line.write(next);
    }
    return line.toString(UTF_8);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
