package dev.orrery.jvm.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Subject;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.Simulation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares the detector with the transitive closure of the edges, on random executions. */
@InHostJvm
class RaceDetectorTest {
  private static final int THREADS = 4;
  private static final Site SITE =
      new Site(Site.Kind.READ, "", "", 'I', "", new StackTraceElement("", "", "", 0));

  private enum Kind {
    READ,
    WRITE,
    ACQUIRE,
    RELEASE
  }

  private record Event(int thread, Kind kind, int object) {
    boolean conflictsWith(Event other) {
      return object == other.object
          && kind.compareTo(Kind.WRITE) <= 0
          && other.kind.compareTo(Kind.WRITE) <= 0
          && (kind == Kind.WRITE || other.kind == Kind.WRITE);
    }

    boolean hasEdgeTo(Event later) {
      return thread == later.thread
          || (object == later.object && kind == Kind.RELEASE && later.kind == Kind.ACQUIRE);
    }
  }

  private static int firstRaceByClosure(List<Event> events) {
    List<BitSet> before = new ArrayList<>();
    for (int i = 0; i < events.size(); i++) {
      BitSet ordered = new BitSet();
      for (int j = 0; j < i; j++) {
        if (events.get(j).hasEdgeTo(events.get(i))) {
          ordered.set(j);
          ordered.or(before.get(j));
        }
      }
      for (int j = 0; j < i; j++) {
        if (!ordered.get(j) && events.get(j).conflictsWith(events.get(i))) {
          return i;
        }
      }
      before.add(ordered);
    }
    return -1;
  }

  private static int firstRaceByDetector(List<Event> events) {
    RaceDetector detector = new RaceDetector();
    List<ThreadClock> clocks =
        Stream.generate(() -> detector.add(Thread.currentThread())).limit(THREADS).toList();
    List<Object> objects = List.of(new Object(), new Object());
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      ThreadClock clock = clocks.get(event.thread);
      Object object = objects.get(event.object);
      Location location = detector.location(object, 0);
      if (event.kind.compareTo(Kind.WRITE) <= 0
          && detector.rival(clock, location, event.kind == Kind.WRITE) != null) {
        return i;
      }
      switch (event.kind) {
        case READ -> detector.read(clock, location, SITE);
        case WRITE -> detector.write(clock, location, SITE);
        case ACQUIRE -> detector.acquire(clock, object, Location.MONITOR);
        case RELEASE -> detector.release(clock, object, Location.MONITOR);
      }
    }
    return -1;
  }

  /** The JDK's internals open to the runtime with the first host. */
  private static void startRuntime() {
    Simulation.of(Subject.of("any", world -> world.host("a", () -> {}))).runs(1).workers(1).run();
  }

  @Test
  void findsTheFirstRaceAndNoOther() {
    startRuntime();
    Random random = new Random(1);
    int racy = 0;
    for (int execution = 0; execution < 5_000; execution++) {
      List<Event> events =
          Stream.generate(
                  () -> {
                    Kind kind =
                        random.nextInt(6) > 0
                            ? Kind.values()[2 + random.nextInt(2)]
                            : random.nextInt(3) == 0 ? Kind.WRITE : Kind.READ;
                    return new Event(random.nextInt(THREADS), kind, random.nextInt(2));
                  })
              .limit(40)
              .toList();
      int expected = firstRaceByClosure(events);
      assertThat(firstRaceByDetector(events)).as("%s", events).isEqualTo(expected);
      racy += expected < 0 ? 0 : 1;
    }
    assertThat(racy).isBetween(500, 4_500);
  }

  @Test
  void locationsAreFoundAgainAfterTheirObjectsHaveMoved() {
    startRuntime();
    RaceDetector detector = new RaceDetector();
    List<Location> locations =
        Stream.generate(() -> detector.location(new Object(), 0)).limit(1_000).toList();
    System.gc();
    assertThat(locations)
        .allMatch(location -> location.equals(detector.location(location.object, 0)));
  }
}
