package dev.orrery.internal.util.wire;

import static dev.orrery.trace.Decoder.Significance.ORDINARY;
import static dev.orrery.trace.Decoder.Significance.ROUTINE;
import static dev.orrery.trace.Decoder.Significance.SETBACK;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.trace.Decoder;
import dev.orrery.trace.Decoder.Significance;
import dev.orrery.trace.Entry;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LowerChars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class PacketTextTest {
  private static List<String> texts(Traffic traffic, List<Supplier<Decoder>> own) {
    return PacketText.decode(traffic.entries, own).stream()
        .map(e -> e.sent().get(0).text())
        .toList();
  }

  /** The words for each message, when none is cut or sent again. */
  private static List<String> words(List<Supplier<Decoder>> own, Message... messages) {
    Traffic traffic = new Traffic(7000, List.of(messages), Traffic.WHOLE);
    return traffic.ends.stream().map(texts(traffic, own)::get).toList();
  }

  @Property(seed = "1", tries = 900)
  void aMessageReadsTheSameHoweverItIsCutIntoPackets(
      @ForAll Protocol protocol,
      @ForAll @LowerChars @StringLength(min = 1, max = 20) String name,
      @ForAll @IntRange(max = 127) int number,
      @ForAll long seed) {
    List<Message> messages = protocol.talk(name, number);
    Traffic traffic = new Traffic(protocol.port, messages, new Random(seed));
    List<String> texts = texts(traffic, List.of());
    for (int i = 0; i < messages.size(); i++) {
      String words = messages.get(i).words();
      List<String> packets =
          texts.subList(i == 0 ? 2 : traffic.ends.get(i - 1) + 1, traffic.ends.get(i) + 1);
      if (words.isEmpty()) {
        assertThat(packets).containsOnly("part of an exchange");
      } else {
        assertThat(packets).isSubsetOf(words, "part of " + words).endsWith(words);
      }
    }
  }

  @Property(seed = "1", tries = 3_000)
  void damagedBytesStayOneLineOfText(@ForAll Protocol protocol, @ForAll long seed) {
    Random random = new Random(seed);
    List<Message> messages = protocol.talk("name", 7);
    for (int damage = 1 + random.nextInt(6); damage > 0; damage--) {
      ByteBuffer bytes = messages.get(random.nextInt(messages.size())).bytes();
      bytes.put(random.nextInt(bytes.limit()), (byte) random.nextInt());
    }
    assertThat(texts(new Traffic(protocol.port, messages, random), List.of()))
        .allMatch(text -> !text.isEmpty() && text.chars().noneMatch(Character::isISOControl));
  }

  @Test
  void otherTrafficShowsAsTextOrByItsSize() {
    assertThat(
            words(
                List.of(),
                Message.ask("", "hello\r\nthere"),
                Message.answer("", 1, 2L),
                Message.ask("", 1, "SELECT name".getBytes(UTF_16BE))))
        .containsExactly("\"hello there\"", "12 bytes", "26 bytes with \"SELECT name\"");
  }

  @Test
  void messagesThatShareAPacketAreAllShown() {
    assertThat(words(List.of(), Message.ask("", "{}\n{\"a\":1}\n{"), Message.ask("", "}\n")))
        .containsExactly("{}; {\"a\":1}", "{}");
  }

  @Test
  void theUsersDecoderGoesFirstAndOneThatFailsIsPassedOver() {
    Decoder stuck = (bytes, fromClient) -> "takes nothing";
    Decoder broken =
        (bytes, fromClient) -> {
          throw new AssertionError();
        };
    Decoder lines = (bytes, fromClient) -> "line " + Bytes.line(bytes);
    Message message = Message.ask("", "{}\n");
    assertThat(words(List.of(() -> stuck, () -> broken), message)).containsExactly("{}");
    assertThat(words(List.of(() -> broken, () -> lines), message)).containsExactly("line {}");
  }

  private static List<Significance> significances(List<Message> messages) {
    Traffic traffic = new Traffic(7000, messages, Traffic.WHOLE);
    List<Entry> decoded = PacketText.decode(traffic.entries, List.of());
    return traffic.ends.stream()
        .map(at -> decoded.get(at).sent().get(0).packet().significance())
        .toList();
  }

  @Test
  void whatKafkasFollowersFetchIsRoutineAndWhatItsConsumersFetchIsNot() {
    List<Message> talk = Protocol.KAFKA.talk("name", 7);
    assertThat(significances(talk))
        .containsExactly(ROUTINE, ROUTINE, ORDINARY, ROUTINE, SETBACK, ROUTINE);
    // The replica's id follows the length and the header.
    talk.get(3).bytes().putInt(15, -1);
    assertThat(significances(talk))
        .containsExactly(ROUTINE, ROUTINE, ORDINARY, ORDINARY, SETBACK, ORDINARY);
  }

  @Test
  void aLaterFetchNamesItsReplicaInATaggedField() {
    byte zero = 0;
    byte none = 1;
    byte single = 2;
    byte[] fetch =
        Message.join(
            (short) 1,
            (short) 15,
            3,
            (short) 1,
            "c",
            zero,
            new byte[21],
            single,
            new byte[16],
            single,
            new byte[32],
            zero,
            zero,
            none,
            none);
    byte[] replica = Message.join((byte) 1, (byte) 1, (byte) 13, 2, 9L, zero);
    assertThat(significances(List.of(Message.ask("", Message.sized(fetch, replica)))))
        .containsExactly(ROUTINE);
    assertThat(significances(List.of(Message.ask("", Message.sized(fetch, zero)))))
        .containsExactly(ORDINARY);
  }

  @Test
  void bytesThatSayNothingAreRoutineAndALengthIsNoPartOfAWord() {
    String statement = "select order_id from outbox where id = 1";
    Message worded = Message.ask("", statement.length(), statement);
    assertThat(significances(List.of(Message.ask("", 1, 2L), worded)))
        .containsExactly(ROUTINE, ORDINARY);
    assertThat(words(List.of(), worded)).containsExactly("44 bytes with \"" + statement + '"');
  }
}
