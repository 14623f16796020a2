package dev.orrery.jvm.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Exchanger;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.IntStream;

/** Threads, monitors, locks and executors. */
@SuppressWarnings({
  "ThreadPriorityCheck",
  "WaitNotInLoop",
  "LockNotBeforeTry",
  "FutureReturnValueIgnored"
})
public final class Threads extends Suite {
  private final Object lock = new Object();
  private volatile boolean flag;
  private int count;

  public void lifeOfASubclass() throws Exception {
    AtomicReference<Thread> seen = new AtomicReference<>();
    Thread thread =
        new Thread("worker") {
          @Override
          public void run() {
            seen.set(currentThread());
          }
        };
    assertThat(thread.getState()).isEqualTo(Thread.State.NEW);
    thread.start();
    thread.join();
    assertThat(seen.get()).isSameAs(thread);
    assertThat(thread.isAlive()).isFalse();
    assertThat(thread.getState()).isEqualTo(Thread.State.TERMINATED);
    assertThatThrownBy(thread::start).isInstanceOf(IllegalThreadStateException.class);
  }

  public void monitorsExclude() throws Exception {
    Work add =
        () -> {
          for (int i = 0; i < 500; i++) {
            increment();
          }
        };
    for (Running adder : List.of(start(add), start(add), start(add))) {
      adder.finish();
    }
    assertThat(count).isEqualTo(1500);
  }

  private synchronized void increment() {
    int before = count;
    flag = !Thread.holdsLock(this);
    count = before + 1;
  }

  public void anExceptionReleasesTheMonitor() throws Exception {
    assertThatThrownBy(this::failLocked).isInstanceOf(ArithmeticException.class);
    assertThat(Thread.holdsLock(this)).isFalse();
    start(this::increment).finish();
    assertThatThrownBy(lock::notify).isInstanceOf(IllegalMonitorStateException.class);
    assertThatThrownBy(lock::wait).isInstanceOf(IllegalMonitorStateException.class);
  }

  private synchronized void failLocked() {
    throw new ArithmeticException();
  }

  public void waitReleasesEveryEntry() throws Exception {
    Running waiter =
        start(
            () -> {
              synchronized (lock) {
                awaitFlag();
                assertThat(Thread.holdsLock(lock)).isTrue();
              }
            });
    waiter.awaitState(Thread.State.WAITING);
    synchronized (lock) {
      flag = true;
      lock.notify();
      waiter.awaitState(Thread.State.BLOCKED);
    }
    waiter.finish();
  }

  private void awaitFlag() throws InterruptedException {
    synchronized (lock) {
      while (!flag) {
        lock.wait();
      }
    }
  }

  public void aMonitorOfTheJdkExcludesItsOwnMethods() throws Exception {
    List<Integer> list = Collections.synchronizedList(new ArrayList<>());
    Running adder;
    synchronized (list) {
      adder = start(() -> list.add(1));
      adder.awaitState(Thread.State.BLOCKED);
      assertThat(list).isEmpty();
    }
    adder.finish();
    assertThat(list).containsExactly(1);
  }

  public void blockingInsideCompute() throws Exception {
    Map<String, Integer> map = new ConcurrentHashMap<>();
    Work merge =
        () ->
            map.compute(
                "key",
                (_, old) -> {
                  LockSupport.parkNanos(1_000_000);
                  return old == null ? 1 : old + 1;
                });
    for (Running merger : List.of(start(merge), start(merge), start(merge))) {
      merger.finish();
    }
    assertThat(map).containsEntry("key", 3);
  }

  public void interruptsEndEveryWait() throws Exception {
    ReentrantLock held = new ReentrantLock();
    held.lock();
    Thread main = Thread.currentThread();
    List<Work> waits =
        List.of(
            () -> Thread.sleep(100_000),
            this::awaitFlag,
            new CountDownLatch(1)::await,
            held::lockInterruptibly,
            main::join);
    for (Work wait : waits) {
      Running waiter =
          start(
              () -> {
                assertThatThrownBy(wait::run).isInstanceOf(InterruptedException.class);
                assertThat(Thread.interrupted()).isFalse();
              });
      waiter.thread().join(2);
      waiter.thread().interrupt();
      waiter.finish();
    }
  }

  public void aPermitOrAnInterruptEndsParking() {
    LockSupport.unpark(Thread.currentThread());
    LockSupport.park();
    Thread.currentThread().interrupt();
    LockSupport.park();
    assertThat(Thread.interrupted()).isTrue();
  }

  public void threadLocals() throws Exception {
    ThreadLocal<String> own = ThreadLocal.withInitial(() -> "fresh");
    ThreadLocal<String> inherited = new InheritableThreadLocal<>();
    own.set("main");
    inherited.set("main");
    start(() -> assertThat(own.get() + " " + inherited.get()).isEqualTo("fresh main")).finish();
    assertThat(own.get()).isEqualTo("main");
  }

  public void scopedValues() throws Exception {
    ScopedValue<String> name = ScopedValue.newInstance();
    ScopedValue.where(name, "main")
        .call(
            () -> {
              start(() -> assertThat(name.isBound()).isFalse()).finish();
              return assertThat(name.get()).isEqualTo("main");
            });
  }

  public void handlersSeeUncaughtExceptions() throws Exception {
    AtomicReference<Throwable> seen = new AtomicReference<>();
    Thread.ofPlatform()
        .uncaughtExceptionHandler((_, thrown) -> seen.set(thrown))
        .start(this::failLocked)
        .join();
    assertThat(seen.get().getStackTrace()[0].getMethodName()).isEqualTo("failLocked");
  }

