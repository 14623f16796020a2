package dev.orrery.check.transactions;

import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Histories of a database that keeps old versions, and is wrong in several ways if asked to be. */
final class RandomTransactions {
  private final Random random;
  private final boolean lists;
  private final int keys;
  private final List<Map<Object, Object>> states = new ArrayList<>(List.of(Map.of()));
  private long written;

  RandomTransactions(Random random, boolean lists, int keys) {
    this.random = random;
    this.lists = lists;
    this.keys = keys;
  }

  /** The state after a write. */
  static void write(Map<Object, Object> state, List<?> access) {
    if (access.get(0).equals("append")) {
      List<Object> longer = new ArrayList<>((List<?>) state.getOrDefault(access.get(1), List.of()));
      longer.add(access.get(2));
      state.put(access.get(1), longer);
    } else {
      state.put(access.get(1), access.get(2));
    }
  }

  /** Transactions read old snapshots, change snapshots, and sometimes leak or scramble writes. */
  History faulty(int size) {
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      Ending ending = ending(5);
      List<List<Object>> accesses = accesses(true);
      if (ending == Ending.DONE ? random.nextInt(20) > 0 : random.nextInt(3) == 0) {
        commit(accesses);
      }
      long invoked = 4L * i - 2L * random.nextInt(5);
      entries.add(
          entry(
              "p" + random.nextInt(3),
              accesses,
              ending,
              invoked,
              invoked + 1 + 2L * random.nextInt(4)));
    }
    entries.sort(Comparator.comparingLong(Entry::invoked));
    return new History(entries);
  }

  /**
   * Blind writes of two registers, and reads of any two values, all at once. The reads show nothing
   * of the order of the writes, so only a search can judge it.
   */
  static History tangled(Random random, int writers, int readers) {
    List<Entry> entries = new ArrayList<>();
    List<List<Object>> writes = new ArrayList<>();
    for (int i = 0; i < writers + readers; i++) {
      List<List<Object>> accesses = new ArrayList<>();
      int first = random.nextInt(3);
      for (int key : List.of(first, (first + 1) % 3)) {
        List<List<Object>> seen =
            writes.stream().filter(write -> write.get(1).equals(key)).toList();
        if (i < writers) {
          accesses.add(List.of("w", key, (long) i));
        } else if (!seen.isEmpty()) {
          accesses.add(List.of("r", key, seen.get(random.nextInt(seen.size())).get(2)));
        }
      }
      writes.addAll(i < writers ? accesses : List.of());
      entries.add(entry("p" + i, accesses, Ending.DONE, i, 100 + random.nextInt(100)));
    }
    return new History(entries);
  }

  /** A strictly serializable history, in which about so many transactions overlap. */
  History correct(int size, int overlap) {
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      Ending ending = ending(20);
      List<List<Object>> accesses = accesses(false);
      if (ending == Ending.DONE || (ending == Ending.UNKNOWN && random.nextBoolean())) {
        commit(accesses);
      }
      entries.add(
          entry(
              "p" + i % overlap,
              accesses,
              ending,
              i - random.nextInt(overlap),
              i + random.nextInt(overlap)));
    }
    entries.sort(Comparator.comparingLong(Entry::invoked));
    return new History(entries);
  }

  private Ending ending(int oneIn) {
    return random.nextInt(oneIn) > 0
        ? Ending.DONE
        : random.nextBoolean() ? Ending.FAILED : Ending.UNKNOWN;
  }

  private static Entry entry(
      String process, List<List<Object>> accesses, Ending ending, long invoked, long ended) {
    return new Entry(
        process,
        "txn",
        null,
        accesses,
        ending,
        ending == Ending.DONE ? accesses : null,
        invoked,
        ended);
  }

  private List<List<Object>> accesses(boolean faulty) {
    List<List<Object>> accesses = new ArrayList<>();
    int snapshot =
        faulty && random.nextBoolean() ? random.nextInt(states.size()) : states.size() - 1;
    for (int key :
        IntStream.generate(() -> random.nextInt(keys)).limit(1 + random.nextInt(4)).toArray()) {
      if (random.nextBoolean()) {
        accesses.add(Arrays.asList(lists ? "append" : "w", key, ++written));
        continue;
      }
      snapshot = faulty && random.nextInt(10) == 0 ? random.nextInt(states.size()) : snapshot;
      Object value = applied(states.get(snapshot), accesses).get(key);
      accesses.add(
          Arrays.asList("r", key, faulty && random.nextInt(25) == 0 ? scrambled(value) : value));
    }
    return accesses;
  }

  private Object scrambled(Object value) {
    if (!(value instanceof List<?> list)) {
      return lists ? List.of(written + 1) : (Object) (1 + (long) random.nextInt((int) written + 2));
    }
    List<Object> copy = new ArrayList<>(list);
    Collections.shuffle(copy, random);
    return copy.subList(0, 1 + random.nextInt(copy.size()));
  }

  private void commit(List<List<Object>> accesses) {
    states.add(applied(states.get(states.size() - 1), accesses));
  }

  static Map<Object, Object> applied(Map<Object, Object> state, List<? extends List<?>> accesses) {
    Map<Object, Object> next = new HashMap<>(state);
    accesses.stream()
        .filter(access -> !access.get(0).equals("r"))
        .forEach(access -> write(next, access));
    return next;
  }
}
