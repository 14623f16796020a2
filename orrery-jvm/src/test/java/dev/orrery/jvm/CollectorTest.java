package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.check;
import static dev.orrery.jvm.Runs.host;
import static dev.orrery.jvm.Runs.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.ThisHost;
import dev.orrery.Verdict;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.Replay;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** References, cleaners and identity hashes. */
@InHostJvm
class CollectorTest {
  private static final class Key {}

  private static void collectOnRequest() throws InterruptedException {
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    Object kept = new Key();
    Reference<Object> toKept = new WeakReference<>(kept, queue);
    Reference<Object> weak = new WeakReference<>(new Key(), queue);
    Reference<Object> phantom = new PhantomReference<>(new byte[1], queue);
    Map<Object, String> map = new WeakHashMap<>(Map.of());
    map.put(kept, "kept");
    map.put(new Key(), "lost");
    CountDownLatch cleaned = new CountDownLatch(1);
    Cleaner.create().register(new Key(), cleaned::countDown);
    System.gc();
    check("a variable in scope keeps its object", toKept.get() != null);
    check("the others are cleared", weak.get() == null && map.size() == 1);
    Reference<?> first = queue.remove();
    check("and enqueued", Set.of(first, queue.remove()).equals(Set.of(weak, phantom)));
    cleaned.await();
  }

  @Test
  void aCollectionClearsWhatIsUnreachableAndNothingElse() {
    Runs.passes(host(CollectorTest::collectOnRequest), 5);
  }

  private static void useCache(boolean soft, boolean readsOnce) {
    Reference<String> cache =
        soft ? new SoftReference<>("value".repeat(2)) : new WeakReference<>("value".repeat(2));
    if (readsOnce) {
      String value = cache.get();
      check("it is whole", value == null || value.length() == 10);
    } else if (cache.get() != null) {
      check("it is still there", cache.get() != null);
    }
  }

  @Test
  void aReferenceCanBeClearedBetweenTwoReads() {
    for (boolean soft : List.of(false, true)) {
      Program.Main main = () -> together(() -> useCache(soft, false));
      Result result = Runs.breaks(host(main), 1_000);
      assertThat(result.text()).contains("-- the collector clears 1 reference --");
      assertThat(Replay.strict(Subject.of("test", host(main)), result.trace()).hash())
          .isEqualTo(result.hash());
    }
    Runs.passes(host(() -> together(() -> useCache(true, true))), 100);
  }

  private static List<Integer> hashes() throws Exception {
    int captured = 1;
    List<Object> objects = new ArrayList<>();
    try (Socket socket = new Socket()) {
      objects.addAll(List.of(socket, Thread.currentThread(), CompletableFuture.completedFuture(1)));
    }
    for (int i = 0; i < 2; i++) {
      List<Integer> list = new ArrayList<>(List.of(captured));
      objects.addAll(
          List.of(
              new Object(),
              new int[1],
              list,
              new ReentrantLock(),
              (Supplier<Integer>) list::size,
              Thread.ofVirtual().unstarted(() -> {})));
    }
    return objects.stream().map(System::identityHashCode).toList();
  }

  @Test
  void objectsOfTheJdkHaveDistinctHashesThatFollowTheSeed() {
    SystemDefinition system =
        host(
            () -> {
              List<Integer> hashes = hashes();
              check(
                  "they are distinct",
                  Set.copyOf(hashes).size() == hashes.size() && !hashes.contains(1));
              Runs.publish("hashes", hashes);
              ThisHost.get().sometimes("one order", hashes.get(3) < hashes.get(9));
              ThisHost.get().sometimes("the other", hashes.get(3) > hashes.get(9));
            });
    assertThat(Runs.passes(system, 30).hash()).isEqualTo(Runs.passes(system, 30).hash());
  }

  private static void allocate(int length) {
    try {
      Runs.publish("length", new long[length].length);
    } catch (OutOfMemoryError _) {
      System.out.println("goes on");
    }
  }

  @Test
  void anArrayLargerThanTheHostIsRefusedAndTheRunIsNoPass() {
    Result result = Runs.of(host(() -> allocate(1 << 28)), 1).run();
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.reason()).contains("runs out of memory", "CollectorTest.allocate");
    Runs.passes(host(() -> allocate(1 << 20)), 1);
  }
}
