package dev.orrery.internal.engine;

import dev.orrery.internal.util.values.Hasher;
import dev.orrery.internal.util.values.Text;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What participants have sent, shown and printed in one run, kept to say how another run of the
 * same plan differs. A later run cannot stand in for this one, since often only the first is odd.
 */
public final class EffectLog implements RunObserver {
  private static final int MOST_EFFECTS = 200_000;
  private static final int SHOWN_BEFORE = 60;
  private static final int SHOWN = 160;

  /** Its text is made only when it is compared. */
  private record Effect(long step, String node, String verb, String to, @Nullable Object value) {
    String who() {
      return node + " " + verb + " " + (to.isEmpty() ? "" : to + " ");
    }

    String what() {
      return value instanceof String text ? Text.escape(text) : Text.unclipped(value);
    }
  }

  private final Simulator simulator;

  /** The messages may be large, and a better explanation is not worth running out of memory. */
  private final SoftReference<List<Effect>> effects = new SoftReference<>(new ArrayList<>());

  private EffectLog(Simulator simulator) {
    this.simulator = simulator;
  }

  /** Keeps the effects of a simulator that has taken no step. */
  public static void attach(Simulator simulator) {
    simulator.observe(new EffectLog(simulator));
  }

  @Override
  public void sent(Envelope message) {
    keep(message.channel.from, "sends", message.channel.to.name(), message.payload());
  }

  @Override
  public void showed(NodeState node, String verb, @Nullable Object value) {
    keep(node, verb, "", value);
  }

  private void keep(NodeState node, String verb, String to, @Nullable Object value) {
    List<Effect> kept = effects.get();
    if (kept != null && kept.size() < MOST_EFFECTS) {
      kept.add(new Effect(simulator.steps(), node.name(), verb, to, value));
    }
  }

  /** The first effect that is not the same in another run, on a line for each of the two. */
  public Optional<String> firstDifference(EffectLog other) {
    List<Effect> once = effects.get();
    List<Effect> then = other.effects.get();
    for (int i = 0; once != null && then != null && i < Math.max(once.size(), then.size()); i++) {
      Effect one = i < once.size() ? once.get(i) : null;
      Effect two = i < then.size() ? then.get(i) : null;
      if (one == null || two == null || !one.who().equals(two.who())) {
        return Optional.of(lines(one, two, 0));
      }
      int at = Arrays.mismatch(one.what().toCharArray(), two.what().toCharArray());
      if (at >= 0) {
        return Optional.of(lines(one, two, Math.max(0, at - SHOWN_BEFORE)));
      } else if (Hasher.hash(one.value) != Hasher.hash(two.value)) {
        return Optional.of(lines(one, two, 0) + "\n  The two differ in a part that is not shown.");
      }
    }
    return Optional.empty();
  }

  private static String lines(@Nullable Effect once, @Nullable Effect then, int from) {
    return "\n  once: " + describe(once, from) + "\n  then: " + describe(then, from);
  }

  private static String describe(@Nullable Effect effect, int from) {
    return effect == null
        ? "nothing more happens"
        : "in step "
            + effect.step
            + ", "
            + effect.who()
            + (from > 0 ? "..." : "")
            + Text.clip(effect.what().substring(from), SHOWN);
  }
}
