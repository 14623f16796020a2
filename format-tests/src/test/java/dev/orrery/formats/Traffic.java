package dev.orrery.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.util.wire.PacketText;
import dev.orrery.os.internal.LoneNameServer;
import dev.orrery.suites.conform.EventStreams;
import dev.orrery.systems.maelstrom.ScriptedServer;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Readers of what a program under test sends. The parsers throw nothing at bytes that they cannot
 * read, so these turn each one's way of declining into the refusal that the fuzzer knows.
 */
final class Traffic {
  private Traffic() {}

  /**
   * A file of packets, each on a line that begins with {@code =>} from a client or else {@code <=}.
   */
  static String connection(Path file) {
    List<Entry> entries = new ArrayList<>(List.of(sending(Entry.Packet.Kind.SYN, true, 0, "", 1)));
    long[] offsets = new long[2];
    for (String packet : ("\n" + read(file)).split("\n(?==>|<=)", -1)) {
      if (packet.length() > 2) {
        int side = packet.startsWith("=>") ? 0 : 1;
        entries.add(
            sending(
                Entry.Packet.Kind.DATA,
                side == 0,
                offsets[side],
                packet.substring(2),
                entries.size() + 1));
        offsets[side] += packet.length() - 2;
      }
    }
    List<String> words =
        PacketText.decode(entries, List.of()).stream()
            .skip(1)
            .map(entry -> entry.sent().getFirst().text())
            .toList();
    if (words.stream()
        .anyMatch(text -> text.isEmpty() || text.chars().anyMatch(Character::isISOControl))) {
      throw new AssertionError("not one line of text: " + words);
    } else if (words.isEmpty()
        || words.getLast().equals(PacketText.words(entries.getLast().sent().getFirst().packet()))) {
      throw new BadInputException("not decoded to the end");
    }
    return words.size() + " packets, the last " + words.getLast();
  }

  private static Entry sending(
      Entry.Packet.Kind kind, boolean fromClient, long offset, String bytes, long number) {
    int from = fromClient ? 1 : 2;
    int to = 3 - from;
    String coded = Base64.getEncoder().encodeToString(bytes.getBytes(ISO_8859_1));
    Entry.Packet packet =
        new Entry.Packet(
            kind, "10.0.0." + from, from, "10.0.0." + to, to, offset, bytes.length(), coded);
    MessageId id = new MessageId("host" + from, "host" + to, number, "Data");
    List<Entry.Sent> sent = List.of(new Entry.Sent(id, "", "0".repeat(16), packet));
    return new Entry(
        number,
        number,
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
        List.of());
  }

  static String dnsQuery(Path file) {
    String answer = LoneNameServer.answer(read(file));
    if (answer == null) {
      throw new BadInputException("no query");
    }
    return "code %d, %d answers".formatted(answer.charAt(3) & 0xf, (int) answer.charAt(7));
  }

  static String eventStream(Path file) {
    try {
      List<String> messages =
          EventStreams.messages(new ByteArrayInputStream(Files.readAllBytes(file)));
      if (messages.isEmpty()) {
        throw new BadInputException("no message");
      }
      return messages.stream()
          .map(message -> message.replace("\n", "|"))
          .collect(Collectors.joining(", "));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A file for a {@link ScriptedServer}, whose answers have the right form and seldom the right
   * values.
   */
  static String maelstromNode(Path file) {
    Result result = ScriptedServer.test(file.getFileName().toString(), read(file).lines().toList());
    if ("nodes keep to the protocol".equals(result.property())
        || result.reason().contains("answered init")) {
      throw new BadInputException(result.reason());
    } else if (result.verdict() == Verdict.ERROR || result.text().contains("Exception")) {
      throw new AssertionError(result.text());
    }
    return "keeps to the protocol";
  }

  private static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
