package dev.orrery.jvm.internal.memory;

import dev.orrery.jvm.internal.boot.Bridge;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * One instruction of a host's code at which its thread can be switched out or its access watched.
 *
 * @param owner the class that declares the field or is named by the call, by its internal name
 * @param member the name of that field or method
 * @param type the first letter of the field's descriptor
 * @param place what races and steering go by: the field, or else the line. It is the same in every
 *     JVM
 */
public record Site(
    Kind kind, String owner, String member, char type, String place, StackTraceElement frame) {
  /** What the instruction does. */
  public enum Kind {
    READ,
    WRITE,
    VOLATILE_READ,
    VOLATILE_WRITE,
    ELEMENT_READ,
    ELEMENT_WRITE,
    /** Calls the JDK, and by its name leaves the receiver as it is. */
    QUERY,
    /** Calls the JDK, and may change the receiver. */
    UPDATE,
    LOCK,
    /** Has just begun to construct an object. */
    BIRTH
  }

  private static final Map<Site, Integer> INDEXES = new HashMap<>();
  private static volatile Site[] all = new Site[1024];

  /** The bit of a thread's mask that stands for the sites of a place. */
  public static long bitOf(String place) {
    return 1L << place.hashCode();
  }

  /** The site that {@link #number} has numbered. */
  public static Site of(int number) {
    return all[number >>> Bridge.INDEX_SHIFT];
  }

  /** The weight that went into a number. */
  public static int weightOf(int number) {
    return (number >> Bridge.WEIGHT_SHIFT) & 15;
  }

  /** The constant by which rewritten code names this site. It differs between JVMs. */
  public int number(int weight) {
    return (indexOf(this) << Bridge.INDEX_SHIFT)
        | (weight << Bridge.WEIGHT_SHIFT)
        | (place.hashCode() & 63);
  }

  private static synchronized int indexOf(Site site) {
    int index = INDEXES.computeIfAbsent(site, _ -> INDEXES.size());
    Site[] table = index < all.length ? all : Arrays.copyOf(all, 2 * index);
    table[index] = site;
    all = table;
    return index;
  }

  /** Whether the access is to a field. */
  public boolean isOfField() {
    return kind.compareTo(Kind.VOLATILE_WRITE) <= 0;
  }

  /** Whether the access may change what it reaches. */
  public boolean writes() {
    return kind == Kind.WRITE
        || kind == Kind.VOLATILE_WRITE
        || kind == Kind.ELEMENT_WRITE
        || kind == Kind.UPDATE;
  }

  /** The file and the line. */
  public String line() {
    return Objects.requireNonNullElse(frame.getFileName(), frame.getClassName())
        + ":"
        + frame.getLineNumber();
  }
}
