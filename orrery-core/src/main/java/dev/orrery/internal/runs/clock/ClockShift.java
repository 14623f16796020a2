package dev.orrery.internal.runs.clock;

import dev.orrery.internal.util.values.Text;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/**
 * A step or a drift of one clock.
 *
 * @param size nanoseconds of a step, or parts per million of a drift; never negative
 */
public record ClockShift(Kind kind, long size) {
  /** The two steps of a wall clock, and the two drifts. */
  public enum Kind {
    BACK,
    FORWARD,
    SLOW,
    FAST;

    public static final List<Kind> STEPS = List.of(BACK, FORWARD);
    public static final List<Kind> DRIFTS = List.of(SLOW, FAST);

    public boolean isStep() {
      return this == BACK || this == FORWARD;
    }

    /** Such as {@code step back}. */
    public String words() {
      return (isStep() ? "step " : "drift ") + Text.word(this);
    }

    public ClockShift of(long size) {
      return new ClockShift(this, size);
    }
  }

  /** A step of either sign. */
  public static ClockShift step(long nanos) {
    return new ClockShift(nanos < 0 ? Kind.BACK : Kind.FORWARD, Math.abs(nanos));
  }

  public long signed() {
    return kind == Kind.BACK || kind == Kind.SLOW ? -size : size;
  }

  /** Such as {@code 250ms}, {@code 1h} or {@code 12.5%}. */
  public String sizeText() {
    long hour = Duration.ofHours(1).toNanos();
    if (!kind.isStep()) {
      return BigDecimal.valueOf(size, 4).stripTrailingZeros().toPlainString() + "%";
    }
    return size > 0 && size % hour == 0 ? size / hour + "h" : Text.duration(size);
  }

  /** The size with its sign. */
  public String amountText() {
    return (signed() < 0 ? "-" : "+") + sizeText();
  }

  /** What happens, as in {@code the wall clock of server steps back by 1s}. */
  public String on(String node) {
    String way = Text.word(kind);
    return kind.isStep()
        ? "the wall clock of " + node + " steps " + way + " by " + sizeText()
        : "the time of " + node + " runs " + sizeText() + " " + way;
  }
}
