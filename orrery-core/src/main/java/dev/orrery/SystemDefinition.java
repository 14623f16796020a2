package dev.orrery;

/**
 * A system: one function that declares nodes, the network, the faults allowed and the properties.
 * It is called afresh for every run, from several threads at once, so it must keep nothing between
 * calls.
 */
@FunctionalInterface
public interface SystemDefinition {
  /** Declares the system, and may go on to lead it through a {@link World#script() script}. */
  void define(World world) throws Exception;
}
