package dev.orrery.jvm.internal.runtime;

import static dev.orrery.jvm.internal.runtime.Internals.UNSAFE;

import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.values.Rng;
import dev.orrery.jvm.internal.patch.Hook;
import java.util.HashMap;
import java.util.Map;

/**
 * The identity hashes of one life. The JVM is started so that it gives every object the hash 1,
 * since the hashes that it draws depend on all that it has run before. An object of a host's class
 * keeps a seeded one in a field. Others get one written into their header as they are made.
 */
public final class IdentityHashes {
  private static final int HASH_SHIFT = 11;
  private static final long HASH_BITS = (long) Integer.MAX_VALUE << HASH_SHIFT;
  private static final long LOCK_BITS = 0b11;
  private static final long UNLOCKED = 0b01;

  static {
    Object probe = new Object();
    write(probe, Integer.MAX_VALUE - 1);
    if (System.identityHashCode(probe) != Integer.MAX_VALUE - 1) {
      throw new IllegalStateException("this JVM does not keep identity hashes where JDK 25 does");
    }
  }

  private final long seed;
  private final Map<Class<?>, Rng> streams = new HashMap<>();

  /** Counts by site, so that making one more object at one place changes few hashes at others. */
  private final int[] made = new int[256];

  IdentityHashes(long seed) {
    this.seed = seed;
  }

  /**
   * The JDK's objects that it makes for a host, and that hosts keep in sets and maps. It makes none
   * for its caches.
   */
  @Hook(
      value = {
        "com/sun/net/httpserver/HttpExchange.<init>",
        "java/lang/Thread.<init>",
        "java/net/ServerSocket.<init>",
        "java/net/Socket.<init>",
        "java/nio/channels/AsynchronousSocketChannel.<init>",
        "java/nio/channels/SelectableChannel.<init>",
        "java/nio/channels/SelectionKey.<init>",
        "java/nio/channels/Selector.<init>",
        "java/util/Collections$SynchronizedCollection.<init>",
        "java/util/concurrent/AbstractExecutorService.<init>",
        "java/util/concurrent/CompletableFuture.<init>",
        "java/util/concurrent/Executors$DelegatedExecutorService.<init>",
        "java/util/concurrent/ForkJoinTask.<init>",
        "java/util/concurrent/FutureTask.<init>",
        "java/util/concurrent/locks/ReentrantReadWriteLock$ReadLock.<init>",
        "java/util/concurrent/locks/ReentrantReadWriteLock$WriteLock.<init>"
      },
      kind = Hook.Kind.AFTER)
  public static void constructed(HostThread caller, Object fresh) {
    caller.process.hashes.give(fresh);
  }

  /** Gives an object a hash from its class's stream, unless it has one. */
  void give(Object fresh) {
    if (!hasOwn(fresh)) {
      write(fresh, next(fresh.getClass()));
    }
  }

  /**
   * Each class has a stream of its own, so that logging one object moves few others in their maps.
   */
  int next(Class<?> type) {
    Rng stream = streams.get(type);
    if (stream == null) {
      stream = new Rng(Mix.of(seed, type.hashCode()));
      streams.put(type, stream);
    }
    return toHash(stream.nextBits());
  }

  /** See {@link Bridge#allocated}. */
  void allocated(HostThread thread, Object fresh, int site, boolean unique) {
    long count =
        !unique ? 0 : thread.unscheduled > 0 ? thread.unscheduledAllocations++ : made[site & 255]++;
    write(fresh, toHash(Mix.of(unique ? seed + count : 0, site)));
  }

  /**
   * Whether a hash has been written into an object's header. A locked one may hold anything there.
   */
  static boolean hasOwn(Object object) {
    long header = UNSAFE.getLong(object, 0L);
    return (header & LOCK_BITS) == UNLOCKED && ((header & HASH_BITS) >>> HASH_SHIFT) > 1;
  }

  private static int toHash(long bits) {
    return Math.max(2, (int) (bits >>> 33));
  }

  /** An object whose hash has been asked for keeps that. */
  private static void write(Object object, int hash) {
    long header = UNSAFE.getLong(object, 0L);
    while ((header & (HASH_BITS | LOCK_BITS)) == UNLOCKED
        && !UNSAFE.compareAndSetLong(object, 0L, header, header | ((long) hash << HASH_SHIFT))) {
      header = UNSAFE.getLongVolatile(object, 0L);
    }
  }
}
