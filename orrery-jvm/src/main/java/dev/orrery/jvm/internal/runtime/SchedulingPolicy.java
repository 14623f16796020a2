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
      return switch (random.nextInt(4)) {
        case 0 -> new RandomPolicy(random);
        case 1 -> new PctPolicy(random);
        case 2 -> new PosPolicy(random);
        default -> new DelayPolicy(random);
      };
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

  /**
   * Whether to preempt the running thread before an action that another could interfere with, which
   * its {@code site} and {@code target} describe. It is asked only while accesses are watched.
   */
  default boolean preemptsBefore(HostThread running, List<HostThread> runnable) {
    return false;
  }

  /**
   * Learns that the threads have run for a whole slice, so one may be spinning until another runs.
   */
  default void sliceUsedUp() {}

  /** Learns that the running thread has yielded, or been preempted without this policy's asking. */
  default void preempted(HostThread thread) {}

  /** Whether a thread that has just become runnable takes over from the running one at once. */
  default boolean outranks(HostThread woken, HostThread running) {
    return false;
  }
}
