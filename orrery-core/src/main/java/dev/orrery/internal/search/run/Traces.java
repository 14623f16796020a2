package dev.orrery.internal.search.run;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.engine.VerdictInputTracker;
import dev.orrery.internal.result.TraceHeaders;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.Failure;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.internal.util.wire.PacketText;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes the trace of a run from what its simulator recorded. */
public final class Traces {
  private static final String SCHEDULER = "scheduler";
  private static final String FINGERPRINT = "hash of ";

  /**
   * Goes up with each release in which a seed of hosts makes another run. A trace without it has 1.
   */
  private static final String SCHEDULER_VERSION = "2";

  private Traces() {}

  /**
   * The facts for a header, with the version of the scheduler if steps alone do not decide the run.
   */
  public static SortedMap<String, String> withScheduler(
      SortedMap<String, String> about, Declarations world) {
    SortedMap<String, String> all = new TreeMap<>(about);
    if (!world.allCan(Ability.REPLAY_BY_STEPS)) {
      all.put(SCHEDULER, SCHEDULER_VERSION);
    }
    return all;
  }

  /** Whether a trace was made by a release in which its seed scheduled threads otherwise. */
  public static boolean hasOtherScheduler(Trace.Header header, Declarations world) {
    return !world.allCan(Ability.REPLAY_BY_STEPS)
        && !SCHEDULER_VERSION.equals(header.about().get(SCHEDULER));
  }

  /** The trace of a recorded run that started from this header. */
  public static Trace of(Trace.Header header, Simulator simulator, @Nullable Failure failure) {
    String hash = Mix.hex(simulator.hash());
    Trace.Outcome outcome =
        failure == null
            ? new Trace.Outcome(null, "", hash, null)
            : new Trace.Outcome(
                failure.isViolation() ? failure.property() : null,
                failure.reason(),
                hash,
                failure.detail(),
                simulator.world.nodes.stream()
                    .flatMap(node -> node.participant().interleaving().stream())
                    .toList(),
                VerdictInputTracker.of(simulator, failure));
    List<Entry> entries = requireNonNull(simulator.recorder()).entries();
    return new Trace(
        withFingerprints(header, simulator.world),
        PacketText.decode(entries, simulator.world.decoders()),
        outcome);
  }

  /** What a run has had other content of than the one that a trace is of, such as binaries. */
  public static List<String> otherInputs(Trace.Header header, Declarations world) {
    List<String> others = new ArrayList<>();
    fingerprints(world)
        .forEach(
            (name, hash) -> {
              if (!header.about().getOrDefault(FINGERPRINT + name, hash).equals(hash)) {
                others.add(name);
              }
            });
    return others;
  }

  private static Trace.Header withFingerprints(Trace.Header h, Declarations world) {
    SortedMap<String, String> about = new TreeMap<>(h.about());
    fingerprints(world).forEach((name, hash) -> about.put(FINGERPRINT + name, hash));
    return TraceHeaders.withAbout(h, about);
  }

  /** A trace with one more fact in its header. */
  public static Trace noting(Trace trace, String name, String value) {
    SortedMap<String, String> about = new TreeMap<>(trace.header().about());
    about.put(name, value);
    return new Trace(
        TraceHeaders.withAbout(trace.header(), about), trace.entries(), trace.outcome());
  }

  private static SortedMap<String, String> fingerprints(Declarations world) {
    SortedMap<String, String> all = new TreeMap<>();
    world.nodes.forEach(node -> all.putAll(node.participant().fingerprints()));
    return all;
  }
}
