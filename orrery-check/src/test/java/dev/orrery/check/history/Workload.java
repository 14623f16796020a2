package dev.orrery.check.history;

import dev.orrery.Call;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** Random clients of each model, and plain objects that share no code with the models. */
enum Workload {
  REGISTER("register", "read", "write"),
  CAS("cas-register", "read", "write", "cas"),
  /** Mismatches are recorded as failed, which keeps a history on the fast path. */
  CAS_CHAINS("cas-register", "read", "write", "cas", "cas"),
  APPENDS("kv", "get", "get", "put", "append", "append"),
  KV("kv", "get", "get", "put", "append", "delete"),
  SINGLE_ACCESSES("multi-register", "txn"),
  TRANSACTIONS("multi-register", "txn"),
  MUTEX("mutex", "acquire", "release"),
  GROWING_SET("set", "add", "read"),
  SET("set", "add", "remove", "contains", "read"),
  SPLIT_SET("set", "add", "remove", "contains"),
  QUEUE("queue", "enqueue", "dequeue"),
  COUNTER("counter", "add", "read", "add-and-get", "get-and-add");

  static final class Store {
    final Map<Object, Object> values = new HashMap<>();
    final Set<Object> set = new HashSet<>();
    final Deque<Object> queue = new ArrayDeque<>();
    boolean held;
    int count;
  }

  final String model;
  private final String functions;

  Workload(String model, String... functions) {
    this.model = model;
    this.functions = String.join(" ", functions);
  }

  Object run(Store store, Call call) {
    Object value = call.value();
    return switch (model + " " + call.function()) {
      case "set add" -> store.set.add(value);
      case "set remove" -> store.set.remove(value);
      case "set contains" -> store.set.contains(value);
      case "set read" -> Set.copyOf(store.set);
      case "queue enqueue" -> store.queue.add(value);
      case "queue dequeue" -> store.queue.poll();
      case "mutex acquire", "mutex release" -> {
        boolean before = store.held;
        store.held = call.function().equals("acquire");
        yield before != store.held;
      }
      case "counter read" -> store.count;
      case "counter add", "counter add-and-get", "counter get-and-add" -> {
        int before = store.count;
        store.count += (Integer) value;
        yield call.function().equals("add")
            ? "ok"
            : call.function().equals("get-and-add") ? before : store.count;
      }
      case "multi-register txn" -> transact(store, (List<?>) value);
      default -> access(store, call.function(), call.key(), value);
    };
  }

  private static Object transact(Store store, List<?> accesses) {
    List<Object> results = new ArrayList<>();
    for (Object access : accesses) {
      List<?> triple = (List<?>) access;
      Object read = access(store, (String) triple.get(0), triple.get(1), triple.get(2));
      results.add(
          triple.get(0).equals("read") ? Arrays.asList("read", triple.get(1), read) : triple);
    }
    return results;
  }

  private static Object access(Store store, String function, Object key, Object value) {
    Object held = store.values.get(key);
    switch (function) {
      case "write", "put", "delete" -> store.values.put(key, value);
      case "append" -> store.values.put(key, Objects.toString(held, "") + value);
      case "cas" -> {
        boolean matches = Objects.equals(held, ((List<?>) value).get(0));
        store.values.put(key, matches ? ((List<?>) value).get(1) : held);
        return matches;
      }
      default -> {
        return held;
      }
    }
    return null;
  }

  private Call call(Random random, IntSupplier fresh, Store store) {
    List<String> options = List.of(functions.split(" ", -1));
    String function = options.get(random.nextInt(options.size()));
    Object key = model.equals("kv") && random.nextInt(5) == 0 ? "other" : null;
    Object value =
        switch (function) {
          case "write", "add", "enqueue", "add-and-get", "get-and-add" -> fresh.getAsInt();
          case "remove", "contains" -> random.nextInt(3);
          case "put", "append" ->
              this == KV ? "1".repeat(fresh.getAsInt()) : "<" + fresh.getAsInt() + ">";
          case "cas" ->
              Arrays.asList(
                  random.nextInt(3) > 0 ? store.values.get(null) : (Object) random.nextInt(4),
                  fresh.getAsInt());
          case "txn" ->
              Stream.generate(() -> randomAccess(random, fresh))
                  .limit(this == TRANSACTIONS ? 1 + random.nextInt(2) : 1)
                  .toList();
          default -> null;
        };
    return new Call(function, key, value);
  }

  private static List<Object> randomAccess(Random random, IntSupplier fresh) {
    String register = "r" + random.nextInt(3);
    return random.nextBoolean()
        ? Arrays.asList("read", register, null)
        : List.of("write", register, fresh.getAsInt());
  }

  /**
   * A history of an object whose operations take effect within {@code slack} positions of their
   * intervals. It is linearizable if there is no slack.
   */
  History history(Random random, int size, boolean unique, int slack) {
    AtomicInteger last = new AtomicInteger();
    IntSupplier fresh = unique ? last::getAndIncrement : () -> random.nextInt(3);
    Store store = new Store();
    List<Entry> entries = new ArrayList<>();
    int reach = 1 + random.nextInt(12);
    for (int i = 0; i < size; i++) {
      Call call = call(random, fresh, store);
      boolean unknown = random.nextInt(size > 50 ? 50 : 5) == 0;
      boolean lost = (unknown && random.nextBoolean()) || (slack > 0 && random.nextInt(12) == 0);
      Object result = run(lost ? new Store() : store, call);
      Ending ending = unknown ? Ending.UNKNOWN : Ending.DONE;
      if ((this == CAS_CHAINS && Boolean.FALSE.equals(result))
          || (slack > 0 && random.nextInt(25) == 0)) {
        ending = Ending.FAILED;
      }
      long moment = 100 + 3L * i + random.nextInt(2 * slack + 1) - slack;
      long invoked = moment - random.nextInt(reach);
      long ended = unknown ? invoked + 1 : moment + random.nextInt(reach);
      entries.add(
          new Entry(
              "p" + i,
              call.function(),
              call.key(),
              call.value(),
              ending,
              ending == Ending.DONE ? result : null,
              invoked,
              ended));
    }
    entries.sort(Comparator.comparingLong(Entry::invoked));
    return new History(entries);
  }
}
