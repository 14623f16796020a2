package dev.orrery.internal.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class OrderedPoolTest {
  private final List<String> taken = new ArrayList<>();

  private OrderedPool<String> pool(long count) {
    return new OrderedPool<>(
        count, index -> false, (index, text) -> taken.add(text) && !text.equals("last"));
  }

  @Test
  void resultsAreTakenInOrderThoughTheFirstEndsLast() {
    CompletableFuture<Boolean> lastBegun = new CompletableFuture<>();
    pool(4)
        .run(
            2,
            index -> {
              if (index == 3) {
                lastBegun.complete(true);
              } else if (index == 0) {
                lastBegun.join();
              }
              return "task " + index;
            },
            (index, hang) -> "hung");
    assertThat(taken).containsExactly("task 0", "task 1", "task 2", "task 3");
  }

  @Test
  void whatAnEarlierProcessFinishedIsNotDealtAgain() {
    OrderedPool<String> pool = pool(4);
    pool.finish(0, "kept 0");
    pool.finish(2, "kept 2");
    pool.finish(2, "again");
    assertThat(pool.waiting()).containsOnlyKeys(2L);
    pool.work(index -> "new " + index);
    assertThat(taken).containsExactly("kept 0", "new 1", "kept 2", "new 3");
  }

  @Test
  void nothingIsTakenAfterTheSinkHasHadEnough() {
    OrderedPool<String> pool = pool(9);
    pool.finish(1, "later");
    pool.finish(0, "last");
    assertThat(taken).containsExactly("last");
    assertThat(pool.deal()).isEmpty();
  }

  @Test
  void theFailureOfOneTaskInterruptsTheRestAndIsThrownOnceTheyHaveEnded() {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    AtomicBoolean ended = new AtomicBoolean();
    Supplier<String> failing =
        () -> {
          begun.join();
          throw new IllegalStateException("the cause");
        };
    assertThatThrownBy(
            () -> OrderedPool.all(List.of(blocking(() -> begun.complete(true), ended), failing)))
        .hasMessage("the cause");
    assertThat(ended).isTrue();
  }

  @Test
  void anInterruptReachesTheTasksOfANestedPool() {
    Thread caller = Thread.currentThread();
    AtomicBoolean ended = new AtomicBoolean();
    Supplier<List<String>> nested =
        () -> OrderedPool.all(List.of(blocking(caller::interrupt, ended)));
    assertThatThrownBy(() -> OrderedPool.all(List.of(nested)))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(ended).isTrue();
  }

  private static Supplier<String> blocking(Runnable first, AtomicBoolean ended) {
    return () -> {
      first.run();
      try {
        new CountDownLatch(1).await();
      } catch (InterruptedException e) {
        ended.set(true);
      }
      throw new CancellationException();
    };
  }
}
