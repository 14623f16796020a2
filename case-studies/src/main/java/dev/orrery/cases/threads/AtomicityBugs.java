package dev.orrery.cases.threads;

import static dev.orrery.cases.threads.Threads.guardedIf;
import static dev.orrery.cases.threads.Threads.together;

import dev.orrery.ThisHost;
import dev.orrery.cases.threads.Threads.Body;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Steps that must not be separated, and are. */
final class AtomicityBugs {
  private static final class Account {
    private int balance;

    int balance() {
      return balance;
    }

    void setBalance(int value) {
      balance = value;
    }
  }

  private static final class Holder {
    @Nullable StringBuilder value;
  }

  private AtomicityBugs() {}

  static void lostUpdate(boolean fixed) throws Exception {
    Account account = new Account();
    Body deposit = guardedIf(fixed, account, () -> account.setBalance(account.balance() + 10));
    together(deposit, deposit);
    ThisHost.get().always("both deposits count", account.balance() == 20);
  }

  static void overdraft(boolean fixed) throws Exception {
    AtomicInteger balance = new AtomicInteger(10);
    Body withdraw =
        guardedIf(
            fixed,
            balance,
            () -> {
              if (balance.get() >= 10) {
                balance.addAndGet(-10);
              }
            });
    together(withdraw, withdraw);
    ThisHost.get().always("no overdraft", balance.get() >= 0);
  }

  static void lazyInitialisation(boolean fixed) throws Exception {
    Holder holder = new Holder();
    AtomicInteger made = new AtomicInteger();
    Body get =
        guardedIf(
            fixed,
            holder,
            () -> {
              if (holder.value == null) {
                holder.value = new StringBuilder().append(made.incrementAndGet());
              }
            });
    together(get, get, get);
    ThisHost.get().always("it is made once", made.get() == 1);
  }

  static void absentThenPut(boolean fixed) throws Exception {
    Map<String, Thread> owners = new ConcurrentHashMap<>();
    AtomicInteger winners = new AtomicInteger();
    Body claim =
        guardedIf(
            fixed,
            owners,
            () -> {
              if (!owners.containsKey("job")) {
                owners.put("job", Thread.currentThread());
                winners.incrementAndGet();
              }
            });
    together(claim, claim);
    ThisHost.get().always("one thread gets the job", winners.get() == 1);
  }

  static void tornTransfer(boolean fixed) throws Exception {
    long[] balances = {100, 0};
    Body transfers =
        () -> {
          for (int i = 0; i < 5; i++) {
            guardedIf(
                    fixed,
                    balances,
                    () -> {
                      balances[0] -= 10;
                      balances[1] += 10;
                    })
                .run();
          }
        };
    together(
        transfers,
        guardedIf(
            fixed,
            balances,
            () -> ThisHost.get().always("the total is 100", balances[0] + balances[1] == 100)));
  }

  static void wrongLock(boolean fixed) throws Exception {
    Account account = new Account();
    Object lock = new Object();
    Body deposit = () -> account.setBalance(account.balance() + 1);
    together(guardedIf(true, lock, deposit), guardedIf(true, fixed ? lock : account, deposit));
    ThisHost.get().always("both deposits count", account.balance() == 2);
  }

  static void addWhileIterating(boolean fixed) throws Exception {
    List<Integer> list = Collections.synchronizedList(new ArrayList<>(List.of(1, 2, 3)));
    Body sum =
        () -> {
          int total = 0;
          for (int item : list) {
            total += item;
          }
          ThisHost.get().always("it sees the first three", total >= 6);
        };
    together(guardedIf(fixed, list, sum), () -> list.add(4));
  }

  static void parallelStream(boolean fixed) {
    List<Integer> list =
        fixed ? Collections.synchronizedList(new ArrayList<>()) : new ArrayList<>();
    IntStream.range(0, 40).parallel().forEach(list::add);
    ThisHost.get().always("every number is collected", list.size() == 40);
  }

  @SuppressWarnings("JavaUtilDate")
  static void sharedDateFormat(boolean fixed) throws Exception {
    SimpleDateFormat format = new SimpleDateFormat("yyyy", Locale.ROOT);
    Date early = new Date(0);
    Date late = new Date(1_000_000_000_000L);
    together(
        guardedIf(
            fixed,
            format,
            () ->
                ThisHost.get()
                    .always("each gets its own year", format.format(early).equals("1970"))),
        guardedIf(
            fixed,
            format,
            () ->
                ThisHost.get()
                    .always("each gets its own year", format.format(late).equals("2001"))));
  }

  /** A stack whose top leaves and comes back between another thread's look and its swap. */
  static void aba(boolean fixed) throws Exception {
    int[] below = {-1, 0, 1};
    AtomicInteger top = new AtomicInteger(2);
    AtomicInteger taken = new AtomicInteger(-1);
    Body pop =
        () -> {
          int first;
          do {
            first = top.get();
          } while (!top.compareAndSet(first, first < 0 ? first : below[first]));
        };
    Body takeSecond =
        () -> {
          int first = top.getAndUpdate(node -> below[node]);
          taken.set(top.getAndUpdate(node -> node < 0 ? node : below[node]));
          below[first] = top.get();
          top.set(first);
        };
    together(guardedIf(fixed, top, pop), guardedIf(fixed, top, takeSecond));
    ThisHost.get()
        .always(
            "a node that was taken is not on the stack", top.get() < 0 || top.get() != taken.get());
  }
}