  public void stacksOfOtherThreads() throws Exception {
    Running waiter = start(this::awaitFlag);
    waiter.awaitState(Thread.State.WAITING);
    assertThat(waiter.thread().getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals("awaitFlag"));
    assertThat(Thread.getAllStackTraces()).containsKeys(waiter.thread(), Thread.currentThread());
    waiter.thread().interrupt();
  }

  public void spinningOnAVolatile() throws Exception {
    Running setter =
        start(
            () -> {
              Thread.sleep(20);
              flag = true;
            });
    while (!flag) {
      count++;
    }
    setter.finish();
  }

  public void conditionsAndReadWriteLocks() throws Exception {
    ReentrantReadWriteLock both = new ReentrantReadWriteLock(true);
    Condition raised = both.writeLock().newCondition();
    both.writeLock().lock();
    Running raiser =
        start(
            () -> {
              both.writeLock().lock();
              flag = true;
              raised.signal();
              both.writeLock().unlock();
            });
    while (!flag) {
      raised.await();
    }
    start(() -> assertThat(both.readLock().tryLock(1, TimeUnit.MILLISECONDS)).isFalse()).finish();
    both.writeLock().unlock();
    raiser.finish();
    StampedLock stamped = new StampedLock();
    long stamp = stamped.tryOptimisticRead();
    start(() -> stamped.unlockWrite(stamped.writeLock())).finish();
    assertThat(stamped.validate(stamp)).isFalse();
  }

  public void queuesHandOver() throws Exception {
    List<BlockingQueue<Integer>> queues =
        List.of(
            new ArrayBlockingQueue<>(2),
            new LinkedBlockingQueue<>(1),
            new SynchronousQueue<>(),
            new LinkedTransferQueue<>());
    for (BlockingQueue<Integer> queue : queues) {
      Running producer =
          start(
              () -> {
                for (int i = 0; i < 50; i++) {
                  queue.put(i);
                }
              });
      for (int i = 0; i < 50; i++) {
        assertThat(queue.take()).isEqualTo(i);
      }
      producer.finish();
      assertThat(queue.poll(500, TimeUnit.NANOSECONDS)).isNull();
    }
  }

  public void synchronizersMeet() throws Exception {
    CyclicBarrier barrier = new CyclicBarrier(2);
    Phaser phaser = new Phaser(2);
    Exchanger<String> exchanger = new Exchanger<>();
    Semaphore permits = new Semaphore(0);
    Running other =
        start(
            () -> {
              barrier.await();
              phaser.arriveAndAwaitAdvance();
              assertThat(exchanger.exchange("there")).isEqualTo("here");
              permits.release(2);
            });
    barrier.await();
    assertThat(phaser.arriveAndAwaitAdvance()).isEqualTo(1);
    assertThat(exchanger.exchange("here")).isEqualTo("there");
    permits.acquire(2);
    other.finish();
  }

  public void executorsRunAndShutDown() throws Exception {
    LongAdder sum = new LongAdder();
    Map<Integer, Integer> sorted = new ConcurrentSkipListMap<>();
    for (ExecutorService pool :
        List.of(
            Executors.newFixedThreadPool(3),
            Executors.newCachedThreadPool(),
            Executors.newSingleThreadExecutor(),
            new ForkJoinPool(2),
            Executors.newVirtualThreadPerTaskExecutor())) {
      try (pool) {
        IntStream.range(0, 20)
            .forEach(i -> pool.submit(() -> sum.add(sorted.merge(i, 1, Integer::sum))));
      }
      assertThat(pool.isTerminated()).isTrue();
    }
    assertThat(sum.sum()).isEqualTo(20 * 15);
  }

  public void theCommonPool() throws Exception {
    assertThat(IntStream.range(0, 1000).parallel().sum()).isEqualTo(499_500);
    CompletableFuture<Integer> doubled =
        CompletableFuture.supplyAsync(() -> 21).thenApplyAsync(n -> 2 * n);
    assertThat(doubled.get()).isEqualTo(42);
    assertThatThrownBy(new CompletableFuture<>().orTimeout(5, TimeUnit.MILLISECONDS)::get)
        .hasCauseInstanceOf(TimeoutException.class);
  }

  public void scheduledWork() throws Exception {
    CountDownLatch ticks = new CountDownLatch(4);
    Timer timer = new Timer();
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            flag = true;
            ticks.countDown();
          }
        },
        3);
    ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
    pool.scheduleAtFixedRate(
        () -> Optional.of(ticks).filter(_ -> flag).ifPresent(CountDownLatch::countDown),
        1,
        2,
        TimeUnit.MILLISECONDS);
    ticks.await();
    timer.cancel();
    pool.shutdownNow();
    assertThat(pool.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
  }

  public void virtualThreads() throws Exception {
    Running waiter =
        start(
            Thread.ofVirtual(),
            () -> {
              assertThat(Thread.currentThread().isVirtual()).isTrue();
              Thread.sleep(1);
              assertThatThrownBy(this::awaitFlag).isInstanceOf(InterruptedException.class);
            });
    waiter.awaitState(Thread.State.WAITING);
    waiter.thread().interrupt();
    waiter.finish();
  }

  public void pipedStreams() throws Exception {
    PipedOutputStream out = new PipedOutputStream();
    PipedInputStream in = new PipedInputStream(out, 64);
    Running writer =
        start(
            () -> {
              out.write(new byte[100]);
              out.close();
            });
    assertThat(in.readAllBytes()).hasSize(100);
    writer.finish();
  }
}
