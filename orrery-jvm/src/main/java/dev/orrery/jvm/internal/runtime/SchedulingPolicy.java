package dev.orrery.jvm.internal.runtime;

import dev.orrery.BadInputException;
import dev.orrery.internal.api.ProgramTerms;
import dev.orrery.internal.spi.DecisionStream;
import java.util.List;

/**
 * The policy by which one life of a host chooses the next thread to run. It must decide from its
 * {@link DecisionStream} alone.
 */
public interface SchedulingPolicy {
  /**
   * The property of a program that names a policy's class, in place of those that are drawn. The
   * class has a public constructor that takes a {@link DecisionStream}.
   */
  String PROPERTY = "orrery.internal.schedulingPolicy";

  /** The policy of one life of a program. */
  static SchedulingPolicy of(ProgramTerms program, DecisionStream random) {
    String name = program.properties().get(PROPERTY);
    if (name == null) {
      return random.nextInt(3) == 0 ? new PctPolicy(random) : new RandomPolicy(random);
    }
    try {
      return Class.forName(name, true, program.owner().getClassLoader())
          .asSubclass(SchedulingPolicy.class)
          .getConstructor(DecisionStream.class)
          .newInstance(random);
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new BadInputException(PROPERTY + " names no scheduling policy: " + e);
    }
  }

  /**
   * The index of the thread to run next, among two or more in the order in which they became
   * runnable.
   */
  int pick(List<HostThread> runnable);

  /** Learns of a new thread. */
  default void started(HostThread thread) {}

  /** Learns that the running thread has yielded or been preempted. */
  default void preempted(HostThread thread) {}

  /** Whether a thread that has just become runnable takes over from the running one at once. */
  default boolean outranks(HostThread woken, HostThread running) {
    return false;
  }
}
