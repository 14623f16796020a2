package dev.orrery.internal.search.explore.states;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the enabled transitions of a state, and lets the outcomes of at most one be computed. */
final class TransitionFilter {
  static final int NONE = -1;

  final List<EnabledTransition> found = new ArrayList<>();
  private final int wanted;

  TransitionFilter(int wanted) {
    this.wanted = wanted;
  }

  boolean admits(StateTransition.Kind kind, @Nullable InternedMessage message) {
    int place = found.size();
    found.add(
        new EnabledTransition(
            kind,
            message == null ? -1 : message.channel.index(),
            place,
            message != null && kind == StateTransition.Kind.DELIVERY ? message.id : -1));
    return place == wanted;
  }
}
