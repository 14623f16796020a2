package dev.orrery.jvm.internal.runtime;

import static dev.orrery.jvm.internal.patch.Hook.Kind.AFTER;
import static dev.orrery.jvm.internal.patch.Hook.Kind.BEFORE;
import static dev.orrery.jvm.internal.runtime.Internals.UNSAFE;
import static java.util.Objects.requireNonNull;

import dev.orrery.internal.util.values.Rng;
import dev.orrery.jvm.internal.boot.Bridge;
import dev.orrery.jvm.internal.patch.Hook;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The garbage collector, as one life sees it. When the real one runs must not show in a run, so
 * whatever a reference points to is held strongly. At seeded moments, and when the program asks,
 * the hold on those of the host's own references is dropped for one full collection.
 */
@SuppressWarnings("ReferenceEquality")
public final class SimulatedGc {
  /**
   * An object, and what is to learn of its death.
   *
   * @param watcher a {@code Reference}, or the {@code Cleanable} of a cleaner
   */
  private record Watched(Object watcher, Object referent) {}

  /** The same during a collection. A cleaner's action is held, and a reference is not. */
  private record Probe(Supplier<@Nullable Object> watcher, WeakReference<Object> referent) {}

  private static final long REFERENT = Internals.offset(Reference.class, "referent");
  private static final long MAP_QUEUE = Internals.offset(WeakHashMap.class, "queue");
  private static final long WEAK_ONLY = 1;
  private static final long SOFT_TOO = 2;

  /** A full collection takes as long as a hundred small runs, so few lives have one. */
  private static final int ONE_LIFE_IN = 8;

  private static final int ONE_OF_MANY_IN = 128;

  /** After so many requests in a row that clear nothing, ever fewer are followed. */
  private static final int PATIENCE = 8;

  private final HostProcess process;
  private final Rng random;
  private List<Watched> watched = new ArrayList<>(0);
  private @Nullable Reference<?> latest;

  /** The chances for a collection that are still to pass, or negative if none is to come. */
  private long chancesLeft;

  private int fruitless;

  SimulatedGc(HostProcess process) {
    this.process = process;
    this.random = Rng.of(process.seed, "collector");
    boolean collects = random.nextInt(process.isAlone() ? ONE_LIFE_IN : ONE_OF_MANY_IN) == 0;
    this.chancesLeft = collects ? random.nextInt(2 << random.nextInt(8)) : -1;
  }

  @Hook(value = "java/lang/ref/Reference.<init>(Ljava/lang/Object;L", kind = AFTER, inside = true)
  public static void made(
      HostThread caller,
      Reference<?> reference,
      @Nullable Object referent,
      @Nullable Object queue) {
    String type = reference.getClass().getName();
    // What the JDK's own phantom references free, such as buffers, no host can see being freed.
    if (referent == null
        || (reference instanceof PhantomReference
            && (type.startsWith("jdk.") || type.startsWith("java.io.")))) {
      return;
    }
    SimulatedGc collector = caller.process.collector;
    boolean inHostsMap =
        type.equals("java.util.WeakHashMap$Entry") && IdentityHashes.hasOwn(requireNonNull(queue));
    if (inHostsMap || reference.getClass().getModule().getLayer() == null) {
      collector.watched.add(new Watched(reference, referent));
    } else {
      caller.process.retained.add(referent);
      collector.latest = reference;
    }
  }

  /** Learns that a host's own code, and not a cache of the JDK, has made an object. */
  void allocated(HostThread thread, Object fresh, int site) {
    if (fresh == latest) {
      watched.add(new Watched(fresh, process.retained.removeLast()));
      latest = null;
    } else if (fresh instanceof WeakHashMap) {
      process.hashes.allocated(thread, UNSAFE.getReference(fresh, MAP_QUEUE), site, true);
    }
  }

  @Hook(value = "java/lang/ref/Cleaner.register", kind = BEFORE)
  public static void retainCleaned(
      HostThread caller, Object cleaner, @Nullable Object object, @Nullable Runnable action) {
    if (object != null && !isHosts(action)) {
      caller.process.retained.add(object);
    }
  }

  /**
   * The real cleaner would keep such an action, and all that it reaches, after the host has gone,
   * or else run it outside the simulation.
   */
  @Hook(value = "java/lang/ref/Cleaner.register", when = "reachesHost")
  public static Cleaner.Cleanable register(
      HostThread caller, Object cleaner, Object object, Runnable action) {
    AtomicReference<@Nullable Runnable> pending = new AtomicReference<>(action);
    Cleaner.Cleanable cleanable =
        () -> Optional.ofNullable(pending.getAndSet(null)).ifPresent(Runnable::run);
    // What is kept out of the schedule may not happen in every life.
    if (isHosts(action) && caller.logging == 0) {
      caller.process.collector.watched.add(new Watched(cleanable, object));
    }
    return cleanable;
  }

