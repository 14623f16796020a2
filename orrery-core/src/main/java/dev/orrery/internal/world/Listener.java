package dev.orrery.internal.world;

/** How a driver hears of new things that can happen. */
public interface Listener {
  /** Hears nothing. */
  Listener DEAF = new Listener() {};

  default void sent(Envelope message) {}

  default void timerSet(Timer timer) {}

  /** A node crashed or exited, perhaps inside a handler. */
  default void wentDown(Slot slot) {}

  /** Something that had to wait may now be able to go on. */
  default void released() {}

  default void clockRead(Slot slot) {}

  default void diskChanged(Slot slot) {}

  /** Whether a named point misbehaves now, when no recorded draw decides it. */
  default boolean buggify(Slot slot, String point) {
    return false;
  }
}
