package dev.orrery.jvm.internal.memory;

import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Finds locations by the identity of their objects. Most objects of the JDK have no identity hash
 * of their own in this JVM, so it hashes their addresses, and starts again when they have moved.
 */
@SuppressWarnings("ReferenceEquality")
final class LocationTable {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private static final int NEIGHBOURHOOD = 64;

  private final @Nullable Object[] holder = new Object[1];
  private @Nullable Location[] slots = new Location[64];
  private int size;

  /** It is in the nursery, which every collection empties, so it moves whenever anything does. */
  private Object witness = new Object();

  private int witnessAt = addressOf(witness);

  /** The location, which is made if need be. */
  Location get(Object object, long key) {
    int slot = slotOf(object, key);
    Location location = slots[slot];
    if (location == null) {
      location = new Location(object, key);
      slots[slot] = location;
      if (++size > slots.length / 2) {
        rehash(4 * slots.length);
      }
    }
    return location;
  }

  @Nullable Location find(Object object, long key) {
    int slot = slotOf(object, key);
    return slots[slot];
  }

  private int slotOf(Object object, long key) {
    int slot = probe(slots, object, key);
    while (slots[slot] == null && addressOf(witness) != witnessAt) {
      rehash(slots.length);
      slot = probe(slots, object, key);
    }
    return slot;
  }

  private int probe(@Nullable Location[] table, Object object, long key) {
    int mask = table.length - 1;
    int slot =
        (int) ((addressOf(object) * 0x9e3779b97f4a7c15L + key * 0xc2b2ae3d27d4eb4fL) >>> 33) & mask;
    for (Location there = table[slot];
        there != null && (there.object != object || there.key != key);
        there = table[slot]) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void rehash(int length) {
    @Nullable Location[] table = new Location[length];
    // If the next object is not its neighbour, a collection may have moved it out of the nursery.
    do {
      witness = new Object();
      witnessAt = addressOf(witness);
    } while (Math.abs(addressOf(new Object()) - witnessAt) > NEIGHBOURHOOD);
    for (Location location : slots) {
      if (location != null) {
        table[probe(table, location.object, location.key)] = location;
      }
    }
    slots = table;
  }

  private int addressOf(Object object) {
    holder[0] = object;
    return UNSAFE.getIntVolatile(holder, Unsafe.ARRAY_OBJECT_BASE_OFFSET);
  }
}
