package dev.orrery.suites.conform;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.BadInputException;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;

/**
 * A client's protocol for a server that listens on a port. An implementation may simply block: the
 * runner keeps the time limit, and closes a connection whose call is late or has thrown.
 */
@FunctionalInterface
public interface Protocol {
  /** One client's connection, which gets one call at a time. */
  interface Connection extends Closeable {
    /**
     * Makes a call.
     *
     * @throws IOException with a message fit for a report, if the answer is missing or nonsense
     */
    Reply call(String operation, JsonNode parameters) throws IOException;
  }

  /** Opens a connection. */
  Connection connect(InetSocketAddress server) throws IOException;

  /** JSON-RPC 2.0 over TCP, one message to a line. */
  static Protocol jsonRpcOverTcp() {
    return TcpConnection::new;
  }

  /** JSON-RPC 2.0 over HTTP, each request a POST to this path. */
  static Protocol jsonRpcOverHttp(String path) {
    if (!path.startsWith("/")) {
      throw new BadInputException("an HTTP path starts with /, unlike '" + path + "'");
    }
    return server -> new HttpConnection(server, path);
  }
}
