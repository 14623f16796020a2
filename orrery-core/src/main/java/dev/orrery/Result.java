package dev.orrery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.trace.Trace;
import org.jspecify.annotations.Nullable;

/** The verdict and findings of a driver or a check. It never changes. */
public abstract class Result {
  /** Only Orrery makes results, and its methods take no others. */
  protected Result() {}

  /** The answer. */
  public abstract Verdict verdict();

  /** The property that broke or was never reached, if any. */
  public abstract @Nullable String property();

  /** Why the verdict is what it is; it may be empty for a pass. */
  public abstract String reason();

  /** The whole account, as it is printed for a person. */
  public abstract String text();

  /** The counterexample, or the steps that a scenario or replay took. */
  public abstract @Nullable Trace trace();

  /** The hash of a violation's trace, or else of all runs; empty if there is none. */
  public abstract String hash();

  /** What was covered, under the names that {@code --json} prints. Each call gives a new copy. */
  public abstract ObjectNode figures();

  /** The verdict, property, reason and figures as one object. */
  public abstract ObjectNode toJson();

  /** A whole-number figure such as {@code runs}, {@code states} or {@code steps}. */
  public final long figure(String name) {
    ObjectNode figures = figures();
    JsonNode value = figures.path(name);
    if (!value.isIntegralNumber()) {
      throw new IllegalArgumentException("this result has no figure '" + name + "': " + figures);
    }
    return value.asLong();
  }

  @Override
  public final String toString() {
    return text();
  }
}
