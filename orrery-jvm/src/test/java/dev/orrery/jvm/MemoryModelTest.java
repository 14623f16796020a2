package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.check;
import static dev.orrery.jvm.Runs.host;
import static dev.orrery.jvm.Runs.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.SystemDefinition;
import dev.orrery.ThisHost;
import dev.orrery.junit.InHostJvm;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Exchanger;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Litmus tests, and each kind of happens-before edge. */
@InHostJvm
@SuppressWarnings({
  "NonFinalStaticField",
  "FutureReturnValueIgnored",
  "LockNotBeforeTry",
  "ThreadPriorityCheck"
})
class MemoryModelTest {
  private static final class Cell {
    static final AtomicIntegerFieldUpdater<Cell> UPDATER =
        AtomicIntegerFieldUpdater.newUpdater(Cell.class, "flag");
    static final VarHandle PLAIN = handle();

    int data;
    int plain;
    volatile int flag;
    volatile int otherFlag;
    Object reference;

    private static VarHandle handle() {
      try {
        return MethodHandles.lookup().findVarHandle(Cell.class, "plain", int.class);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static final class Frozen {
    final int number;
    final Cell cell;

    Frozen(int number, Cell cell) {
      this.number = number;
      this.cell = cell;
    }
  }

  private static Cell published;

  private static final class Holder {
    static final int COPY = ++published.data;
  }

  /** The outcomes that a program has in 400 runs. */
  private static Set<String> outcomes(Program.Main main) {
    Set<String> seen = new TreeSet<>();
    Runs.passes(host(main), 400).figures().path("reached").fieldNames().forEachRemaining(seen::add);
    return seen;
  }

  private static void saw(Object... values) {
    ThisHost.get()
        .sometimes(Stream.of(values).map(String::valueOf).collect(Collectors.joining(" ")), true);
  }

  private static void passMessage(boolean isVolatile) throws InterruptedException {
    Cell cell = new Cell();
    together(
        () -> {
          cell.data = 1;
          cell.plain = 1;
          cell.flag = 1;
        },
        () -> saw(isVolatile ? cell.flag : cell.plain, cell.data));
  }

  @Test
  void messagePassing() {
    assertThat(outcomes(() -> passMessage(true))).containsExactly("0 0", "0 1", "1 1");
    assertThat(outcomes(() -> passMessage(false))).containsExactly("0 0", "0 1", "1 0", "1 1");
  }

  private static void bufferStores(String how) throws InterruptedException {
    Cell cell = new Cell();
    int[] read = new int[2];
    Runnable between = how.equals("fenced") ? () -> VarHandle.fullFence() : () -> {};
    together(
        () -> {
          if (how.equals("volatile")) {
            cell.flag = 1;
            read[0] = cell.otherFlag;
          } else {
            cell.data = 1;
            between.run();
            read[0] = cell.plain;
          }
        },
        () -> {
          if (how.equals("volatile")) {
            cell.otherFlag = 1;
            read[1] = cell.flag;
          } else {
            cell.plain = 1;
            between.run();
            read[1] = cell.data;
          }
        });
    saw(read[0], read[1]);
  }

  @Test
  void storeBuffering() {
    assertThat(outcomes(() -> bufferStores("volatile"))).containsExactly("0 1", "1 0", "1 1");
    assertThat(outcomes(() -> bufferStores("fenced"))).containsExactly("0 1", "1 0", "1 1");
    assertThat(outcomes(() -> bufferStores("plain"))).containsExactly("0 0", "0 1", "1 0", "1 1");
  }

  private static void checkTwice(boolean isVolatile) throws InterruptedException {
    Cell holder = new Cell();
    Program.Main use =
        () -> {
          Object found = isVolatile && holder.flag == 0 ? null : holder.reference;
          if (found == null) {
            synchronized (holder) {
              if (holder.reference == null) {
                Cell made = new Cell();
                made.data = 1;
                holder.reference = made;
                holder.flag = 1;
              }
              found = holder.reference;
            }
          }
          saw(((Cell) found).data);
        };
    together(use, use);
  }

  @Test
  void doubleCheckedLocking() {
    assertThat(outcomes(() -> checkTwice(true))).containsExactly("1");
    assertThat(outcomes(() -> checkTwice(false))).containsExactly("0", "1");
  }

  private static void publishInARace(String through) throws InterruptedException {
    Cell holder = new Cell();
    Cell old = new Cell();
    together(
        () -> {
          Cell cell = through.equals("old") ? old : new Cell();
          cell.data = 1;
          holder.reference = through.equals("list") ? List.of(cell) : new Frozen(1, cell);
        },
        () -> {
          switch (holder.reference) {
            case Frozen frozen -> saw(frozen.number, frozen.cell.data);
            case List<?> list -> saw(1, ((Cell) list.getFirst()).data);
            case null, default -> saw("nothing");
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"new", "old", "list"})
  void finalFieldsAndWhatTheyReachAreWhole(String through) {
    assertThat(outcomes(() -> publishInARace(through))).containsExactly("1 1", "nothing");
  }

  @Test
  void aThreadNeverSeesAValueGoBack() {
    Program.Main main =
        () -> {
          Cell cell = new Cell();
          together(() -> cell.data = 1, () -> saw(cell.data, cell.data));
          check("a stale read leaves the field as it was", cell.data == 1);
        };
    assertThat(outcomes(main)).containsExactly("0 0", "0 1", "1 1");
  }

  private static void until(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(1);
    }
  }

  /** Writes a field in one thread, and reads it in another after the edge. */
  private static void handOver(String edge) throws Exception {
    Cell cell = new Cell();
    Runnable write = () -> cell.data = 1;
    Runnable read = () -> check("the data is there", cell.data == 1);
    switch (edge) {
      case "pool" -> {
        try (ExecutorService pool = Executors.newFixedThreadPool(2)) {
          pool.submit(write).get();
          pool.submit(read).get();
        }
      }
      case "fork" ->
          ForkJoinPool.commonPool()
              .submit(
                  () -> {
                    ForkJoinPool.commonPool().submit(write).join();
                    IntStream.range(0, 8).parallel().forEach(_ -> read.run());
                  })
              .get();
      case "stage" ->
          CompletableFuture.runAsync(write)
              .thenRunAsync(read, task -> new Thread(task).start())
              .get();
      case "join" -> {
        Thread.startVirtualThread(write).join();
        Thread.startVirtualThread(read).join();
      }
      case "alive" -> {
        Thread writer = Thread.ofPlatform().start(write);
        until(() -> !writer.isAlive());
        read.run();
      }
      case "timer" -> {
        Timer timer = new Timer();
        write.run();
        timer.schedule(
            new TimerTask() {
              @Override
              public void run() {
                read.run();
                timer.cancel();
              }
            },
            1);
      }
      case "interrupt" -> {
        Thread reader =
            Thread.ofPlatform()
                .start(
                    () -> {
                      try {
                        Runs.idle();
                      } catch (InterruptedException _) {
                        read.run();
                      }
                    });
        write.run();
        reader.interrupt();
      }
      case "class" -> {
        published = cell;
        Program.Main use = () -> check("the data is there", Holder.COPY == cell.data);
        together(use, use);
      }
      default -> {
        List<Program.Main> ends = ends(edge, cell);
        together(
            () -> {
              write.run();
              ends.getFirst().run();
            },
            () -> {
              ends.getLast().run();
              read.run();
            });
      }
    }
  }

  /** What the writer does after its write, and the reader before its read. */
  private static List<Program.Main> ends(String edge, Cell cell) throws Exception {
    return switch (edge) {
      case "volatile" -> List.of(() -> cell.flag = 1, () -> until(() -> cell.flag == 1));
      case "updater" ->
          List.of(() -> Cell.UPDATER.lazySet(cell, 1), () -> until(() -> cell.flag == 1));
      case "handle" ->
          List.of(
              () -> Cell.PLAIN.setRelease(cell, 1),
              () -> until(() -> (int) Cell.PLAIN.getAcquire(cell) == 1));
      case "atomic" ->
          with(new AtomicIntegerArray(2), a -> a.set(1, 1), a -> until(() -> a.get(1) == 1));
      case "monitor" ->
          with(
              Collections.synchronizedList(new ArrayList<>()),
              l -> l.add(1),
              l -> until(() -> !l.isEmpty()));
      case "map" ->
          with(
              new ConcurrentHashMap<>(),
              m -> m.put(1, 1),
              m -> until(() -> m.keySet().iterator().hasNext()));
      case "sorted" ->
          with(
              new ConcurrentSkipListMap<Integer, Integer>(),
              m -> m.put(1, 1),
              m -> until(() -> m.containsKey(1)));
      case "copied" ->
          with(new CopyOnWriteArrayList<>(), l -> l.add(1), l -> until(() -> !l.isEmpty()));
      case "queue" ->
          with(new ConcurrentLinkedQueue<>(), q -> q.add(1), q -> until(() -> q.poll() != null));
      case "bounded" -> with(new ArrayBlockingQueue<>(1), q -> q.put(1), BlockingQueue::take);
      case "transfer" -> with(new LinkedTransferQueue<>(), q -> q.put(1), BlockingQueue::take);
      case "rendezvous" -> with(new SynchronousQueue<>(), q -> q.put(1), BlockingQueue::take);
      case "exchanger" -> with(new Exchanger<>(), e -> e.exchange(1), e -> e.exchange(2));
      case "latch" -> with(new CountDownLatch(1), CountDownLatch::countDown, CountDownLatch::await);
      case "semaphore" -> with(new Semaphore(0), Semaphore::release, Semaphore::acquire);
      case "barrier" -> with(new CyclicBarrier(2), CyclicBarrier::await, CyclicBarrier::await);
      case "phaser" -> with(new Phaser(2), Phaser::arrive, Phaser::arriveAndAwaitAdvance);
      case "stamped" -> {
        StampedLock lock = new StampedLock();
        long stamp = lock.writeLock();
        yield List.of(() -> lock.unlockWrite(stamp), lock::readLock);
      }
      case "pipe" ->
          with(
              Pipe.open(),
              p -> p.sink().write(ByteBuffer.allocate(1)),
              p -> p.source().read(ByteBuffer.allocate(1)));
      case "other lock" ->
          List.of(
              () -> new ReentrantReadWriteLock().writeLock().lock(),
              () -> {
                Thread.sleep(5);
                new ReentrantLock().lock();
              });
      case "other volatile" -> List.of(() -> cell.flag = 1, () -> Thread.sleep(5 + cell.otherFlag));
      case "cache" ->
          List.of(
              () -> Locale.forLanguageTag("nl-BE"),
              () -> {
                Thread.sleep(5);
                Locale.forLanguageTag("nl-BE");
              });
      default -> List.of(Thread::yield, () -> Thread.sleep(5));
    };
  }

  private interface Use<T> {
    void of(T object) throws Exception;
  }

  private static <T> List<Program.Main> with(T object, Use<T> writer, Use<T> reader) {
    return List.of(() -> writer.of(object), () -> reader.of(object));
  }

  private static SystemDefinition strictly(String edge) {
    return host(Program.of(() -> handOver(edge)).with(Program.Option.FAIL_ON_DATA_RACES));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pool",
        "fork",
        "stage",
        "join",
        "alive",
        "timer",
        "interrupt",
        "class",
        "volatile",
        "updater",
        "handle",
        "atomic",
        "monitor",
        "map",
        "sorted",
        "copied",
        "queue",
        "bounded",
        "transfer",
        "rendezvous",
        "exchanger",
        "latch",
        "semaphore",
        "barrier",
        "phaser",
        "stamped",
        "pipe"
      })
  void thereIsNoRaceAcross(String edge) {
    Runs.passes(strictly(edge), 60);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sleep", "other lock", "other volatile", "cache"})
  void thereIsARaceAcross(String edge) {
    Result result = Runs.finds(strictly(edge), 1);
    assertThat(result.property()).isEqualTo("no data race");
    assertThat(result.reason()).contains("MemoryModelTest$Cell.data", "writes it", "reads it");
    assertThat(result.reason().split("java.lang.Thread.run", -1)).hasSize(3);
  }

  @Test
  void aRaceThatBreaksNothingIsNoticedWithBothStacks() {
    Program.Main main =
        () -> {
          Cell cell = new Cell();
          together(() -> cell.data = 1, () -> cell.data = 1);
        };
    String text = Runs.passes(host(main), 20).text();
    assertThat(text)
        .containsOnlyOnce("noticed")
        .contains("a has a data race on dev.orrery.jvm.MemoryModelTest$Cell.data, in 20 runs");
    assertThat(text.split("java.lang.Thread.run", -1)).hasSize(3);
  }
}
