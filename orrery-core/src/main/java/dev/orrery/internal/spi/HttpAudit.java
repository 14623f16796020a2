package dev.orrery.internal.spi;

import dev.orrery.internal.util.values.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The statuses of the plain HTTP/1 that hosts exchange in one run. It finds clients whose requests
 * match no route of their server, so that the code under test never runs.
 */
public final class HttpAudit {
  private static final String SOME_WRITE = "a request that writes is routed";
  private static final List<String> WRITES = List.of("POST ", "PUT ", "PATCH ");
  private static final List<String> OTHERS = List.of("GET ", "DELETE ");
  private static final String RESPONSE = "HTTP/1.";
  private static final int STATUS_AT = "HTTP/1.1 ".length();
  private static final int LONGEST_PATH = 80;

  /** A few runs may all ask for something that a fault has kept from being made. */
  private static final int RUNS = 5;

  private record Client(String host, int port) {}

  private record Requests(String client, String method, String server) {}

  /** The first bytes of each connection's request that awaits its answer. */
  private final Map<Client, String> open = new HashMap<>();

  /** An example of the requests that got 404 or 405, or an empty one if any of them did not. */
  private final Map<Requests, String> unrouted = new HashMap<>();

  /** Looks at some bytes of a TCP stream, in Latin-1, in case they begin a message. */
  public void sent(String from, int fromPort, String to, int toPort, String bytes) {
    if (bytes.startsWith(RESPONSE)) {
      answered(new Client(to, toPort), from, bytes);
    } else if (beginsWithAny(bytes, WRITES) || beginsWithAny(bytes, OTHERS)) {
      open.put(new Client(from, fromPort), bytes);
    }
  }

  private void answered(Client client, String server, String response) {
    // An interim answer, such as 100 Continue, is followed by the real one.
    String request = response.startsWith("1", STATUS_AT) ? null : open.remove(client);
    if (request == null) {
      return;
    }
    String[] words = request.split("[ \r\n]", 3);
    Requests requests = new Requests(client.host, words[0] + " ", server);
    if (response.startsWith("404", STATUS_AT) || response.startsWith("405", STATUS_AT)) {
      unrouted.putIfAbsent(requests, words[0] + " " + Text.clip(words[1], LONGEST_PATH));
    } else {
      unrouted.put(requests, "");
    }
  }

  /** Says what the run, which has ended, has met and missed. */
  void report(Requirements requirements) {
    unrouted.forEach(
        (requests, example) -> {
          boolean writes = WRITES.contains(requests.method);
          if (example.isEmpty()) {
            requirements.meet(requests.toString());
          } else {
            requirements.suspect(requests.toString(), advice(requests, example));
          }
          if (writes && example.isEmpty()) {
            requirements.meet(SOME_WRITE);
          } else if (writes) {
            requirements.miss(SOME_WRITE, new Requirements.Gap(advice(requests, example), RUNS));
          }
        });
  }

  private static String advice(Requests requests, String example) {
    return "%s answers every %sof %s with 404 or 405, as it does %s. Correct the path or the method"
        .formatted(requests.server, requests.method, requests.client, Text.escape(example));
  }

  private static boolean beginsWithAny(String bytes, List<String> starts) {
    for (String start : starts) {
      if (bytes.startsWith(start)) {
        return true;
      }
    }
    return false;
  }
}
