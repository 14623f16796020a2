package dev.orrery.internal.world;

import dev.orrery.Node;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Catches, as a node starts, the breaches of the rules that running it twice would not show. A
 * lease on the real clock never expires in a run of a millisecond, and so repeats perfectly.
 */
final class NodeRules {
  private static final String WALL = "context.wallClock()";
  private static final String RANDOM = "context.random()";

  /** What to use in place of each call, which is named with its parameters. */
  private static final Map<String, String> INSTEAD =
      Map.ofEntries(
          Map.entry("java.lang.System.nanoTime()", "context.nanoTime()"),
          Map.entry("java.lang.System.currentTimeMillis()", WALL),
          Map.entry("java.time.Instant.now()", WALL),
          Map.entry("java.time.LocalDateTime.now()", WALL),
          Map.entry("java.time.OffsetDateTime.now()", WALL),
          Map.entry("java.time.ZonedDateTime.now()", WALL),
          Map.entry("java.time.Clock.systemUTC()", WALL),
          Map.entry("new java.util.Date()", WALL),
          Map.entry("new java.util.Random()", RANDOM),
          Map.entry("java.lang.Math.random()", RANDOM),
          Map.entry("java.util.UUID.randomUUID()", RANDOM),
          Map.entry("java.util.concurrent.ThreadLocalRandom.current()", RANDOM));

  private static final ClassValue<Optional<String>> BREACH =
      new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> type) {
          return lineage(type).flatMap(NodeRules::breaches).findFirst();
        }
      };

  private NodeRules() {}

  /** Throws a {@link Refusal} if this object cannot be the slot's next life. */
  @SuppressWarnings("ReferenceEquality") // an equal object is a fine next life
  static void admit(Slot slot, Node<?> node, boolean again) {
    if (node instanceof Hosted<?>) {
      return;
    }
    Optional<String> breach = BREACH.get(node.getClass());
    if (breach.isPresent()) {
      throw new Refusal(breach.get());
    }
    if (again && node == slot.lastStarted && hasState(node.getClass())) {
      throw new Refusal(
          "the factory of "
              + slot.name()
              + " gave the same object again, so its memory would survive a crash. Make a new one"
              + " in the factory, and reach it through the NodeRef's state()");
    }
    slot.lastStarted = node;
  }

  private static boolean hasState(Class<?> type) {
    return !type.isSynthetic()
        && !type.isRecord()
        && lineage(type)
            .flatMap(each -> Stream.of(each.getDeclaredFields()))
            .anyMatch(field -> !field.isSynthetic() && !Modifier.isStatic(field.getModifiers()));
  }

  private static Stream<Class<?>> lineage(Class<?> type) {
    return Stream.<Class<?>>iterate(
        type, each -> each.getClassLoader() != null, Class::getSuperclass);
  }

  private static Stream<String> breaches(Class<?> type) {
    return callsWithoutArguments(type).stream()
        .filter(INSTEAD::containsKey)
        .map(
            call ->
                type.getName()
                    + " calls "
                    + call
                    + ", which the simulation does not control. Use "
                    + INSTEAD.get(call)
                    + "; or, if it does not affect behaviour, move the call to another class");
  }

  /** Empty for a class whose file cannot be read, such as a lambda's. */
  private static List<String> callsWithoutArguments(Class<?> type) {
    String file = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream(file)) {
      return in == null ? List.of() : calls(new DataInputStream(new BufferedInputStream(in)));
    } catch (IOException e) {
      return List.of();
    }
  }

  /** Reads the constant pool, whose tags are in section 4.4 of the JVM's specification. */
  private static List<String> calls(DataInputStream in) throws IOException {
    in.skipNBytes(8);
    int size = in.readUnsignedShort();
    String[] text = new String[size];
    int[] first = new int[size];
    int[] second = new int[size];
    List<Integer> methods = new ArrayList<>();
    int at = 1;
    while (at < size) {
      int tag = in.readUnsignedByte();
      switch (tag) {
        case 1 -> text[at] = in.readUTF();
        case 5, 6 -> in.skipNBytes(8);
        case 15 -> in.skipNBytes(3);
        case 7, 8, 16, 19, 20 -> first[at] = in.readUnsignedShort();
        case 3, 4, 9, 10, 11, 12, 17, 18 -> {
          first[at] = in.readUnsignedShort();
          second[at] = in.readUnsignedShort();
        }
        default -> throw new IOException("unknown kind of constant " + tag);
      }
      if (tag == 10) {
        methods.add(at);
      }
      at += tag == 5 || tag == 6 ? 2 : 1;
    }
    List<String> calls = new ArrayList<>();
    for (int method : methods) {
      String owner = text[first[first[method]]].replace('/', '.');
      String name = text[first[second[method]]];
      if (text[second[second[method]]].startsWith("()")) {
        calls.add((name.equals("<init>") ? "new " + owner : owner + "." + name) + "()");
      }
    }
    return calls;
  }
}
