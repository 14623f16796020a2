package dev.orrery.jvm.internal.runtime;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks into the tasks in a pool's queue, by their fields alone. */
@SuppressWarnings("ReferenceEquality")
final class QueuedTasks {
  /** Enough for a queue, a task's wrappers and what its lambda has captured. */
  private static final int MOST_OBJECTS = 2_000;

  private QueuedTasks() {}

  /**
   * Whether a queue's tasks lead to an object that a thread is parked on.
   *
   * @param isResult whether to follow only the JDK's futures, so that it is a task's own result
   */
  static boolean hold(Object queue, Object blocker, boolean isResult) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> next = new ArrayDeque<>(List.of(queue));
    for (Object object = next.poll();
        object != null && seen.size() < MOST_OBJECTS;
        object = next.poll()) {
      if (object == blocker) {
        return true;
      } else if (leadsOn(object, isResult) && seen.add(object)) {
        next.addAll(referents(object));
      }
    }
    return false;
  }

  /** Through a pool or a thread, everything leads to everything. */
  private static boolean leadsOn(Object object, boolean isResult) {
    boolean ofJdk = object.getClass().getModule().getLayer() != null;
    boolean isPlumbing =
        object instanceof Object[] || object.getClass().getName().startsWith("java.util.");
    return !(object instanceof Executor || object instanceof Thread)
        && (isPlumbing || (!ofJdk && !isResult));
  }

  private static List<Object> referents(Object object) {
    if (object instanceof @Nullable Object[] array) {
      return Stream.of(array)
          .<Object>mapMulti((element, out) -> Optional.ofNullable(element).ifPresent(out))
          .toList();
    }
    List<Object> found = new ArrayList<>();
    for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!field.getType().isPrimitive() && !Modifier.isStatic(field.getModifiers())) {
          Optional.ofNullable(
                  Internals.UNSAFE.getReference(object, Internals.UNSAFE.objectFieldOffset(field)))
              .ifPresent(found::add);
        }
      }
    }
    return found;
  }
}
