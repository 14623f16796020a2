package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Records the decisions of a run, and may dictate some or all of them. */
public final class DecisionLog implements DecisionSource.Interceptor {
  private final Map<Decision.Key, Long> dictated;
  private final List<Decision> taken = new ArrayList<>();

  /**
   * A log that gives these decisions these values, where they are in range, and leaves the rest to
   * the seed.
   */
  public DecisionLog(Map<Decision.Key, Long> dictated) {
    this.dictated = Map.copyOf(dictated);
  }

  /** A log that dictates all that this one has recorded. */
  public DecisionLog replaying() {
    return new DecisionLog(
        taken.stream().collect(Collectors.toMap(Decision::key, Decision::value)));
  }

  /** The decisions so far, in order. */
  public List<Decision> decisions() {
    return List.copyOf(taken);
  }

  @Override
  public long decide(Decision proposed) {
    Long wanted = dictated.get(proposed.key());
    boolean fits =
        wanted != null && (proposed.bound() == 0 || (wanted >= 0 && wanted < proposed.bound()));
    long value = fits ? requireNonNull(wanted) : proposed.value();
    taken.add(new Decision(proposed.key(), proposed.bound(), value));
    return value;
  }
}
