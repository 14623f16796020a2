package dev.orrery.internal.util.wire;

import static java.util.Objects.requireNonNull;

import dev.orrery.trace.Decoder;
import dev.orrery.trace.Decoder.Significance;
import dev.orrery.trace.Entry;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The two streams of one TCP connection, put together from its packets and cut into messages. */
final class Connection {
  private static final int LONGEST_MESSAGE = 300;

  /** An explanation chooses among them, so more are kept than a row can show. */
  private static final int MOST_MESSAGES = 24;

  /** What a decoder makes of a message, or of all those in a packet. */
  record Decoded(String words, Significance significance) {}

  /** One direction. */
  private static final class Stream {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    /** Each message, by the offset at which it ends. */
    final NavigableMap<Long, Decoded> messages = new TreeMap<>();
  }

  /** A moment at which one direction has grown to some length. */
  private record Growth(boolean fromClient, int length) {}

  private final Stream requests = new Stream();
  private final Stream answers = new Stream();
  private final List<Growth> growths = new ArrayList<>();

  /** Adds what is new in a packet of data. Nothing is added after bytes that the trace lacks. */
  void add(Entry.Packet packet, boolean fromClient) {
    ByteArrayOutputStream stream = stream(fromClient).bytes;
    byte[] bytes = Base64.getDecoder().decode(packet.bytes());
    long known = stream.size() - packet.offset();
    if (known >= 0 && known < bytes.length) {
      stream.write(bytes, (int) known, bytes.length - (int) known);
      growths.add(new Growth(fromClient, stream.size()));
    }
  }

  /** Cuts the streams with the first decoder that can read a message of them. */
  void decode(List<Supplier<Decoder>> decoders) {
    ByteBuffer asked = ByteBuffer.wrap(requests.bytes.toByteArray());
    ByteBuffer answered = ByteBuffer.wrap(answers.bytes.toByteArray());
    for (Supplier<Decoder> decoder : decoders) {
      decodeWith(decoder, asked.limit(0), answered.limit(0));
      if (!requests.messages.isEmpty() || !answers.messages.isEmpty()) {
        return;
      }
    }
  }

  private void decodeWith(Supplier<Decoder> factory, ByteBuffer asked, ByteBuffer answered) {
    try {
      Decoder decoder = factory.get();
      for (Growth growth : growths) {
        ByteBuffer bytes = (growth.fromClient ? asked : answered).limit(growth.length);
        boolean more = true;
        while (more && bytes.hasRemaining()) {
          more = readOne(decoder, bytes, growth.fromClient);
        }
      }
    } catch (RuntimeException | AssertionError | StackOverflowError | LinkageError refusal) {
      // What it has read stands, and the rest is shown undecoded.
    }
  }

  private boolean readOne(Decoder decoder, ByteBuffer bytes, boolean fromClient) {
    ByteBuffer view = bytes.slice().asReadOnlyBuffer();
    String words;
    try {
      words = Bytes.oneLine(decoder.read(view, fromClient), LONGEST_MESSAGE);
    } catch (BufferUnderflowException unfinished) {
      return false;
    }
    Bytes.expect(view.position() > 0);
    bytes.position(bytes.position() + view.position());
    stream(fromClient)
        .messages
        .put(
            (long) bytes.position(),
            new Decoded(words, requireNonNull(decoder.significance(words))));
    return true;
  }

  /** The messages that end in a packet, or else the one of which it is a part. */
  Optional<Decoded> contentOf(Entry.Packet packet, boolean fromClient) {
    NavigableMap<Long, Decoded> messages = stream(fromClient).messages;
    long end = packet.offset() + packet.length();
    List<Decoded> ended =
        messages.subMap(packet.offset(), false, end, true).values().stream()
            .filter(message -> !message.words.isEmpty())
            .toList();
    if (!ended.isEmpty()) {
      return Optional.of(
          new Decoded(
              Bytes.some(ended.stream().map(Decoded::words).toList(), "; ", MOST_MESSAGES),
              Collections.max(ended.stream().map(Decoded::significance).toList())));
    }
    return Optional.ofNullable(messages.ceilingEntry(end))
        .map(next -> next.getValue().words)
        .map(
            words ->
                new Decoded(
                    PacketText.PART + (words.isEmpty() ? "an exchange" : words),
                    Significance.ORDINARY));
  }

  private Stream stream(boolean fromClient) {
    return fromClient ? requests : answers;
  }
}
