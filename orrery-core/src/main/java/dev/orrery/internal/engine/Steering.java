package dev.orrery.internal.engine;

import java.util.List;

/**
 * What a plan says of threads, beyond its seed. The names of the components are part of the trace
 * format.
 *
 * @param focus the places at which earlier runs had data races
 * @param thorough whether far more accesses than usual are watched, to find such places
 * @param dictated whether the decisions, and not the seed, make the schedule
 */
public record Steering(
    List<String> focus, boolean thorough, boolean dictated, List<Decision> decisions) {
  /** Leaves everything to the seed. */
  public static final Steering NONE = focusedOn(List.of());

  /** Looks for races. */
  public static final Steering THOROUGH = new Steering(List.of(), true, false, List.of());

  public static Steering focusedOn(List<String> places) {
    return new Steering(places, false, false, List.of());
  }

  /** With the schedule left to the seed. */
  public Steering seeded() {
    return new Steering(focus, thorough, false, List.of());
  }

  /** With a schedule in which only these decisions are not 0. */
  public Steering dictating(List<Decision> others) {
    return new Steering(focus, thorough, true, others);
  }
}
