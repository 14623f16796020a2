package dev.orrery.cases.microraft;

import io.microraft.statemachine.StateMachine;
import java.util.List;
import java.util.function.Consumer;

/** The replicated state: one number. */
public final class Register implements StateMachine {
  static final String READ = "read";
  private static final String NEW_TERM = "new term";

  private int value;

  @Override
  public Object runOperation(long commitIndex, Object operation) {
    if (operation instanceof Integer written) {
      value = written;
    }
    return value;
  }

  @Override
  public void takeSnapshot(long commitIndex, Consumer<Object> chunks) {
    chunks.accept(value);
  }

  @Override
  public void installSnapshot(long commitIndex, List<Object> chunks) {
    value = (Integer) chunks.getFirst();
  }

  @Override
  public Object getNewTermOperation() {
    return NEW_TERM;
  }
}
