package dev.orrery.internal.util.wire;

import dev.orrery.internal.util.wire.Connection.Decoded;
import dev.orrery.trace.Decoder;
import dev.orrery.trace.Decoder.Significance;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the packets of a recorded run into words. */
public final class PacketText {
  /** Starts the words of a packet in which no message ends. Those of its message follow. */
  public static final String PART = "part of ";

  /** Follows the name of a request, in the words for its answer. */
  public static final String ANSWER = " answer";

  public static final String ACCEPT = "accept";

  private record Data(Entry.Packet packet, Connection connection, boolean fromClient) {}

  private PacketText() {}

  /** A packet by itself: what it does to its connection, or its bytes as text or by their size. */
  public static String words(Entry.Packet packet) {
    return switch (packet.kind()) {
      case SYN -> "connect to port " + packet.destinationPort();
      case SYN_ACK -> ACCEPT;
      case DATA -> content(packet);
      case FIN -> "close";
      case RST -> "reset";
      case PROBE -> "TCP probe";
      case ACK -> "TCP ack";
      case DATAGRAM -> "datagram to port " + packet.destinationPort() + ": " + content(packet);
      case UNREACHABLE -> "nobody is at port " + packet.sourcePort();
    };
  }

  private static String content(Entry.Packet packet) {
    return packet.bytes().isEmpty()
        ? Bytes.size(packet.length())
        : Bytes.show(ByteBuffer.wrap(Base64.getDecoder().decode(packet.bytes())));
  }

  /**
   * The steps, with the text of each packet that a decoder can read.
   *
   * @param own decoders that are tried before the built-in ones
   */
  public static List<Entry> decode(List<Entry> entries, List<Supplier<Decoder>> own) {
    Map<MessageId, Data> data = reassemble(entries);
    if (data.isEmpty()) {
      return entries;
    }
    List<Supplier<Decoder>> decoders = Stream.concat(own.stream(), builtIn()).toList();
    data.values().stream().map(Data::connection).distinct().forEach(one -> one.decode(decoders));
    Map<MessageId, Decoded> texts = new HashMap<>();
    data.forEach(
        (id, one) ->
            texts.put(
                id,
                one.connection
                    .contentOf(one.packet, one.fromClient)
                    .orElseGet(() -> undecoded(one.packet))));
    return entries.stream().map(entry -> reworded(entry, texts)).toList();
  }

  /** Bytes of which only the number can be told explain nothing. */
  private static Decoded undecoded(Entry.Packet packet) {
    String words = content(packet);
    boolean isOpaque = words.equals(Bytes.size(packet.length()));
    return new Decoded(words, isOpaque ? Significance.ROUTINE : Significance.ORDINARY);
  }

  /** The openings of some protocols would pass for those of later ones, which ask for less. */
  private static Stream<Supplier<Decoder>> builtIn() {
    Map<UUID, String> topics = new HashMap<>();
    return Stream.of(
        Http2Decoder::new,
        Http1Decoder::new,
        RedisDecoder::new,
        JsonLinesDecoder::new,
        PostgresDecoder::new,
        ZooKeeperDecoder::new,
        ZooKeeperElectionDecoder::new,
        ZabDecoder::new,
        () -> new KafkaDecoder(topics));
  }

  private static Map<MessageId, Data> reassemble(List<Entry> entries) {
    Connections sides = new Connections();
    Map<Integer, Connection> connections = new HashMap<>();
    Map<MessageId, Data> data = new LinkedHashMap<>();
    for (Entry entry : entries) {
      for (Entry.Sent sent : entry.sent()) {
        Entry.Packet packet = sent.packet();
        Connections.Side side = packet == null ? null : sides.of(packet);
        if (packet != null && side != null && packet.kind() == Entry.Packet.Kind.DATA) {
          Connection connection =
              connections.computeIfAbsent(side.connection(), any -> new Connection());
          connection.add(packet, side.fromClient());
          data.put(sent.message(), new Data(packet, connection, side.fromClient()));
        }
      }
    }
    return data;
  }

  private static Entry reworded(Entry entry, Map<MessageId, Decoded> texts) {
    return new Entry(
        entry.number(),
        entry.nanos(),
        entry.step(),
        entry.draws(),
        entry.step() instanceof Step.OnMessage on && texts.containsKey(on.message())
            ? texts.get(on.message()).words()
            : entry.text(),
        entry.sent().stream().map(sent -> reworded(sent, texts.get(sent.message()))).toList(),
        entry.changes(),
        entry.events(),
        entry.operations(),
        entry.notes(),
        entry.down(),
        entry.discarded(),
        entry.threads());
  }

  private static Entry.Sent reworded(Entry.Sent sent, @Nullable Decoded content) {
    Entry.Packet p = sent.packet();
    if (content == null || p == null) {
      return sent;
    }
    Entry.Packet packet =
        new Entry.Packet(
            p.kind(),
            p.source(),
            p.sourcePort(),
            p.destination(),
            p.destinationPort(),
            p.offset(),
            p.length(),
            p.bytes(),
            content.significance());
    return new Entry.Sent(sent.message(), content.words(), sent.hash(), packet);
  }
}
