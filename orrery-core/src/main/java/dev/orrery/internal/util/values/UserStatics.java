package dev.orrery.internal.util.values;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;

/**
 * Finds the static fields of the user's classes that some classes can reach, by following their
 * class files' constant pools. A class is the user's if it lies in a directory, or in the same jar
 * as one of the classes to start from. Libraries keep caches in their static fields, and are left
 * out.
 */
final class UserStatics {
  private static final int MAX_CLASSES = 5000;
  private static final int CONSTANT_CLASS = 7;
  private static final String ORRERY_SOURCE = sourceOf(UserStatics.class);

  private static final ClassValue<List<Class<?>>> REFERENCES =
      new ClassValue<>() {
        @Override
        protected List<Class<?>> computeValue(Class<?> type) {
          return references(type);
        }
      };

  private UserStatics() {}

  /** The fields, nearest classes first. No class is initialised. */
  static List<Field> reachableFrom(Collection<Class<?>> starts) {
    List<Class<?>> found = new ArrayList<>(starts);
    found.removeIf(type -> Shape.isJdk(type) || isOrrerys(type));
    Set<String> sources = new HashSet<>(found.stream().map(UserStatics::sourceOf).toList());
    Set<Class<?>> seen = new HashSet<>(found);
    for (int i = 0; i < found.size() && found.size() < MAX_CLASSES; i++) {
      for (Class<?> type : REFERENCES.get(found.get(i))) {
        String source = sourceOf(type);
        if ((source.endsWith("/") || sources.contains(source)) && seen.add(type)) {
          found.add(type);
        }
      }
    }
    return found.stream().flatMap(UserStatics::staticFields).toList();
  }

  /** Whether a class is part of the engine, as opposed to a system that comes with it. */
  static boolean isOrrerys(Class<?> type) {
    String name = type.getName();
    return name.startsWith("dev.orrery.")
        && (name.startsWith("dev.orrery.jvm.internal.") || sourceOf(type).equals(ORRERY_SOURCE));
  }

  private static Stream<Field> staticFields(Class<?> type) {
    try {
      return Stream.of(type.getDeclaredFields())
          .filter(field -> Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
          .sorted(Comparator.comparing(Field::getName));
    } catch (LinkageError e) {
      // A field's type is missing from the class path.
      return Stream.empty();
    }
  }

  private static List<Class<?>> references(Class<?> type) {
    String file = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream(file)) {
      return in == null
          ? List.of()
          : classNames(new ClassReader(in)).stream()
              .flatMap(name -> load(name, type))
              .filter(other -> !Shape.isJdk(other) && !isOrrerys(other))
              .toList();
    } catch (IOException | IllegalArgumentException e) {
      return List.of();
    }
  }

  private static List<String> classNames(ClassReader reader) {
    List<String> names = new ArrayList<>();
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      if (offset > 0 && reader.readByte(offset - 1) == CONSTANT_CLASS) {
        names.add(reader.readUTF8(offset, buffer).replace('/', '.'));
      }
    }
    names.removeIf(name -> name.startsWith("[") || name.startsWith("java."));
    return names;
  }

  private static Stream<Class<?>> load(String name, Class<?> user) {
    try {
      return Stream.of(Class.forName(name, false, user.getClassLoader()));
    } catch (ClassNotFoundException | LinkageError e) {
      return Stream.empty();
    }
  }

  private static String sourceOf(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    return source == null ? "" : String.valueOf(source.getLocation());
  }
}
