package dev.orrery.suites.conform;

import java.util.List;

/** The usual ways of speaking JSON-RPC to a child process. */
public enum Transport {
  /** Standard input and output. */
  STDIO,
  /** POST to {@code /}. */
  HTTP,
  /** Lines over a TCP connection. */
  TCP;

  /** A server that runs this command and is spoken to in this way. */
  public Server server(List<String> command) {
    return switch (this) {
      case STDIO -> Server.stdio(command);
      case HTTP -> Server.listening(Protocol.jsonRpcOverHttp("/"), command);
      case TCP -> Server.listening(Protocol.jsonRpcOverTcp(), command);
    };
  }

  String words() {
    return this == STDIO ? "stdio" : name();
  }
}
