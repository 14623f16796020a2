package dev.orrery.run;

import dev.orrery.SystemDefinition;
import java.util.List;

/** Things that the command line can run by name. Found with {@link java.util.ServiceLoader}. */
public interface Catalog {
  /** A named system or scenario. */
  record Item(String name, String description, SystemDefinition definition) {}

  /** Systems to search. */
  default List<Item> systems() {
    return List.of();
  }

  /** Systems that are scripted from start to end. */
  default List<Item> scenarios() {
    return List.of();
  }
}
