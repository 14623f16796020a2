package dev.orrery.suites.conform;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Lets the samples reach {@link ServerSentEvents}. */
public final class EventStreams {
  private EventStreams() {}

  public static List<String> messages(InputStream in) throws IOException {
    ServerSentEvents events = new ServerSentEvents(in);
    List<String> messages = new ArrayList<>();
    for (String next = events.next(); next != null; next = events.next()) {
      messages.add(next);
    }
    return messages;
  }
}
