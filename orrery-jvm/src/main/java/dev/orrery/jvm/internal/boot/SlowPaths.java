package dev.orrery.jvm.internal.boot;

import jdk.internal.vm.annotation.DontInline;
import org.jspecify.annotations.Nullable;

/**
 * The calls that {@link Bridge} makes when its quick tests fail. All sites share one profile, so
 * the compiler would otherwise copy the scheduler into each method of a host. It heeds {@link
 * DontInline} only in classes of the boot loader.
 */
final class SlowPaths {
  private SlowPaths() {}

  @DontInline
  static void preempt(SimulatedThread thread) {
    thread.preempt();
  }

  @DontInline
  static void access(SimulatedThread thread, @Nullable Object target, int index, int site) {
    thread.access(target, index, site);
  }

  @DontInline
  static void accessInside(SimulatedThread thread) {
    thread.accessInside();
  }

  @DontInline
  static void synchronize(SimulatedThread thread, @Nullable Object target, long offset, int order) {
    thread.synchronize(target, offset, order);
  }

  @DontInline
  static void accessMemory(SimulatedThread thread, long address, long length, boolean stores) {
    thread.accessMemory(address, length, stores);
  }

  @DontInline
  static Statics initialize(SimulatedThread thread, int number, Class<?> holder) {
    return thread.initialize(number, holder);
  }
}
