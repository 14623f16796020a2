package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.check;
import static dev.orrery.jvm.Runs.host;
import static dev.orrery.jvm.Runs.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.Replay;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A thread can be switched out wherever a real one can. Each race passes once it is under a lock.
 */
@InHostJvm
@SuppressWarnings({"NonFinalStaticField", "AddressSelection", "ClassInitializationDeadlock"})
class SwitchPointsTest {
  private interface Work {
    void run(int id) throws Exception;
  }

  private static final class Box {
    Object value = "open";
  }

  private static final class Cache extends LinkedHashMap<Integer, Integer> {
    @Override
    protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) {
      return false;
    }
  }

  private static void both(boolean locked, Work work) throws InterruptedException {
    Object shared = new Object();
    Work guarded =
        id -> {
          synchronized (locked ? shared : new Object()) {
            work.run(id);
          }
        };
    together(() -> guarded.run(0), () -> guarded.run(1));
  }

  private static void fill(boolean locked, Collection<Integer> all) throws InterruptedException {
    both(locked, id -> IntStream.range(0, 8).map(i -> 2 * i + id).forEach(all::add));
    check("nothing is lost", all.size() == 16);
  }

  private static void race(String kind, boolean locked) throws Exception {
    switch (kind) {
      case "field" -> {
        Box box = new Box();
        both(locked, id -> box.value = id == 0 || box.value == null ? null : box.value.toString());
      }
      case "element" -> {
        double[] sums = new double[1];
        both(locked, _ -> sums[0] += 1);
        check("both count", sums[0] == 2);
      }
      case "list" -> fill(locked, new ArrayList<>());
      case "deque" -> fill(locked, new ArrayDeque<>());
      case "set" -> fill(locked, new HashSet<>());
      case "subclass" -> {
        Cache cache = new Cache();
        both(locked, id -> cache.put(id, id));
        check("both are there", cache.size() == 2);
      }
      case "bits" -> {
        BitSet bits = new BitSet();
        both(locked, bits::set);
        check("both are set", bits.cardinality() == 2);
      }
      case "builder" -> {
        StringBuilder text = new StringBuilder();
        both(locked, _ -> text.append("ab"));
        check("both are there", text.length() == 4);
      }
      case "buffer" -> {
        ByteBuffer buffer = ByteBuffer.allocate(8);
        both(
            locked,
            id -> check("it reads its own", buffer.clear().putLong(id).flip().getLong() == id));
      }
      default -> {
        try (RandomAccessFile file = new RandomAccessFile("/tmp/data", "rw")) {
          file.write(new byte[] {7, 8});
          both(
              locked,
              id -> {
                file.seek(id);
                check("it reads its own", file.read() == 7 + id);
              });
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "field",
        "element",
        "list",
        "deque",
        "set",
        "subclass",
        "bits",
        "builder",
        "buffer",
        "file"
      })
  void findsARaceOn(String kind) {
    Runs.finds(host(() -> race(kind, false)), 300);
    assertThat(Runs.passes(host(() -> race(kind, true)), 200).text()).doesNotContain("noticed");
  }

  private static SystemDefinition sharingASocket(boolean locked) {
    return world -> {
      world.host(
          "reader",
          () -> {
            try (ServerSocket server = new ServerSocket(9);
                Socket peer = server.accept()) {
              byte[] all = peer.getInputStream().readAllBytes();
              check("pairs stay together", all[0] == all[1]);
            }
          });
      world.host(
          "writer",
          () -> {
            Thread.sleep(100);
            try (Socket socket = new Socket("reader", 9)) {
              OutputStream out = socket.getOutputStream();
              both(
                  locked,
                  id -> {
                    out.write(id);
                    out.write(id);
                  });
            }
          });
    };
  }

  @Test
  void switchesBetweenCallsToASocket() {
    Runs.finds(sharingASocket(false), 300);
    Runs.passes(sharingASocket(true), 100);
  }

  private static class Shape {
    static final Shape DEFAULT = new Circle();
  }

  private static final class Circle extends Shape {
    static final Object UNIT = new Object();
  }

  private static void initialise(boolean firstAlone) throws InterruptedException {
    check("it is there", !firstAlone || Shape.DEFAULT != null);
    together(
        () -> check("it is there", Shape.DEFAULT != null),
        () -> check("it is there", Circle.UNIT != null));
  }

  @Test
  void aCycleOfClassInitialisersIsADeadlock() {
    Result result = Runs.breaks(host(() -> initialise(false)), 500);
    assertThat(result.property()).isEqualTo("no deadlock");
    assertThat(result.text()).contains("waits for a class's initialiser", "-- preempted inside");
    Runs.passes(host(() -> initialise(true)), 300);
  }

  @Test
  void aShrunkScheduleIsStoredWithItsTableAndReplays(@TempDir Path folder) throws Exception {
    SystemDefinition system = host(() -> race("list", false));
    Result result = Runs.breaks(system, 300);
    TraceFile.write(result.trace(), folder.resolve("trace.jsonl"));
    Trace stored = TraceFile.read(folder.resolve("trace.jsonl"));
    assertThat(stored.outcome().interleaving())
        .filteredOn(action -> action.kind().equals("preempted"))
        .singleElement()
        .satisfies(action -> assertThat(action.subject()).startsWith("inside ArrayList."));
    Result again = Replay.strict(Subject.of("test", system), stored);
    assertThat(again.hash()).isEqualTo(result.hash());
    assertThat(again.trace().outcome().interleaving()).isEqualTo(stored.outcome().interleaving());
    assertThat(Replay.lenient(Subject.of("test", host(() -> race("list", true))), stored).verdict())
        .isEqualTo(Verdict.PASSED);
  }
}
