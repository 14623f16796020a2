package dev.orrery.run;

import dev.orrery.internal.campaign.WorkerLoop;

/** The main class of a campaign's worker JVM. It is here because it finds systems by name. */
final class WorkerMain {
  private WorkerMain() {}

  public static void main(String[] args) {
    new WorkerLoop(Catalog::find).serve();
  }
}
