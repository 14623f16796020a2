package dev.orrery.internal.util.values;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The mutable state that lives outside a system's nodes, and so could be kept from one run or step
 * to the next: the fields of some root objects, what their lambdas capture, and the static fields
 * of the user's classes that they can reach.
 *
 * <p>Fields marked {@link dev.orrery.Untracked}, loggers, threads and the engine's own objects are
 * left out. A snapshot looks at a bounded number of objects. Any thread may use an instance.
 */
public final class OutsideState {
  /** The contents of the variables at one moment. */
  public static final class Snapshot {
    /** Empty for a static field whose class had not been initialised. */
    private final List<OptionalLong> digests;

    private final int size;

    private Snapshot(List<OptionalLong> digests, int size) {
      this.digests = digests;
      this.size = size;
    }

    /** How many values it covers, which is what a comparison with it costs. */
    public int size() {
      return size;
    }
  }

  /**
   * A field or a capture.
   *
   * @param awaited the class of a static field, if it had not been initialised when it was found
   */
  private record Variable(
      String name, @Nullable Class<?> awaited, Supplier<@Nullable Object> value) {}

  private final List<Variable> variables = new ArrayList<>();

  private OutsideState(Collection<?> roots, boolean initialises) {
    ContentDigest reach = new ContentDigest();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Object root : roots) {
      reach.of(root);
      addObject(root, "", seen);
    }
    // The object in a static field can be of a class that no constant pool names, but its class is
    // then nearly always named by the code that made it.
    UserStatics.reachableFrom(reach.classes).forEach(field -> addStatic(field, initialises));
  }

  /**
   * Finds the state, and initialises no class. A static field counts in each snapshot that is taken
   * after its class has been initialised.
   *
   * @param roots objects, lambdas, classes and methods of the user's
   */
  public static OutsideState of(Collection<?> roots) {
    return new OutsideState(roots, false);
  }

  /**
   * Like {@link #of}, but initialises each class that has a static field which could change, so
   * that even the first change is seen. It is not for hosts, whose classes must run in a host.
   */
  public static OutsideState initialising(Collection<?> roots) {
    return new OutsideState(roots, true);
  }

  /** Whether there is nothing that could change. */
  public boolean isEmpty() {
    return variables.isEmpty();
  }

  public Snapshot snapshot() {
    ContentDigest digest = new ContentDigest();
    List<OptionalLong> digests = new ArrayList<>();
    for (Variable variable : variables) {
      boolean readable = variable.awaited == null || JdkAccess.isInitialised(variable.awaited);
      digests.add(
          readable ? OptionalLong.of(digest.of(variable.value.get())) : OptionalLong.empty());
    }
    return new Snapshot(digests, digest.size());
  }

  /**
   * Names the first variable whose deep contents differ from those in a snapshot of this instance,
   * such as {@code Store.TABLE} or {@code the int[] that a lambda in Bank captures}.
   */
  public Optional<String> changedSince(Snapshot before) {
    ContentDigest digest = new ContentDigest();
    for (int i = 0; i < variables.size(); i++) {
      OptionalLong old = before.digests.get(i);
      if (old.isPresent() && old.getAsLong() != digest.of(variables.get(i).value.get())) {
        return Optional.of(variables.get(i).name);
      }
    }
    return Optional.empty();
  }

  /**
   * @param holder says where a capture is, or is empty for a root
   */
  private void addObject(@Nullable Object value, String holder, Set<Object> seen) {
    if (value == null || ContentDigest.isHarmless(value) || !seen.add(value)) {
      return;
    }
    Shape shape = Shape.of(value);
    if (shape.kind == Shape.Kind.LAMBDA) {
      Class<?> host = shape.type.getNestHost();
      boolean users = !Shape.isJdk(host) && !UserStatics.isOrrerys(host);
      String place = users ? " that a lambda in " + host.getSimpleName() + " captures" : holder;
      for (Field field : shape.fields) {
        addObject(JdkAccess.get(field, value), place, seen);
      }
    } else if (shape.kind == Shape.Kind.FIELDS) {
      for (Field field : shape.fields) {
        add(nameOf(field), !isFinal(field), () -> Shape.read(field, value));
      }
    } else {
      add("the " + shape.name() + holder, false, () -> value);
    }
  }

  private void addStatic(Field field, boolean initialises) {
    Class<?> owner = field.getDeclaringClass();
    Class<?> type = field.getType();
    boolean constant = isFinal(field) && !type.isEnum() && isImmutable(type);
    if (constant || Shape.isUntracked(field) || !field.trySetAccessible()) {
      return;
    }
    Supplier<@Nullable Object> value = () -> readStatic(field);
    if (initialises || JdkAccess.isInitialised(owner)) {
      add(nameOf(field), !isFinal(field), value);
    } else {
      variables.add(new Variable(nameOf(field), owner, value));
    }
  }

  private static boolean isImmutable(Class<?> type) {
    try {
      return Shape.isImmutable(type, new HashSet<>());
    } catch (LinkageError e) {
      return false;
    }
  }

  private void add(String name, boolean assignable, Supplier<@Nullable Object> value) {
    ContentDigest digest = new ContentDigest();
    digest.of(value.get());
    if (assignable || digest.metMutable) {
      variables.add(new Variable(name, null, value));
    }
  }

  private static @Nullable Object readStatic(Field field) {
    try {
      return field.get(null);
    } catch (IllegalAccessException | LinkageError e) {
      // Its class cannot be initialised, so no code can use the field either.
      return null;
    }
  }

  private static boolean isFinal(Field field) {
    return Modifier.isFinal(field.getModifiers());
  }

  private static String nameOf(Field field) {
    Class<?> owner = field.getDeclaringClass();
    String name = owner.isAnonymousClass() ? owner.getName() : owner.getSimpleName();
    return name + "." + field.getName();
  }
}
