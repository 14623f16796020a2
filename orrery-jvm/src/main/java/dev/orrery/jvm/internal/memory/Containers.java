package dev.orrery.jvm.internal.memory;

import dev.orrery.jvm.internal.patch.UnsynchronizedClasses;
import java.text.Format;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Set;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Finds the collection, buffer or format of the JDK that a call reaches, if it is not thread-safe.
 */
public final class Containers {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long ITSELF = 0;
  private static final long NONE = -1;

  /** For a class of the JDK, the offset of the field that holds what its objects are views of. */
  private static final ClassValue<Long> BACKING =
      new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
          String name = type.getName().replace('.', '/');
          String field = viewField(name);
          if (field != null
              && Stream.of(type.getDeclaredFields()).anyMatch(f -> f.getName().equals(field))) {
            return UNSAFE.objectFieldOffset(type, field);
          } else if (UnsynchronizedClasses.contains(name) && field == null) {
            return ITSELF;
          }

          Class<?> parent = type.getSuperclass();
          return parent == null || name.endsWith("/StringBuffer") ? NONE : get(parent);
        }
      };

  /** The methods that hosts' subclasses have taken over, and may have made thread-safe. */
  private static final ClassValue<Set<String>> OVERRIDDEN =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          Set<String> names = new HashSet<>();
          if (type.getClassLoader() != null) {
            names.addAll(get(type.getSuperclass()));
            Stream.of(type.getDeclaredMethods()).forEach(method -> names.add(method.getName()));
          }
          return names;
        }
      };

  private Containers() {}

  /**
   * The object that holds the state which a call reaches, or null if that is thread-safe or
   * unknown.
   */
  public static @Nullable Object behind(Object receiver, String method) {
    long offset = BACKING.get(receiver.getClass());
    if (offset == NONE
        || (receiver.getClass().getClassLoader() != null
            && isOverridden(receiver.getClass(), method))) {
      return null;
    } else if (offset == ITSELF) {
      return receiver;
    }
    Object backing = UNSAFE.getReference(receiver, offset);
    return backing == null ? null : behind(backing, method);
  }

  private static boolean isOverridden(Class<?> type, String method) {
    try {
      return OVERRIDDEN.get(type).contains(method);
    } catch (LinkageError _) {
      // One of its methods names a class that is not there.
      return true;
    }
  }

  /** Whether a method that only looks still changes a container, as any does in a format. */
  public static boolean changesOnQuery(Object container, String method) {
    return switch (container) {
      case Format _ -> method.startsWith("format");
      case LinkedHashMap<?, ?> map ->
          method.startsWith("get")
              && UNSAFE.getBoolean(
                  map, UNSAFE.objectFieldOffset(LinkedHashMap.class, "accessOrder"));
      default -> false;
    };
  }

  private static @Nullable String viewField(String name) {
    int nested = name.indexOf('$');
    if (nested >= 0 && UnsynchronizedClasses.contains(name.substring(0, nested))) {
      return "this$0";
    }
    return switch (name) {
      case "java/util/HashSet", "java/util/LinkedHashSet" -> "map";
      case "java/util/TreeSet",
          "java/util/Collections$UnmodifiableMap",
          "java/util/Collections$SetFromMap" ->
          "m";
      case "java/util/Collections$UnmodifiableCollection" -> "c";
      default -> null;
    };
  }
}
