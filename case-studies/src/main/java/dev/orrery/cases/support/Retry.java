package dev.orrery.cases.support;

/** What an application does about a dependency that is away for a while. */
public final class Retry {
  /** Something that can fail, and that is safe to do twice. */
  public interface Attempt {
    /** Tries once. */
    void run() throws Exception;
  }

  private Retry() {}

  /** Makes an attempt each second until one succeeds. */
  public static void untilDone(String what, Attempt attempt) throws InterruptedException {
    while (true) {
      try {
        attempt.run();
        return;
      } catch (InterruptedException e) {
        throw e;
      } catch (Exception e) {
        System.out.println("cannot " + what + ": " + e);
        Thread.sleep(1_000);
      }
    }
  }
}
