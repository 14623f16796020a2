package dev.orrery.trace;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A run, step by step. A counterexample from any driver is one. */
public record Trace(Header header, List<Entry> entries, Outcome outcome) {
  /**
   * What ran.
   *
   * @param system the name that finds the system again
   * @param parameters every parameter that was set or drawn
   * @param driver {@code simulate}, {@code scenario} or {@code explore}
   * @param scripted how many entries at the start the system's own script makes
   * @param timed whether timers and messages kept to their times after those
   * @param allowedDelay nanoseconds that any message may take, whatever its link's latency
   * @param plan the seed, faults and actions from which a simulation reaches this outcome, if any
   * @param about further facts, such as the campaign's seed, or the JDK that ran hosts
   */
  public record Header(
      String system,
      SortedMap<String, String> parameters,
      String driver,
      List<String> nodes,
      int scripted,
      boolean timed,
      long allowedDelay,
      @Nullable JsonNode plan,
      SortedMap<String, String> about) {}

  /**
   * How it ended.
   *
   * @param property the property that broke, or null if none did
   * @param hash of the steps, their times, draws and effects
   * @param detail what a report needs to draw the reason, if anything
   * @param interleaving the actions of threads that explain it, if their order matters
   * @param inputs what the broken property or check went by
   */
  public record Outcome(
      @Nullable String property,
      String reason,
      String hash,
      @Nullable JsonNode detail,
      List<ThreadAction> interleaving,
      VerdictInputs inputs) {
    /** An outcome in which the order of threads plays no part, and whose inputs are not known. */
    public Outcome(
        @Nullable String property, String reason, String hash, @Nullable JsonNode detail) {
      this(property, reason, hash, detail, List.of(), VerdictInputs.NONE);
    }
  }

  /**
   * What a verdict rests on. An explanation of the failure starts from here.
   *
   * @param reads what the property read when it did not hold
   * @param remembered the history variables that it read
   * @param steps the steps of the events and operations at which a check points
   * @param operations where in the history each of those operations is invoked
   */
  public record VerdictInputs(
      List<Read> reads, List<Remembered> remembered, List<Long> steps, List<Long> operations) {
    /** Nothing is known. */
    public static final VerdictInputs NONE =
        new VerdictInputs(List.of(), List.of(), List.of(), List.of());
  }

  /**
   * A history variable that a property read.
   *
   * @param value as text, which is cut if it is long
   * @param from what its update reads
   */
  public record Remembered(String value, List<Read> from) {}

  /**
   * A value that a property read.
   *
   * @param field the key under which a host publishes it; empty for a node's state as a whole
   */
  public record Read(String node, String field) {}

  /**
   * One thing that a thread of a host did, or had done to it.
   *
   * @param kind such as {@code read}, {@code stale read}, {@code write}, {@code call}, {@code
   *     lock}, {@code preempted} or {@code omitted}
   * @param subject the field, element, method or monitor, if any
   * @param value what was read or written, or how many actions are omitted
   * @param place the source file and line
   */
  public record ThreadAction(
      String node, String thread, String kind, String subject, String value, String place) {}

  /** The number of steps, not counting a {@link Step.Boot}. */
  public long steps() {
    return entries.isEmpty() ? 0 : entries.get(entries.size() - 1).number();
  }
}
