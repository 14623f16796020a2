package dev.orrery.check.transactions;

import static dev.orrery.check.transactions.Ints.NONE;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Operations;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The reads and writes of a history's transactions, numbered in order. A transaction's number is
 * its place in the history. Only one that is done has reads, since no other's results are known.
 */
final class Accesses {
  private static final Set<String> FUNCTIONS = Set.of("txn", "read", "write");

  final List<Entry> entries;

  /** Whether writes append to lists, and do not replace the values of registers. */
  final boolean lists;

  private final Ending[] endings;
  private final long[] invocations;
  private final long[] ends;
  private final int[] firstAccess;
  private final Ints transactionOf;
  private final Ints keyOf;
  private final List<@Nullable Object> values;
  private final BitSet writes = new BitSet();
  private final Numbering keys = new Numbering();

  /** The writes, by key and value, in open addressing. */
  private final int[] table;

  /** A key within one of several independent objects. */
  private record Nested(Object object, Object key) {
    @Override
    public String toString() {
      return bare(object) + "/" + bare(key);
    }
  }

  Accesses(History history, boolean lists) {
    this.entries = history.entries();
    this.lists = lists;
    endings = new Ending[entries.size()];
    invocations = new long[entries.size()];
    ends = new long[entries.size()];
    firstAccess = new int[entries.size() + 1];
    transactionOf = new Ints(3 * entries.size());
    keyOf = new Ints(3 * entries.size());
    values = new ArrayList<>(3 * entries.size());
    int transaction = 0;
    for (Entry entry : entries) {
      endings[transaction] = entry.ending();
      invocations[transaction] = entry.invoked();
      ends[transaction] = entry.ended();
      add(transaction, entry);
      firstAccess[++transaction] = size();
    }
    table = Ints.none(4 * Integer.highestOneBit(writes.cardinality() + 1));
    writes.stream().forEach(this::index);
  }

  String model() {
    return lists ? "list-append" : "rw-register";
  }

  private void add(int transaction, Entry entry) {
    boolean done = entry.ending() == Ending.DONE;
    boolean answered = done && entry.result() != null;
    Object given = answered ? entry.result() : entry.value();
    if (!FUNCTIONS.contains(entry.function())) {
      throw Operations.noSuchFunction(entry, model(), "txn, and its other names read and write");
    } else if (given == null && !done) {
      return;
    }
    for (Object item : list(given, entry)) {
      List<?> access = access(item, entry);
      boolean write = isWrite(access, entry);
      if (write || answered) {
        writes.set(size(), write);
        transactionOf.add(transaction);
        keyOf.add(number(entry.key(), access.get(1)));
        values.add(write ? written(access, entry) : read(access, entry));
      } else if (done) {
        throw misfit(
            entry, "a transaction that reads must return its accesses, with the values read");
      }
    }
    if (answered && entry.value() != null) {
      requireSameWrites(entry, firstAccess[transaction]);
    }
  }

  /** The result is what gets checked, so a write that it left out would vanish. */
  private void requireSameWrites(Entry entry, int first) {
    int write = writes.nextSetBit(first);
    boolean same = true;
    for (Object item : list(entry.value(), entry)) {
      List<?> access = access(item, entry);
      if (same && isWrite(access, entry)) {
        same =
            write >= 0
                && key(write) == number(entry.key(), access.get(1))
                && Objects.equals(value(write), Values.normal(access.get(2)));
        write = writes.nextSetBit(write + 1);
      }
    }
    if (!same || write >= 0) {
      throw misfit(entry, "it returns other writes than it was invoked with");
    }
  }

  private List<?> list(@Nullable Object value, Entry entry) {
    if (value instanceof List<?> list) {
      return list;
    }
    throw malformed(value, entry);
  }

  private List<?> access(@Nullable Object item, Entry entry) {
    if (item instanceof List<?> access && access.size() == 3 && access.get(1) != null) {
      return access;
    }
    throw malformed(item, entry);
  }

