package dev.orrery.systems.maelstrom;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.World;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What every workload asks of the servers: that they start, keep running and say what is valid. */
final class Protocol {
  /** The client in whose name a server is set up. */
  static final String SET_UP_CLIENT = "c0";

  private static final int LONGEST_QUOTE = 500;

  /** A property's way to give its reason. The harness's stack would only distract from that. */
  private static final class Breach extends AssertionError {
    Breach(String reason) {
      super(reason);
      setStackTrace(new StackTraceElement[0]);
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // the message alone is what a result shows
    public String toString() {
      return String.valueOf(getMessage());
    }
  }

  private final Set<String> parties = new HashSet<>(Set.of(SET_UP_CLIENT));
  private final Set<NodeId> starting = new HashSet<>();
  private @Nullable String breach;

  void declare(World world, NodeGroup<?> servers) {
    starting.addAll(servers.ids());
    admit(servers.ids().stream().map(NodeId::name).toList());
    world.always("nodes keep to the protocol", this::isKept);
    world.always("no node exits", () -> noneHasExited(servers.members()));
  }

  /** Lets messages name these parties. */
  void admit(List<String> names) {
    parties.addAll(names);
  }

  boolean knows(String party) {
    return parties.contains(party);
  }

  void ready(NodeId server) {
    starting.remove(server);
  }

  boolean allAreReady() {
    return starting.isEmpty();
  }

  /** Ends the run, since a server has printed something that is no valid message. */
  void badLine(NodeId server, String problem, String line) {
    breach(server + " printed a line that " + problem + quote("line", line));
  }

  /** Whether a reply fits its request. If it does not, the run ends. */
  boolean accepts(NodeId server, Request request, JsonNode reply) {
    Schema schema = request.schemaOf(reply);
    String misfit = schema.misfit(reply, "body");
    if (misfit != null) {
      badReply(server, "breaks the schema: " + misfit, request, reply, schema);
    }
    return misfit == null;
  }

  void badReply(NodeId server, String problem, Request request, JsonNode reply, Schema expected) {
    breach(
        "a reply of "
            + server
            + " "
            + problem
            + quote("request", request.toString())
            + quote("reply", reply.toString())
            + quote("expected", expected.shape()));
  }

  void strayReply(NodeId server, NodeId client, String body) {
    breach(
        server
            + " sent "
            + client
            + " a message whose in_reply_to is not the msg_id of any of its requests"
            + quote("message", body));
  }

  private void breach(String reason) {
    if (breach == null) {
      breach = reason;
    }
  }

  private boolean isKept() {
    if (breach != null) {
      throw new Breach(breach);
    }
    return true;
  }

  private static boolean noneHasExited(List<? extends NodeRef<?>> servers) {
    for (NodeRef<?> server : servers) {
      if (server.exitStatus().isPresent()) {
        throw new Breach(server.id() + " exited with status " + server.exitStatus().getAsInt());
      }
    }
    return true;
  }

  private static String quote(String label, String text) {
    String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return "\n  %-9s %s".formatted(label, shown);
  }
}
