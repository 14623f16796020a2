package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.cli.TestWorker.Answer;
import dev.orrery.cli.TestWorker.Broken;
import dev.orrery.cli.TestWorker.Found;
import dev.orrery.cli.TestWorker.Judged;
import dev.orrery.cli.TestWorker.Listing;
import dev.orrery.cli.TestWorker.Reply;
import dev.orrery.internal.exec.ChildJvm;
import dev.orrery.internal.exec.WorkerJvm;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The command's end of a {@link TestWorker}, which it replaces whenever a test has ruined one. */
final class TestJvm implements AutoCloseable {
  private final TestWorker.Setup setup;
  private final BooleanSupplier interrupted;
  private final Output output;
  private @Nullable WorkerJvm<Reply> process;

  TestJvm(TestWorker.Setup setup, BooleanSupplier interrupted, Output output) {
    this.setup = setup;
    this.interrupted = interrupted;
    this.output = output;
  }

  Listing list(String name) {
    return (Listing) ask(new TestWorker.ListTests(name), failure -> {});
  }

  /** Runs a test. {@code found} takes each failure as soon as it is seen. */
  Answer run(String name, Consumer<Result> found) {
    return (Answer) ask(new TestWorker.RunTest(name), found);
  }

  private Reply ask(Record request, Consumer<Result> found) {
    WorkerJvm<Reply> jvm = process != null && process.isAlive() ? process : start();
    jvm.send(request);
    Judged failure = null;
    boolean retiring = false;
    try {
      while (true) {
        switch (jvm.next(interrupted)) {
          case TestWorker.Progress progress -> output.progress(progress.line());
          case TestWorker.Retiring _ -> retiring = true;
          case TestWorker.Refused refused -> throw new BadInputException(refused.reason());
          case Found early -> {
            failure = failure == null ? early.failure() : failure;
            found.accept(early.failure().result());
          }
          case Reply answer -> {
            if (retiring) {
              close();
            }
            return answer;
          }
        }
      }
    } catch (WorkerJvm.Gone gone) {
      close();
      // A failure stands, though the JVM went down as it was being shrunk.
      return failure != null ? failure : new Broken("the JVM that ran it " + gone.how());
    }
  }

  private WorkerJvm<Reply> start() {
    close();
    try {
      ProcessBuilder command = ChildJvm.forHosts(TestWorker.class, List.of(), List.of());
      WorkerJvm<Reply> started =
          new WorkerJvm<>(
                  command.redirectErrorStream(true),
                  Reply.class,
                  text -> output.remark(text.stripTrailing()))
              .goneIfSilent();
      process = started;
      started.send(setup);
      return started;
    } catch (IOException e) {
      throw new BadInputException("cannot start a JVM for hosts: " + e, e);
    }
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
      process = null;
    }
  }
}
