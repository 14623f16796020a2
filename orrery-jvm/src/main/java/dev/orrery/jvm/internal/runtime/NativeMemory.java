package dev.orrery.jvm.internal.runtime;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The memory that a process holds outside the heap. A real process gives it back by ending. */
final class NativeMemory {
  private static final String CLEANUP =
      "jdk.internal.foreign.MemorySessionImpl$ResourceList$ResourceCleanup";

  /** Memory of an arena, and the JDK's object that frees it when the arena closes. */
  private record Segment(MemorySegment.Scope arena, Object cleanup) {}

  final Set<Long> addresses = new HashSet<>();

  private final List<Segment> segments = new ArrayList<>();
  private int segmentsKept;

  void add(MemorySegment.Scope arena, Object cleanup) {
    if (segments.size() > 2 * segmentsKept) {
      forgetClosed();
    }
    segments.add(new Segment(arena, cleanup));
  }

  /** The arenas are not closed, since that would run actions of the host's own. */
  void free() {
    addresses.forEach(Internals.UNSAFE::freeMemory);
    addresses.clear();
    forgetClosed();
    segments.forEach(segment -> Internals.call(CLEANUP, "cleanup", segment.cleanup));
    segments.clear();
  }

  private void forgetClosed() {
    segments.removeIf(segment -> !segment.arena.isAlive());
    segmentsKept = segments.size();
  }
}
