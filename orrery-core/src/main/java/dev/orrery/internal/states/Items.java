package dev.orrery.internal.states;

import dev.orrery.internal.world.Refusal;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Every item that a search has met, by number. Reading takes no lock. */
final class Items {
  private static final int MOST_VERIFIED = 100_000;

  private final Map<Long, Item> byPrint = new ConcurrentHashMap<>();
  private volatile Item[] items = new Item[1024];
  private volatile long[] prints = new long[1024];
  private volatile long[] ranks = new long[1024];
  private int size;

  /** The item that is equal to this one, which is this one if it is the first. */
  @SuppressWarnings("unchecked") // a fingerprint covers the item's class
  <T extends Item> T intern(T item) {
    item.print = item.plainFingerprint();
    Item known = byPrint.get(item.print);
    return (T) (known != null ? known : add(item));
  }

  private synchronized Item add(Item item) {
    Item known = byPrint.get(item.print);
    if (known != null) {
      return known;
    } else if (size == items.length) {
      items = Arrays.copyOf(items, size * 2);
      prints = Arrays.copyOf(prints, size * 2);
      ranks = Arrays.copyOf(ranks, size * 2);
    }
    item.id = size++;
    items[item.id] = item;
    prints[item.id] = item.print;
    ranks[item.id] = item instanceof Letter letter ? letter.rank() : 0;
    byPrint.put(item.print, item);
    return item;
  }

  Item get(int id) {
    return items[id];
  }

  Local local(int id) {
    return (Local) items[id];
  }

  Letter letter(int id) {
    return (Letter) items[id];
  }

  long[] prints() {
    return prints;
  }

  /** The {@link Letter#rank()} of each letter. */
  long[] ranks() {
    return ranks;
  }

  /** Refuses a system that has changed an item in place. Of very many items it takes a sample. */
  synchronized void verifyUnchanged() {
    for (int id = 0; id < size; id += 1 + size / MOST_VERIFIED) {
      verifyUnchanged(items[id]);
    }
  }

  static void verifyUnchanged(Item item) {
    if (item.plainFingerprint() == item.print) {
      return;
    } else if (item instanceof Memories) {
      throw new Refusal(
          "the value of a history variable is changed in place; its update must return a new one");
    }
    String what =
        item instanceof Local local ? "the state of " + local.name : "a message or an event";
    throw new Refusal(
        "a property, a condition or a timer rule changes " + what + "; they may only read");
  }
}
