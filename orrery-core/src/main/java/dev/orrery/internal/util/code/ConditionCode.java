package dev.orrery.internal.util.code;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The code behind a lambda that was given to the world, such as a property's condition. */
public final class ConditionCode {
  /**
   * The method that first handed in a lambda of some class. A class has no other link to its code.
   */
  private static final class Site {
    final Optional<StackWalker.StackFrame> frame =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(frames -> frames.filter(ConditionCode::isUsers).findFirst());
    volatile @Nullable ReachableCode code;
  }

  private static final ClassValue<Site> SITES =
      new ClassValue<>() {
        @Override
        protected Site computeValue(Class<?> type) {
          return new Site();
        }
      };

  private static final Set<String> CONDITION_TYPES =
      Set.of(BooleanSupplier.class.getName(), UnaryOperator.class.getName());

  private ConditionCode() {}

  /** Notes where a condition comes from. Call it while the method that hands it in is running. */
  public static void register(Object condition) {
    var unused = SITES.get(condition.getClass());
  }

  /** What the conditions that were written in the same method as this registered one can reach. */
  public static Optional<ReachableCode> of(Object condition) {
    Site site = SITES.get(condition.getClass());
    if (site.code == null && site.frame.isPresent()) {
      UserCode code = UserCode.around(site.frame.get().getDeclaringClass());
      List<Member> conditions =
          code.body(Member.of(site.frame.get())).stream()
              .flatMap(body -> body.calls().stream())
              .filter(call -> CONDITION_TYPES.contains(call.functionalInterface()))
              .map(MethodBody.Call::target)
              .toList();
      site.code = new ReachableCode(code, conditions);
    }
    return Optional.ofNullable(site.code);
  }

  private static boolean isUsers(StackWalker.StackFrame frame) {
    Class<?> type = frame.getDeclaringClass();
    return type.getClassLoader() != null && !type.getName().startsWith("dev.orrery.internal.");
  }
}
