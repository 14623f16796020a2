package dev.orrery.internal.world;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.NodeId;
import dev.orrery.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What ended a run early.
 *
 * @param verdict violated, or error
 * @param signature what two failures must share to be the same bug
 * @param detail what a report needs to draw the reason, if anything
 */
public record Failure(
    Verdict verdict, String property, String reason, String signature, @Nullable JsonNode detail) {
  public static final String NO_EXCEPTION = "no exception in a handler";
  public static final String NO_STORM = "no storm of events";
  public static final String NO_HANG = "every handler returns";
  public static final String NO_DEADLOCK = "no deadlock";

  public static Failure violation(String property, String reason) {
    return new Failure(Verdict.VIOLATED, property, reason, property, null);
  }

  /** The harness is broken, or the system does not keep to the rules. */
  public static Failure error(String reason) {
    return new Failure(Verdict.ERROR, "", reason, "error", null);
  }

  public static Failure thrown(NodeId node, Throwable thrown) {
    String place = Stacks.mayLoseItsStack(thrown) ? "" : " at " + Stacks.origin(thrown);
    String signature = thrown.getClass().getName() + place;
    String reason = node + " threw " + Stacks.describe(thrown);
    return new Failure(Verdict.VIOLATED, NO_EXCEPTION, reason, signature, null);
  }

  public boolean isViolation() {
    return verdict == Verdict.VIOLATED;
  }

  public boolean isSameBugAs(@Nullable Failure other) {
    return other != null && verdict == other.verdict && signature.equals(other.signature);
  }
}
