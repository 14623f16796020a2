package dev.orrery;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A system for a driver to run.
 *
 * @param name what traces call it, so that it can be found again for a replay
 * @param parameters values for the parameters that the definition asks for
 */
public record Subject(String name, SystemDefinition definition, Map<String, String> parameters) {
  public Subject {
    parameters = Collections.unmodifiableSortedMap(new TreeMap<>(parameters));
  }

  /** A subject with every parameter at its default. */
  public static Subject of(String name, SystemDefinition definition) {
    return new Subject(name, definition, Map.of());
  }

  /** This subject with one parameter set. */
  public Subject with(String parameter, String value) {
    return with(Map.of(parameter, value));
  }

  /** This subject with more parameters set. */
  public Subject with(Map<String, String> overrides) {
    Map<String, String> merged = new TreeMap<>(parameters);
    merged.putAll(overrides);
    return new Subject(name, definition, merged);
  }
}
