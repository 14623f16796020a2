package dev.orrery.internal.api;

import java.util.Locale;

/** The kinds of fault that users can allow, one for each factory method of {@code Fault}. */
public enum StandardFault implements FaultId {
  PARTITION,
  CLOG,
  DISCONNECT,
  RESTART,
  CRASH,
  POWER_LOSS,
  PAUSE,
  LATE_TIMERS,
  CLOCK_STEP,
  CLOCK_DRIFT,
  DISK_FULL,
  DISK_ERROR,
  SYNC_FAILURE,
  BIT_FLIP,
  BUGGIFY,
  LOST_FOR_GOOD,
  STOP,
  NAME_FAILURE,
  ADDRESS_CHANGE,
  SLOW_DISK;

  private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

  @Override
  public String label() {
    return label;
  }
}
