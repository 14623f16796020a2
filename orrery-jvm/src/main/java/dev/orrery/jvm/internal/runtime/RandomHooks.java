package dev.orrery.jvm.internal.runtime;

import static dev.orrery.jvm.internal.runtime.Internals.UNSAFE;

import dev.orrery.jvm.internal.load.SharedLoader;
import dev.orrery.jvm.internal.patch.Hook;
import java.security.SecureRandom;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Random generators, and the identity hashes of objects of hosts' classes. */
public final class RandomHooks {
  private static final long SEED = Internals.offset(Thread.class, "threadLocalRandomSeed");
  private static final long PROBE = Internals.offset(Thread.class, "threadLocalRandomProbe");

  /** The offset of the field that holds the identity hash of a host's object, or zero. */
  private static final ClassValue<Long> HASH_FIELD =
      new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
          if (!(type.getClassLoader() instanceof SharedLoader) || type.getSuperclass() == null) {
            return 0L;
          }
          try {
            return Internals.offset(type, "orrery$hash");
          } catch (InternalError absent) {
            return get(type.getSuperclass());
          }
        }
      };

  private RandomHooks() {}

  @Hook("java/util/Random.seedUniquifier")
  public static long seed(HostThread caller) {
    return caller.process.randomSeeds.nextBits();
  }

  /**
   * The JDK mixes the clock into the seed. The numbers would then change with every fault or switch
   * that shrinking takes away before them.
   */
  @Hook(value = "java/util/Random.<init>()V", kind = Hook.Kind.AFTER)
  public static void seedWithoutTheClock(HostThread caller, Random generator) {
    // A subclass has been given its seed by a method of its own, which must not run here.
    if (generator.getClass() == Random.class) {
      generator.setSeed(caller.process.randomSeeds.nextBits());
    }
  }

  @Hook("java/util/concurrent/ThreadLocalRandom.localInit")
  public static void seedThread(HostThread caller) {
    if (probe(caller) == 0) {
      UNSAFE.putLong(caller.thread, SEED, caller.process.randomSeeds.nextBits());
      advanceProbe(caller);
    }
  }

  /** The JDK keeps the probe in the carrier, which all simulated threads share. */
  @Hook("java/util/concurrent/ThreadLocalRandom.getProbe")
  public static int probe(HostThread caller) {
    return UNSAFE.getInt(caller.thread, PROBE);
  }

  @Hook("java/util/concurrent/ThreadLocalRandom.advanceProbe")
  public static int advanceProbe(HostThread caller) {
    UNSAFE.putInt(caller.thread, PROBE, caller.newHash(Thread.class));
    return probe(caller);
  }

  @Hook("java/util/concurrent/ThreadLocalRandom.nextSecondarySeed")
  public static int secondarySeed(HostThread caller) {
    return caller.newHash(Random.class) * 0x9e3779b9;
  }

  @Hook(value = "java/security/SecureRandom.nextBytes", when = "drawsEntropy")
  public static void nextBytes(HostThread caller, SecureRandom generator, byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) caller.process.entropy.nextBits();
    }
  }

  /** SHA1PRNG repeats its output for a given seed, and programs count on that. */
  public static boolean drawsEntropy(HostThread caller, SecureRandom generator) {
    return !generator.getAlgorithm().equals("SHA1PRNG");
  }

  @Hook("java/security/SecureRandom.generateSeed")
  public static byte[] generateSeed(HostThread caller, SecureRandom generator, int length) {
    if (length < 0) {
      throw new IllegalArgumentException("numBytes cannot be negative");
    }
    byte[] bytes = new byte[length];
    nextBytes(caller, generator, bytes);
    return bytes;
  }

  @Hook(
      value = {"java/security/SecureRandom.setSeed", "java/security/SecureRandom.reseed"},
      when = "drawsEntropy")
  public static void reseed(HostThread caller) {}

  /** See {@link IdentityHashes}. */
  @Hook("java/lang/System.identityHashCode")
  public static int identityHash(HostThread caller, @Nullable Object object) {
    if (object == null || object instanceof Class) {
      return Objects.hashCode(object);
    }
    long field = HASH_FIELD.get(object.getClass());
    if (field == 0) {
      return System.identityHashCode(object);
    }
    if (UNSAFE.getInt(object, field) == 0) {
      UNSAFE.putInt(object, field, caller.newHash(object.getClass()));
    }
    return UNSAFE.getInt(object, field);
  }
}