  /** The JDK's other actions free native memory and real descriptors, and must still run. */
  public static boolean reachesHost(
      HostThread caller, Object cleaner, @Nullable Object object, @Nullable Runnable action) {
    String type = action == null ? "" : action.getClass().getName();
    return object != null
        && (isHosts(action)
            || (type.startsWith("java.util.") && !type.startsWith("java.util.zip.")));
  }

  private static boolean isHosts(@Nullable Runnable action) {
    return action != null && action.getClass().getClassLoader() != null;
  }

  @Hook("java/lang/Runtime.gc")
  public static void requested(HostThread caller) {
    SimulatedGc collector = caller.process.collector;
    int count = ++collector.fruitless;
    if ((count <= PATIENCE || Integer.bitCount(count) == 1)
        && !collector.watched.isEmpty()
        && !caller.held.hasReal()) {
      collector.collect(caller, false);
    }
  }

  @Hook("java/lang/Runtime.runFinalization")
  public static void finalizationRequested(HostThread caller) {}

  /**
   * Passes a moment at which a collection may come.
   *
   * @param isChance false at a switch point that only a dictated schedule would stop at
   */
  void offer(HostThread thread, boolean isChance) {
    if (watched.isEmpty() || thread.unscheduled > 0 || thread.held.hasReal()) {
      return;
    }
    long proposed =
        isChance && chancesLeft-- == 0 ? (random.nextBoolean() ? WEAK_ONLY : SOFT_TOO) : 0;
    process.scheduler.charge(thread);
    long chosen = process.decisions.decide(thread, ScheduleDecisions.Purpose.COLLECT, proposed);
    if (chosen != 0) {
      collect(thread, chosen == SOFT_TOO);
    }
  }

  void discard() {
    watched.clear();
    latest = null;
  }

  /** Called outside the simulation. */
  private void collect(HostThread thread, boolean softToo) {
    // The detector holds the objects that it has seen, and a collection orders all threads.
    process.shared.close();
    process.interleaving.letGo();
    process.monitors.forgetObjects();
    process.threads.forEach(other -> other.entered = null);
    latest = null;
    List<Probe> probes = letGo(softToo);
    System.gc();
    List<Object> due = takeBack(probes);
    fruitless = due.isEmpty() ? fruitless : 0;
    process.scheduler.mix(due.size());
    process.interleaving.collected(thread, due.size());
    notifyOfDeaths(thread, due);
    process.shared.becameRunnable();
  }

  /** Empties each reference, so that the real collector neither sees nor enqueues it. */
  private List<Probe> letGo(boolean softToo) {
    List<Probe> probes = new ArrayList<>();
    List<Watched> kept = new ArrayList<>();
    for (Watched one : watched) {
      Object watcher = one.watcher;
      if (!(watcher instanceof Reference<?>)) {
        probes.add(new Probe(() -> watcher, new WeakReference<>(one.referent)));
      } else if (watcher instanceof SoftReference<?> && !softToo) {
        kept.add(one);
      } else if (UNSAFE.getAndSetReference(watcher, REFERENT, null) != null) {
        probes.add(new Probe(new WeakReference<>(watcher)::get, new WeakReference<>(one.referent)));
      }
    }
    watched = kept;
    return probes;
  }

  /** Fills the references whose objects live, and returns the watchers of the others. */
  private List<Object> takeBack(List<Probe> probes) {
    List<Object> due = new ArrayList<>();
    for (Probe probe : probes) {
      Object watcher = probe.watcher.get();
      Object referent = probe.referent.get();
      if (watcher != null && referent == null) {
        due.add(watcher);
      } else if (watcher != null && referent != null) {
        if (watcher instanceof Reference<?>) {
          UNSAFE.putReference(watcher, REFERENT, referent);
        }
        watched.add(new Watched(watcher, referent));
      }
    }
    return due;
  }

  private void notifyOfDeaths(HostThread thread, List<Object> due) {
    List<Cleaner.Cleanable> actions = new ArrayList<>();
    for (Object watcher : due) {
      if (watcher instanceof Reference<?>) {
        Bridge.enter(thread);
        Internals.call("java.lang.ref.Reference", "enqueueFromPending", watcher);
        Bridge.leave();
      } else {
        actions.add((Cleaner.Cleanable) watcher);
      }
    }
    if (!actions.isEmpty()) {
      Thread cleaner = process.newThread("Cleaner-0");
      cleaner.setDaemon(true);
      process.start(cleaner, () -> actions.forEach(SimulatedGc::clean));
    }
  }

  private static void clean(Cleaner.Cleanable action) {
    try {
      action.clean();
    } catch (RuntimeException _) {
      // A cleaner ignores what its actions throw.
    }
  }
}
