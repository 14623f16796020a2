package dev.orrery.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.BadInputException;
import dev.orrery.internal.exec.WorkerMessages;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

class ThrownTest {
  static final class NoQuorum extends AssertionError {
    NoQuorum(int votes) {
      super("only " + votes);
    }
  }

  private static Throwable crossed(Throwable thrown) {
    return WorkerMessages.decode(WorkerMessages.encode(Thrown.of(thrown)), Thrown.class).rebuilt();
  }

  @Test
  void theClassMessageCauseAndStackCross() {
    for (Throwable thrown :
        List.of(
            new AssertionError("\nbroke\n"),
            new TestAbortedException("not here"),
            new NullPointerException(),
            new BadInputException("bad", new IOException("gone")))) {
      thrown.addSuppressed(new IllegalStateException("also"));
      Throwable crossed = crossed(thrown);
      assertThat(crossed).hasSameClassAs(thrown).hasToString(thrown.toString());
      assertThat(String.valueOf(crossed.getCause())).isEqualTo(String.valueOf(thrown.getCause()));
      assertThat(crossed.getSuppressed()[0]).hasMessage("also");
      assertThat(crossed.getStackTrace()[0].getLineNumber())
          .isEqualTo(thrown.getStackTrace()[0].getLineNumber());
    }
  }

  @Test
  void aClassThatCannotBeMadeStaysAFailureAndIsNamed() {
    assertThat(crossed(new NoQuorum(1)))
        .isInstanceOf(AssertionError.class)
        .hasMessage(NoQuorum.class.getName() + ": only 1");
  }

  @Test
  void aComparisonKeepsBothValues() {
    AssertionFailedError crossed =
        (AssertionFailedError) crossed(new AssertionFailedError("differ", 1, 2));
    assertThat(crossed.getExpected().getStringRepresentation()).isEqualTo("1");
    assertThat(crossed.getActual().getStringRepresentation()).isEqualTo("2");
  }

  @Test
  void causesThatFormALoopEnd() {
    Exception first = new Exception("first");
    first.initCause(new Exception("second", first));
    assertThat(crossed(first).getCause()).hasMessage("second").hasNoCause();
  }
}
