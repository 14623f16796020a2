package dev.orrery.internal.spi;

/**
 * Thrown as a system is launched in a JVM that cannot run its participants. The command line and
 * the JUnit extension answer it by doing the same work in one that can.
 */
public final class NeedsOwnJvm extends Error {
  public NeedsOwnJvm() {
    super("hosts run only in a JVM that the orrery command or a @Simulate test has started");
  }
}