  private boolean isWrite(List<?> access, Entry entry) {
    String function = String.valueOf(access.get(0));
    // A keyword keeps its colon in a file that also has it as a string.
    String name = function.startsWith(":") ? function.substring(1) : function;
    if (name.equals("r") || name.equals("read")) {
      return false;
    } else if (lists ? name.equals("append") : name.equals("w") || name.equals("write")) {
      return true;
    }
    throw malformed(access, entry);
  }

  private Object written(List<?> access, Entry entry) {
    Object value = Values.normal(access.get(2));
    if (value == null) {
      throw misfit(entry, "it writes null, which stands for a key that was never written");
    }
    return value;
  }

  /** Lists are long and many, so their elements are made normal only as they are compared. */
  private @Nullable Object read(List<?> access, Entry entry) {
    Object value = access.get(2);
    if (!lists) {
      return Values.normal(value);
    } else if (value != null && !(value instanceof List)) {
      throw misfit(entry, "a read returns a list or null, not " + Values.text(value));
    }
    return value;
  }

  private BadInputException malformed(@Nullable Object found, Entry entry) {
    return misfit(
        entry,
        "a transaction is a list of [r or %s; key; value], but here is %s"
            .formatted(lists ? "append" : "w", Values.text(found)));
  }

  private BadInputException misfit(Entry entry, String cause) {
    return Operations.misfit(entry, model(), cause);
  }

  private int number(@Nullable Object object, Object key) {
    Object own = Objects.requireNonNullElse(Values.normal(key), key);
    Object outer = Values.normal(object);
    return keys.numberOf(outer == null ? own : new Nested(outer, own));
  }

  /** A value may be written again only by the retry of a transaction that failed. */
  private void index(int write) {
    int slot = slot(key(write), value(write));
    int earlier = table[slot];
    if (earlier == NONE || ending(transaction(earlier)) == Ending.FAILED) {
      table[slot] = write;
    } else if (ending(transaction(write)) != Ending.FAILED) {
      throw misfit(
          entries.get(transaction(write)),
          "it writes %s to %s, as does the one at %d; the values of a key must be unique"
              .formatted(
                  Values.text(value(write)),
                  keyText(write),
                  entries.get(transaction(earlier)).invoked()));
    }
  }

  private int slot(int key, @Nullable Object value) {
    long mixed = (((long) key << 32) + Objects.hashCode(value)) * 0x9E3779B97F4A7C15L;
    int slot = (int) (mixed >>> Long.numberOfLeadingZeros(table.length - 1));
    while (table[slot] != NONE
        && !(key(table[slot]) == key && Objects.equals(value(table[slot]), value))) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }

  /** The write of a value to a key, or {@link Ints#NONE}. */
  int writeOf(int key, @Nullable Object value) {
    return table[slot(key, Values.normal(value))];
  }

  int size() {
    return values.size();
  }

  int transactions() {
    return endings.length;
  }

  int keys() {
    return keys.size();
  }

  /** A transaction's accesses run from its first to the first of the next. */
  int first(int transaction) {
    return firstAccess[transaction];
  }

  Ending ending(int transaction) {
    return endings[transaction];
  }

  long invoked(int transaction) {
    return invocations[transaction];
  }

  /** The latest at which a transaction took effect, which is unbounded unless it is done. */
  long ended(int transaction) {
    return endings[transaction] == Ending.DONE ? ends[transaction] : Long.MAX_VALUE;
  }

  int transaction(int access) {
    return transactionOf.get(access);
  }

  int key(int access) {
    return keyOf.get(access);
  }

  boolean isWrite(int access) {
    return writes.get(access);
  }

  @Nullable Object value(int access) {
    return values.get(access);
  }

  /** The list that a read returned. */
  List<?> elements(int read) {
    return value(read) instanceof List<?> list ? list : List.of();
  }

  String keyText(int access) {
    return bare(keys.get(key(access)));
  }

  private static String bare(Object key) {
    return key instanceof String text && text.matches("\\p{L}[\\w-]{0,40}")
        ? text
        : Values.text(key);
  }
}
