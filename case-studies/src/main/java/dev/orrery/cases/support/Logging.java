package dev.orrery.cases.support;

import dev.orrery.Program;
import dev.orrery.World;

/** The parameter {@code log}, for libraries that log through SLF4J. */
public final class Logging {
  private Logging() {}

  /** The program with a logger that prints. Call this first, so that its SLF4J is the one used. */
  public static Program of(World world, Program program) {
    String level = world.option("log", "what the library logs", "off", "warn", "info", "debug");
    return program
        .dependencies("org.slf4j:slf4j-api:2.0.17", "org.slf4j:slf4j-simple:2.0.17")
        .property("slf4j.provider", "org.slf4j.simple.SimpleServiceProvider")
        .property("slf4j.internal.verbosity", "WARN")
        .property("org.slf4j.simpleLogger.defaultLogLevel", level)
        .property("org.slf4j.simpleLogger.showShortLogName", "true");
  }
}
