package dev.orrery.jvm.internal.runtime;

import java.util.concurrent.Semaphore;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/** Holds a simulated thread's stack while others run. Both kinds give exactly the same runs. */
sealed interface Carrier {
  /** Runs the thread until it suspends or ends. Called by the scheduler. */
  void resume();

  /** Returns to the scheduler, unless the stack cannot be set aside. Called by the thread. */
  boolean suspend();

  /** The stack of the suspended thread. */
  StackTraceElement[] stack();

  /** The fast kind, which runs on the scheduler's own real thread. */
  final class Fiber extends Continuation implements Carrier {
    private static final ContinuationScope SCOPE = new ContinuationScope("host");

    private boolean started;

    Fiber(Runnable body) {
      super(SCOPE, body);
    }

    @Override
    public void resume() {
      started = true;
      run();
    }

    @Override
    public boolean suspend() {
      return Continuation.yield(SCOPE);
    }

    @Override
    public StackTraceElement[] stack() {
      return started && !isDone() ? getStackTrace() : new StackTraceElement[0];
    }

    @Override
    protected void onPinned(Pinned reason) {}
  }

  /**
   * The kind that a debugger can follow: a real thread that runs only while it has its turn. One
   * whose host crashes stays parked for good, since unwinding it would run {@code finally} blocks.
   */
  final class RealThread implements Carrier {
    private final Semaphore turn = new Semaphore(0);
    private final Semaphore back = new Semaphore(0);
    private final Thread real;
    private boolean started;

    RealThread(String name, Runnable body) {
      Runnable carried =
          () -> {
            try {
              body.run();
            } finally {
              back.release();
            }
          };
      real = Thread.ofPlatform().name(name).daemon().unstarted(carried);
    }

    @Override
    public void resume() {
      if (started) {
        turn.release();
      } else {
        started = true;
        real.start();
      }
      back.acquireUninterruptibly();
    }

    @Override
    public boolean suspend() {
      back.release();
      turn.acquireUninterruptibly();
      return true;
    }

    @Override
    public StackTraceElement[] stack() {
      return real.getStackTrace();
    }
  }
}
