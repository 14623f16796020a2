package dev.orrery.jvm.internal.memory;

import static java.util.Objects.requireNonNull;

import dev.orrery.jvm.internal.boot.Statics;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** Reads and writes the field that a site names, boxed. */
public final class Fields {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** The offset of each field of a class, by its declarer and its name. */
  private static final ClassValue<Map<String, Long>> OFFSETS =
      new ClassValue<>() {
        @Override
        protected Map<String, Long> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** Whether the JDK's code uses no field of a class's objects. */
  private static final ClassValue<Boolean> WHOLLY_OF_HOST =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          Class<?> parent = type.getSuperclass();
          return type.getModule().getLayer() == null
              && parent != null
              && !type.isArray()
              && (parent == Object.class || parent == Statics.class || get(parent));
        }
      };

  private Fields() {}

  /** The offset of a site's field in an object. */
  public static long offset(Object object, Site site) {
    Map<String, Long> offsets = OFFSETS.get(object.getClass());
    Long offset = offsets.get(site.place());
    if (offset == null) {
      Class<?> declarer = object.getClass();
      while (!(object instanceof Statics) && !isNamed(declarer, site.owner())) {
        declarer = requireNonNull(declarer.getSuperclass());
      }
      offset = UNSAFE.objectFieldOffset(declarer, site.member());
      offsets.put(site.place(), offset);
    }
    return offset;
  }

  /** The name of a hidden class goes on after a slash. */
  private static boolean isNamed(Class<?> type, String internalName) {
    return type.getName().split("/", 2)[0].replace('.', '/').equals(internalName);
  }

  /**
   * The key under which an object's volatile field is released and acquired. The JDK's code gives
   * no offset, so where it may use a field, all share one key.
   */
  public static long orderKey(Object object, long offset) {
    return WHOLLY_OF_HOST.get(object.getClass()) ? offset : Location.VOLATILES;
  }

  /** The value of a field, whose type is given as the first letter of its descriptor. */
  public static @Nullable Object get(Object object, long offset, char type) {
    return switch (type) {
      case 'Z' -> (Object) UNSAFE.getBoolean(object, offset);
      case 'B' -> (Object) UNSAFE.getByte(object, offset);
      case 'C' -> (Object) UNSAFE.getChar(object, offset);
      case 'S' -> (Object) UNSAFE.getShort(object, offset);
      case 'I' -> (Object) UNSAFE.getInt(object, offset);
      case 'J' -> (Object) UNSAFE.getLong(object, offset);
      case 'F' -> (Object) UNSAFE.getFloat(object, offset);
      case 'D' -> (Object) UNSAFE.getDouble(object, offset);
      default -> UNSAFE.getReference(object, offset);
    };
  }

  static void set(Object object, long offset, char type, @Nullable Object value) {
    switch (type) {
      case 'Z' -> UNSAFE.putBoolean(object, offset, (Boolean) requireNonNull(value));
      case 'B' -> UNSAFE.putByte(object, offset, (Byte) requireNonNull(value));
      case 'C' -> UNSAFE.putChar(object, offset, (Character) requireNonNull(value));
      case 'S' -> UNSAFE.putShort(object, offset, (Short) requireNonNull(value));
      case 'I' -> UNSAFE.putInt(object, offset, (Integer) requireNonNull(value));
      case 'J' -> UNSAFE.putLong(object, offset, (Long) requireNonNull(value));
      case 'F' -> UNSAFE.putFloat(object, offset, (Float) requireNonNull(value));
      case 'D' -> UNSAFE.putDouble(object, offset, (Double) requireNonNull(value));
      default -> UNSAFE.putReference(object, offset, value);
    }
  }

  static boolean isReference(char type) {
    return type == 'L' || type == '[';
  }

  @SuppressWarnings("ReferenceEquality")
  static boolean same(char type, @Nullable Object a, @Nullable Object b) {
    return isReference(type) ? a == b : Objects.equals(a, b);
  }
}
