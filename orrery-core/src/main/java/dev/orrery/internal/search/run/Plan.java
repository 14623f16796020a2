package dev.orrery.internal.search.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.NetworkFaultWindow;
import dev.orrery.internal.engine.Parameters;
import dev.orrery.internal.engine.Steering;
import dev.orrery.internal.fault.PlannedFault;
import dev.orrery.internal.fault.PointFault;
import dev.orrery.internal.util.input.Jackson;
import java.io.IOException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The seed, faults and actions that decide a simulated run. Times are nanoseconds from where the
 * search takes over. It is stored in traces as JSON, so names here are part of the trace format.
 *
 * @param seed of latencies, luck and the nodes' own draws
 * @param varied the values of the parameters that vary
 * @param faultsEnd when faults and actions stop
 * @param reseeds moments from which another seed decides, so that a run can branch off an earlier
 *     one
 * @param pointFaults the faults that a sweep has placed
 * @param steering what decides the schedule of threads, beside the seed
 */
@JsonPropertyOrder({
  "seed",
  "varied",
  "faultsEnd",
  "strikes",
  "spells",
  "attempts",
  "turns",
  "cues",
  "steering"
})
public record Plan(
    long seed,
    SortedMap<String, Integer> varied,
    long faultsEnd,
    @JsonProperty("strikes") List<PlannedFault> plannedFaults,
    @JsonProperty("spells") List<NetworkFaultWindow> windows,
    List<Attempt> attempts,
    @JsonProperty("turns") List<Reseed> reseeds,
    @JsonProperty("cues") List<PointFault> pointFaults,
    Steering steering) {

  /** A plan with no point faults, whose seed decides the schedule. */
  public Plan(
      long seed,
      SortedMap<String, Integer> varied,
      long faultsEnd,
      List<PlannedFault> plannedFaults,
      List<NetworkFaultWindow> windows,
      List<Attempt> attempts,
      List<Reseed> reseeds) {
    this(
        seed,
        varied,
        faultsEnd,
        plannedFaults,
        windows,
        attempts,
        reseeds,
        List.of(),
        Steering.NONE);
  }

  /**
   * One try at an action.
   *
   * @param action its index among the declared actions
   * @param seed picks the node, and the action's own draws
   */
  public record Attempt(int action, long at, long seed) {}

  /** From this time on, this seed decides. */
  public record Reseed(long at, long seed) {}

  /** How many faults it holds. */
  public int faults() {
    return plannedFaults.size() + windows.size();
  }

  public Parameters.Varier varier() {
    return (name, min, max) -> varied.getOrDefault(name, min);
  }

  /** With another seed, which then decides the schedule too. */
  public Plan withSeed(long other) {
    return new Plan(
        other,
        varied,
        faultsEnd,
        plannedFaults,
        windows,
        attempts,
        reseeds,
        pointFaults,
        steering.seeded());
  }

  public Plan withVaried(String name, int value) {
    SortedMap<String, Integer> other = new TreeMap<>(varied);
    other.put(name, value);
    return new Plan(
        seed, other, faultsEnd, plannedFaults, windows, attempts, reseeds, pointFaults, steering);
  }

  public Plan withFaultsEnd(long other) {
    return new Plan(
        seed, varied, other, plannedFaults, windows, attempts, reseeds, pointFaults, steering);
  }

  public Plan withPlannedFaults(List<PlannedFault> other) {
    return new Plan(
        seed, varied, faultsEnd, other, windows, attempts, reseeds, pointFaults, steering);
  }

  public Plan withWindows(List<NetworkFaultWindow> other) {
    return new Plan(
        seed, varied, faultsEnd, plannedFaults, other, attempts, reseeds, pointFaults, steering);
  }

  public Plan withAttempts(List<Attempt> other) {
    return new Plan(
        seed, varied, faultsEnd, plannedFaults, windows, other, reseeds, pointFaults, steering);
  }

  public Plan withReseeds(List<Reseed> other) {
    return new Plan(
        seed, varied, faultsEnd, plannedFaults, windows, attempts, other, pointFaults, steering);
  }

  public Plan withPointFaults(List<PointFault> other) {
    return new Plan(
        seed, varied, faultsEnd, plannedFaults, windows, attempts, reseeds, other, steering);
  }

  public Plan withSteering(Steering other) {
    return new Plan(
        seed, varied, faultsEnd, plannedFaults, windows, attempts, reseeds, pointFaults, other);
  }

  /** With the names of the faults and actions that its indexes stand for. */
  public JsonNode toJson(Declarations world) {
    ObjectNode json = Jackson.MAPPER.valueToTree(this);
    json.set("faults", Jackson.MAPPER.valueToTree(faultNames(world)));
    json.set("actions", Jackson.MAPPER.valueToTree(actionNames(world)));
    if (steering.equals(Steering.NONE)) {
      json.remove("steering");
    }
    return pointFaults.isEmpty() ? json.without("cues") : json;
  }

  /**
   * How this plan, as it was stored, would mean something else in a world; null if it would not.
   */
  public @Nullable String misfit(JsonNode stored, Declarations world) {
    return Stream.concat(
            misfits(
                "fault", plannedFaults.stream().map(PlannedFault::rule), stored, faultNames(world)),
            misfits("action", attempts.stream().map(Attempt::action), stored, actionNames(world)))
        .findFirst()
        .orElse(null);
  }

  private static Stream<String> misfits(
      String what, Stream<Integer> used, JsonNode stored, List<String> now) {
    JsonNode then = stored.path(what + "s");
    return used.filter(then::has)
        .filter(i -> i >= now.size() || !now.get(i).equals(then.get(i).asText()))
        .map(i -> what + " " + (i + 1) + " is no longer '" + then.get(i).asText() + "'");
  }

  private static List<String> faultNames(Declarations world) {
    return world.faults.stream().map(fault -> fault.kind().label()).toList();
  }

  private static List<String> actionNames(Declarations world) {
    return world.actions.stream().map(action -> action.name).toList();
  }

  /** Gives the JSON of a plan the parts that may be left out of a file. */
  public static void complete(JsonNode json) {
    if (json instanceof ObjectNode object) {
      object.putIfAbsent("cues", object.arrayNode());
      object.putIfAbsent("steering", Jackson.MAPPER.valueToTree(Steering.NONE));
    }
  }

  public static Plan fromJson(JsonNode stored) {
    JsonNode json = stored.deepCopy();
    complete(json);
    try {
      return Jackson.MAPPER
          .readerFor(Plan.class)
          .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .readValue(json);
    } catch (IOException e) {
      throw new BadInputException(
          "the trace's plan is damaged: "
              + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
          e);
    }
  }
}
