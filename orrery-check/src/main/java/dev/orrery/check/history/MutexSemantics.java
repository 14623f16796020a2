package dev.orrery.check.history;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import org.jspecify.annotations.Nullable;

/** A lock that is free or held. Anybody may release it. */
record MutexSemantics(boolean held) implements Semantics<Boolean, MutexSemantics.Change> {
  /** Needs one state and leaves another. A refused attempt leaves the state that refused it. */
  record Change(boolean heldBefore, boolean heldAfter) {}

  @Override
  public Boolean initial() {
    return held;
  }

  @Override
  public MutexSemantics startingAt(@Nullable Object value) {
    if (!(value instanceof Boolean isHeld)) {
      throw new BadInputException(
          "a mutex starts at true (held) or false, not " + Values.text(value));
    }
    return new MutexSemantics(isHeld);
  }

  @Override
  public Change effect(History.Entry entry) {
    boolean refused = entry.ending() == History.Ending.DONE && Boolean.FALSE.equals(entry.result());
    return switch (entry.function()) {
      case "acquire" -> new Change(refused, true);
      case "release" -> new Change(!refused, false);
      default -> throw Semantics.noSuchFunction(entry, "acquire and release");
    };
  }

  @Override
  public @Nullable Boolean apply(Boolean state, Change change) {
    return state == change.heldBefore ? change.heldAfter : null;
  }

  @Override
  public boolean observes(Change change) {
    return true;
  }

  @Override
  public boolean readsOnly(Change change) {
    return change.heldBefore == change.heldAfter;
  }

  @Override
  public boolean supplies(Change writer, Change reader) {
    return !readsOnly(writer) && writer.heldAfter == reader.heldBefore;
  }

  @Override
  public String describe(Boolean state) {
    return state ? "held" : "free";
  }
}
