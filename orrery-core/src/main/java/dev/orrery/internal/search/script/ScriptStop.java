package dev.orrery.internal.search.script;

import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.result.StepText;
import dev.orrery.trace.Entry;

/** Unwinds a script once its run has failed. It is an error so that no ordinary catch stops it. */
public final class ScriptStop extends Error {
  /** The property that a script breaks when it asks for a step that cannot happen. */
  public static final String POSSIBLE = "every step of the script is possible";

  /** The step at which the script stopped, as {@code Step 14 (deliver ...)}. */
  public final String heading;

  public ScriptStop(String heading) {
    super("the scenario has failed at " + heading);
    this.heading = heading;
  }

  /** The heading for a failure that came with or after the simulator's last step. */
  public static String lastStep(Simulator simulator) {
    Entry last = simulator.recorder() == null ? null : simulator.recorder().last();
    return last == null
        ? "Step " + simulator.steps()
        : "Step " + last.number() + " (" + StepText.phrase(last) + ")";
  }
}
