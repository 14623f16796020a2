package dev.orrery.internal.util.values;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the JDK's objects that are views of other objects, such as a key set, a sublist, an
 * iterator, a wrapped buffer or a comparator. These are copied and compared field by field, so that
 * the copy of a view shows the copy of what it showed.
 *
 * <p>An unmodifiable view is a plain value unless the same state can change what it shows, and only
 * a whole walk over the state can tell. An instance collects what a walk learns for the next one.
 */
final class JdkViews {
  /** How the instances of a class relate to other objects. */
  enum Role {
    NONE,
    VIEW,
    READ_ONLY_VIEW,
    /** An iterator that points into a collection's private structure; see {@link JdkIterators}. */
    LINKED_ITERATOR,
    /** A set that keeps its elements in a map, which is what its iterators and subsets show. */
    SET_OVER_MAP,
    BUFFER
  }

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return List.copyOf(Shape.instanceFields(type));
        }
      };

  /** What the read-only views and buffers of this walk show. */
  private final List<Object> shown = new ArrayList<>();

  /** Those of them that can also be reached in a way that changes them. */
  private Set<Object> live = Set.of();

  private boolean opensSets;
  private boolean needsOpenSets;

  static Role roleOf(Class<?> type) {
    String name = type.getName();
    if (!Shape.isJdk(type) || type.isHidden() || Enum.class.isAssignableFrom(type)) {
      return Role.NONE;
    } else if (Buffer.class.isAssignableFrom(type)) {
      return name.contains("Direct") ? Role.NONE : Role.BUFFER;
    } else if (type == HashSet.class || type == LinkedHashSet.class || type == TreeSet.class) {
      return Role.SET_OVER_MAP;
    } else if (!name.startsWith("java.util.") || !(name.contains("$") || name.contains("View"))) {
      return Role.NONE;
    } else if (Iterator.class.isAssignableFrom(type)) {
      return JdkIterators.isLinked(type) ? Role.LINKED_ITERATOR : Role.VIEW;
    } else if (Comparator.class.isAssignableFrom(type)) {
      return Shape.instanceFields(type).isEmpty() ? Role.NONE : Role.VIEW;
    }
    return isContainer(type) ? roleOfContainer(type) : Role.NONE;
  }

  private static Role roleOfContainer(Class<?> type) {
    if (type.getName().startsWith("java.util.Collections$Unmodifiable")) {
      return Role.READ_ONLY_VIEW;
    }
    // That sublist holds on to its list's private array, which a copy of the list does not share.
    boolean unsupported = type.getSimpleName().equals("COWSubList");
    return unsupported
            || JdkContainers.mutabilityOfType(type) == JdkContainers.Mutability.UNMODIFIABLE
        ? Role.NONE
        : Role.VIEW;
  }

  private static boolean isContainer(Class<?> type) {
    return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
  }

  /** Whether this walk must take an object field by field. */
  boolean isOpened(Object value, Shape shape) {
    return switch (shape.viewRole) {
      case NONE -> false;
      case VIEW, BUFFER -> true;
      case LINKED_ITERATOR -> {
        needsOpenSets = true;
        yield true;
      }
      case SET_OVER_MAP -> {
        needsOpenSets |= isSubset(value);
        yield opensSets;
      }
      case READ_ONLY_VIEW -> {
        Object backing = backingOf(value);
        shown.add(backing);
        yield live.contains(backing);
      }
    };
  }

  /** Notes an array behind a buffer. Other arrays of bytes are values, with no identity. */
  void noteBehindBuffer(byte[] bytes) {
    shown.add(bytes);
  }

  boolean isLive(Object value) {
    return live.contains(value);
  }

  List<Object> shown() {
    return shown;
  }

  /**
   * Ends a walk, and says whether it must be made again.
   *
   * @param changeable whether the walk met an object in a way that can change it
   */
  boolean learn(Predicate<Object> changeable) {
    boolean again = needsOpenSets && !opensSets;
    opensSets = needsOpenSets;
    for (Object backing : shown) {
      if (!live.contains(backing) && (backing instanceof byte[] || changeable.test(backing))) {
        live = live.isEmpty() ? Collections.newSetFromMap(new IdentityHashMap<>()) : live;
        again |= live.add(backing);
      }
    }
    if (again) {
      shown.clear();
    }
    return again;
  }

  /** The collection or array at the end of a chain of views. */
  private Object backingOf(Object view) {
    Role role = Shape.of(view).viewRole;
    boolean subset = isSubset(view);
    needsOpenSets |= subset;
    if (role == Role.VIEW || role == Role.READ_ONLY_VIEW || subset) {
      for (Field field : fieldsOf(view)) {
        Object part = isState(field) || subset ? JdkAccess.get(field, view) : null;
        if (part != null && (isContainer(part.getClass()) || part instanceof Object[])) {
          return backingOf(part);
        }
      }
    }
    return view;
  }

  /** A head, tail or reverse of a tree set is a tree set too, over a view of the first's map. */
  private static boolean isSubset(Object value) {
    return value instanceof TreeSet<?>
        && !(JdkAccess.get(requireNonNull(field(value, "m").orElse(null)), value)
            instanceof TreeMap<?, ?>);
  }

  static List<Field> fieldsOf(Object view) {
    return FIELDS.get(view.getClass());
  }

  static Optional<Field> field(Object owner, String name) {
    for (Field field : fieldsOf(owner)) {
      if (field.getName().equals(name)) {
        return Optional.of(field);
      }
    }
    return Optional.empty();
  }

  /**
   * Whether a view's field is state. Its caches are not, nor is the count by which it notices
   * changes.
   */
  static boolean isState(Field field) {
    Class<?> owner = field.getDeclaringClass();
    return owner == HashSet.class
        || owner == TreeSet.class
        || !(Modifier.isTransient(field.getModifiers())
            || field.getName().equals("expectedModCount"));
  }

  /** Whether a sublist's or an iterator's collection has been changed behind its back. */
  static boolean isStale(Object view) {
    Field expected = field(view, "expectedModCount").or(() -> field(view, "modCount")).orElse(null);
    Object owner = ownerOf(view);
    Field actual = owner == null ? null : field(owner, "modCount").orElse(null);
    return expected != null
        && owner != null
        && actual != null
        && !requireNonNull(JdkAccess.get(expected, view)).equals(JdkAccess.get(actual, owner));
  }

  /** The collection that a sublist or an iterator belongs to. */
  static @Nullable Object ownerOf(Object view) {
    return field(view, "this$0")
        .or(() -> field(view, "root"))
        .map(field -> JdkAccess.get(field, view))
        .orElse(null);
  }
}
