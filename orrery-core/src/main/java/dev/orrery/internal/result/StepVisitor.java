package dev.orrery.internal.result;

import dev.orrery.trace.Step;
import org.jspecify.annotations.Nullable;

/**
 * A function with one case for each kind of {@link Step}. It stands in for a pattern switch, which
 * Java 17 lacks, so that a forgotten case does not compile.
 */
public interface StepVisitor<R extends @Nullable Object> {
  R visit(Step.Deliver step);

  R visit(Step.Drop step);

  R visit(Step.Duplicate step);

  R visit(Step.Fire step);

  R visit(Step.Act step);

  R visit(Step.Scripted step);

  R visit(Step.Boot step);

  R visit(Step.Start step);

  R visit(Step.Stop step);

  R visit(Step.Crash step);

  R visit(Step.Pause step);

  R visit(Step.Resume step);

  R visit(Step.Cut step);

  R visit(Step.Heal step);

  R visit(Step.Disconnect step);

  R visit(Step.Reconnect step);

  R visit(Step.NameFault step);

  R visit(Step.ChangeAddress step);

  R visit(Step.StepClock step);

  R visit(Step.Drift step);

  R visit(Step.Advance step);

  R visit(Step.DiskFault step);

  R visit(Step.SlowDisk step);

  R visit(Step.Wait step);

  R visit(Step.Settle step);

  R visit(Step.Watch step);

  R visit(Step.Judge step);

  R visit(Step.Stuck step);

  /** Calls the case for a step. */
  default R apply(Step step) {
    if (step instanceof Step.Deliver s) {
      return visit(s);
    } else if (step instanceof Step.Drop s) {
      return visit(s);
    } else if (step instanceof Step.Duplicate s) {
      return visit(s);
    } else if (step instanceof Step.Fire s) {
      return visit(s);
    } else if (step instanceof Step.Act s) {
      return visit(s);
    } else if (step instanceof Step.Scripted s) {
      return visit(s);
    } else if (step instanceof Step.Boot s) {
      return visit(s);
    } else if (step instanceof Step.Start s) {
      return visit(s);
    } else if (step instanceof Step.Stop s) {
      return visit(s);
    } else if (step instanceof Step.Crash s) {
      return visit(s);
    } else if (step instanceof Step.Pause s) {
      return visit(s);
    } else if (step instanceof Step.Resume s) {
      return visit(s);
    } else if (step instanceof Step.Cut s) {
      return visit(s);
    } else if (step instanceof Step.Heal s) {
      return visit(s);
    } else if (step instanceof Step.Disconnect s) {
      return visit(s);
    } else if (step instanceof Step.Reconnect s) {
      return visit(s);
    } else if (step instanceof Step.NameFault s) {
      return visit(s);
    } else if (step instanceof Step.ChangeAddress s) {
      return visit(s);
    } else if (step instanceof Step.StepClock s) {
      return visit(s);
    } else if (step instanceof Step.Drift s) {
      return visit(s);
    } else if (step instanceof Step.Advance s) {
      return visit(s);
    } else if (step instanceof Step.DiskFault s) {
      return visit(s);
    } else if (step instanceof Step.SlowDisk s) {
      return visit(s);
    } else if (step instanceof Step.Wait s) {
      return visit(s);
    } else if (step instanceof Step.Settle s) {
      return visit(s);
    } else if (step instanceof Step.Watch s) {
      return visit(s);
    } else if (step instanceof Step.Judge s) {
      return visit(s);
    }
    return visit((Step.Stuck) step);
  }
}
