package dev.orrery.internal.util.wire;

import dev.orrery.trace.Entry;
import dev.orrery.trace.Entry.Packet.Kind;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/** The steps of one connection from a client to a server, each of which sends one packet. */
final class Traffic {
  /** Cuts no message, and sends none again. */
  static final RandomGenerator WHOLE = () -> -1;

  final List<Entry> entries = new ArrayList<>();

  /** For each message, the index of the step that sends its last byte. */
  final List<Integer> ends = new ArrayList<>();

  private final int port;
  private final long[] offsets = new long[2];

  /** Cuts each message into packets at random, and sends some of them again. */
  Traffic(int port, List<Message> messages, RandomGenerator random) {
    this.port = port;
    send(Kind.SYN, true, new byte[0]);
    send(Kind.SYN_ACK, false, new byte[0]);
    for (Message message : messages) {
      byte[] bytes = message.bytes().array();
      for (int from = 0; from < bytes.length; ) {
        int to =
            random.nextBoolean() ? bytes.length : from + 1 + random.nextInt(bytes.length - from);
        for (int times = random.nextInt(8) == 0 ? 2 : 1; times > 0; times--) {
          send(Kind.DATA, message.fromClient(), Arrays.copyOfRange(bytes, from, to));
        }
        offsets[message.fromClient() ? 0 : 1] += to - from;
        from = to;
      }
      ends.add(entries.size() - 1);
    }
    send(Kind.FIN, true, new byte[0]);
    send(Kind.RST, false, new byte[0]);
  }

  void send(Kind kind, boolean fromClient, byte[] bytes) {
    Entry.Packet packet =
        new Entry.Packet(
            kind,
            fromClient ? "10.0.0.1" : "10.0.0.2",
            fromClient ? 32768 : port,
            fromClient ? "10.0.0.2" : "10.0.0.1",
            fromClient ? port : 32768,
            offsets[fromClient ? 0 : 1],
            bytes.length,
            Base64.getEncoder().encodeToString(bytes));
    long number = entries.size() + 1L;
    MessageId id =
        new MessageId(
            fromClient ? "client" : "server", fromClient ? "server" : "client", number, "Data");
    List<Entry.Sent> sent =
        List.of(new Entry.Sent(id, PacketText.words(packet), "0".repeat(16), packet));
    entries.add(
        new Entry(
            number,
            number * 1_000_000,
            new Step.Wait(),
            List.of(),
            "",
            sent,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of()));
  }

  Trace trace() {
    List<String> hosts = List.of("client", "server");
    return new Trace(
        new Trace.Header(
            "talk", new TreeMap<>(), "scenario", hosts, 0, true, 0, null, new TreeMap<>()),
        entries,
        new Trace.Outcome(null, "", "", null));
  }
}
