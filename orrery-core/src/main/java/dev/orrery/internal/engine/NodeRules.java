package dev.orrery.internal.engine;

import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.code.Assertions;
import dev.orrery.internal.util.code.ForbiddenCalls;
import dev.orrery.internal.util.code.ReachableCode;
import dev.orrery.internal.util.code.UserCode;
import java.lang.reflect.Modifier;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Catches, as a node starts, the breaches of the rules that running it twice would not show. A
 * lease on the real clock never expires in a run of a millisecond, and so repeats perfectly.
 */
final class NodeRules {
  private static final ClassValue<Optional<String>> BREACH =
      new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> type) {
          UserCode own = UserCode.around(type);
          ReachableCode code =
              new ReachableCode(
                  own,
                  lineage(type).flatMap(each -> own.entryPoints(each.getName()).stream()).toList());
          return ForbiddenCalls.first(code).or(() -> Assertions.firstDisabled(code, type));
        }
      };

  private NodeRules() {}

  /**
   * Throws a {@link RefusedException} if this object cannot be a node's next life.
   *
   * @param lastStarted the object of the life before, if there was one
   */
  @SuppressWarnings("ReferenceEquality") // an equal object is a fine next life
  static void admit(NodeId id, Node<?> node, @Nullable Node<?> lastStarted) {
    Optional<String> breach = BREACH.get(node.getClass());
    if (breach.isPresent()) {
      throw new RefusedException(breach.get());
    }
    if (node == lastStarted && hasState(node.getClass())) {
      throw new RefusedException(
          "the factory of "
              + id
              + " gave the same object again, so its memory would survive a crash. Make a new one"
              + " in the factory, and reach it through the NodeRef's state()");
    }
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
}
