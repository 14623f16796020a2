package dev.orrery.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.NodeId;
import dev.orrery.internal.util.values.Json;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CodecTest {
  sealed interface Order {}

  record Buy(String item, int count, @Nullable NodeId seller) implements Order {}

  record Batch(List<Order> orders, Map<Order, Long> prices, Optional<Duration> within)
      implements Order {}

  record Totals(
      Set<String> names, TreeMap<Integer, BigDecimal> sums, double rate, BigInteger big, Instant at)
      implements Order {}

  record Nothing() implements Order {}

  enum Standing implements Order {
    WEEKLY,
    YEARLY
  }

  record Box<T>(T content, List<T> spares) {}

  record Positive(int value) {
    Positive {
      if (value <= 0) {
        throw new IllegalArgumentException("not positive");
      }
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // users write them all the same
  record Arrayed(byte[] bytes, long[] numbers, Deque<Character> letters) {}

  record Loose(Object anything) {}

  /** Notes that it was so much as initialised. */
  record Stranger() {
    static {
      System.setProperty("codec.stranger", "initialised");
    }
  }

  private static final Codec<Order> ORDERS = Codec.of(Order.class);

  @Property(tries = 300, seed = "1")
  void everyValueComesBackFromItsOwnTextAndFromATracesJson(@ForAll long seed, @ForAll String text) {
    Order order = order(new Random(seed), text, 3);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ORDERS.encode(order, bytes);
    assertThat(ORDERS.decode(ORDERS.encode(order))).isEqualTo(order);
    assertThat(ORDERS.decode(bytes.toByteArray())).isEqualTo(order);
    assertThat(ORDERS.decode(Json.of(order))).isEqualTo(order);
    assertThat(Codec.lenient(Order.class).decode(Json.of(order))).isEqualTo(order);
  }

  @Property(tries = 2000, seed = "2")
  void damagedTextGivesAValueOrAMismatchAndNothingElse(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] bytes = ORDERS.encode(order(random, "x", 2)).getBytes(UTF_8);
    byte[] noise = "{}[]\",:0-n\0".getBytes(UTF_8);
    bytes[random.nextInt(bytes.length)] =
        random.nextBoolean() ? noise[random.nextInt(noise.length)] : (byte) random.nextInt();
    try {
      Order order =
          ORDERS.decode(
              Arrays.copyOf(
                  bytes, random.nextBoolean() ? bytes.length : random.nextInt(bytes.length)));
      assertThat(ORDERS.decode(ORDERS.encode(order))).isEqualTo(order);
    } catch (DecodingException e) {
      assertThat(e).hasMessageStartingWith("Order");
    }
  }

  private static Order order(Random random, String text, int depth) {
    return switch (random.nextInt(depth == 0 ? 4 : 6)) {
      case 0 ->
          new Buy(text, random.nextInt(), random.nextBoolean() ? null : new NodeId("n" + text));
      case 1 -> new Nothing();
      case 2 -> Standing.values()[random.nextInt(2)];
      case 3 ->
          new Totals(
              Set.of(text, text + "!"),
              new TreeMap<>(Map.of(random.nextInt(), BigDecimal.valueOf(random.nextLong(), 2))),
              random.nextInt(4) == 0 ? Double.NaN : random.nextGaussian(),
              new BigInteger(100, random),
              Instant.ofEpochMilli(random.nextInt()));
      default ->
          new Batch(
              Stream.generate(() -> order(random, text, depth - 1))
                  .limit(random.nextInt(3))
                  .toList(),
              random.nextBoolean()
                  ? Map.of()
                  : Map.of(order(random, text, depth - 1), random.nextLong()),
              random.nextBoolean()
                  ? Optional.empty()
                  : Optional.of(Duration.ofNanos(random.nextLong())));
    };
  }

  @Test
  void equalValuesHaveOneText() {
    Codec<Set<String>> sets = Codec.generic(Set.class, Codec.of(String.class));
    assertThat(sets.encode(new LinkedHashSet<>(List.of("b", "a")))).isEqualTo("[\"a\",\"b\"]");
    assertThat(ORDERS.encode(new Buy("tea", 2, null)))
        .isEqualTo(json("{'@type':'Buy','item':'tea','count':2,'seller':null}"));
  }

  @Test
  void readsGenericTypesArraysAndAMovedTag() {
    Codec<Box<Order>> boxes = Codec.generic(Box.class, ORDERS);
    Box<Order> box = new Box<>(new Nothing(), List.of(Standing.WEEKLY));
    assertThat(boxes.decode(boxes.encode(box))).isEqualTo(box);
    Codec<Arrayed> arrays = Codec.of(Arrayed.class);
    Arrayed arrayed =
        new Arrayed(
            new byte[] {-1, 0}, new long[] {Long.MIN_VALUE}, new ArrayDeque<>(List.of('b', 'a')));
    assertThat(arrays.decode(arrays.encode(arrayed))).usingRecursiveComparison().isEqualTo(arrayed);
    assertThat(ORDERS.decode(json("{'count':2,'item':'tea','@type':'Buy','seller':'a'}")))
        .isEqualTo(new Buy("tea", 2, new NodeId("a")));
  }

  @Test
  void aMismatchNamesThePlaceAndTheCause() {
    Map.of(
            "{'@type':'Buy','item':'tea','seller':null}", "Order.count is missing",
            "{'@type':'Buy','item':null,'count':1,'seller':null}",
                "Order.item should be of type String, but is null",
            "{'@type':'Batch','orders':[{'@type':'Buy','count':3000000000}]}",
                "Order.orders[0].count should be of type int, but is 3000000000",
            "{'@type':'Buy','count':1,'count':2}", "Order.count is given twice",
            "{'@type':'Nothing','extra':1}", "Order has no field 'extra'",
            "{'item':'tea'}", "Order.@type is missing",
            "'WEEKLY' 1", "Order is followed by something more",
            "", "Order is missing")
        .forEach(
            (text, message) ->
                assertThatThrownBy(() -> ORDERS.decode(json(text)))
                    .isInstanceOf(DecodingException.class)
                    .hasMessage(message));
    assertThatThrownBy(() -> Codec.of(Positive.class).decode("{\"value\":0}"))
        .hasMessageContaining("not positive");
    assertThatThrownBy(() -> ORDERS.decode(json("{'@type':'Batch','orders':[").repeat(100_000)))
        .isInstanceOf(DecodingException.class)
        .hasMessageContaining("nesting depth");
  }

  @Test
  void theTextCannotNameAClass() {
    for (String name :
        List.of("Stranger", "dev.orrery.codec.CodecTest$Stranger", "java.lang.ProcessBuilder")) {
      assertThatThrownBy(() -> ORDERS.decode(json("{'@type':'" + name + "'}")))
          .isInstanceOfSatisfying(
              DecodingException.class, e -> assertThat(e.isUnknownType()).isTrue());
    }
    assertThat(System.getProperty("codec.stranger")).isNull();
  }

  @Test
  void whatCannotBeEncodedIsRefusedByName() {
    assertThatThrownBy(() -> Codec.of(Loose.class))
        .hasMessageStartingWith("Loose.anything holds a java.lang.Object");
    assertThatThrownBy(() -> ORDERS.encode(new Buy(null, 1, null)))
        .hasMessageContaining("Buy.item is null");
  }

  @Test
  void aLenientCodecTakesOtherToolsSpellings() {
    Codec<Order> lenient = Codec.lenient(Order.class);
    assertThat(lenient.decode(json("{'item':7,'count':'2','more':{'a':[]},'@type':'Buy'}")))
        .isEqualTo(new Buy("7", 2, null));
    assertThat(lenient.decode(json("'Nothing'"))).isEqualTo(new Nothing());
    assertThat(Codec.lenient(Buy.class).decode(json("['tea',2]")))
        .isEqualTo(new Buy("tea", 2, null));
    assertThat(Codec.lenient(Positive.class).decode(json("{'@value':3}")))
        .isEqualTo(new Positive(3));
    assertThat(Codec.lenient(Loose.class).decode(json("{'anything':{'a':[1]}}")))
        .isEqualTo(new Loose(Map.of("a", List.of(1))));
    assertThatThrownBy(() -> lenient.decode(json("{'@type':'Buy','item':'tea','count':1.5}")))
        .isInstanceOf(DecodingException.class);
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }
}
