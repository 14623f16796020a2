package dev.orrery.internal.result;

import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;

/** A step in words. */
public final class StepText {
  /** The two columns of a step: whom it concerns, and what happens. */
  public record Columns(String who, String what) {}

  /** The one timer of a host, for whichever of its threads wakes next. */
  static final String THREADS_TIMER = "threads";

  private StepText() {}

  /** The columns of a step. The timer of a host goes by the threads that ran. */
  public static Columns columns(Entry entry) {
    Columns columns = columns(entry.step(), entry.text());
    return entry.step() instanceof Step.Fire && !entry.threads().isEmpty()
        ? new Columns(columns.who, Text.escape("runs " + threads(entry)))
        : columns;
  }

  private static String threads(Entry entry) {
    List<Entry.ThreadState> threads = entry.threads();
    return threads.stream().limit(2).map(Entry.ThreadState::name).collect(Collectors.joining(", "))
        + (threads.size() > 2 ? " and " + Text.count(threads.size() - 2L, "other thread") : "");
  }

  /** The step as one phrase, such as {@code deliver n0 -> n1 Append[...]}. */
  public static String phrase(Entry entry) {
    return phrase(entry.step(), entry.text());
  }

  public static String phrase(Step step, String text) {
    if (step instanceof Step.OnMessage on) {
      String verb =
          step instanceof Step.Deliver
              ? "deliver"
              : step instanceof Step.Drop ? "drop" : "duplicate";
      MessageId id = on.message();
      return verb
          + " "
          + Text.escape(id.from() + " -> " + id.to() + " " + (text.isEmpty() ? id.type() : text));
    }
    Columns columns = columns(step, text);
    return (columns.who + " " + columns.what).strip();
  }

  public static Columns columns(Step step, String text) {
    Columns raw = new Wording(text).apply(step);
    return new Columns(Text.escape(raw.who), Text.escape(raw.what));
  }

  /**
   * The words for each kind of step.
   *
   * @param text the message of a step on one, if the trace has it
   */
  private record Wording(String text) implements StepVisitor<Columns> {
    @Override
    public Columns visit(Step.Deliver step) {
      return message(step, "");
    }

    @Override
    public Columns visit(Step.Drop step) {
      return message(step, "lost: ");
    }

    @Override
    public Columns visit(Step.Duplicate step) {
      return message(step, "duplicated: ");
    }

    @Override
    public Columns visit(Step.Fire step) {
      return new Columns(
          step.node(),
          step.timer().startsWith(Steps.TIMEOUT) ? step.timer() : "timer " + step.timer());
    }

    @Override
    public Columns visit(Step.Act step) {
      return new Columns(step.node(), "does " + step.action());
    }

    @Override
    public Columns visit(Step.Scripted step) {
      return new Columns(step.node(), "call " + step.label());
    }

    @Override
    public Columns visit(Step.Boot step) {
      return new Columns(
          "",
          step.armed().stream()
              .map(this::apply)
              .map(armed -> "; " + armed.who() + " " + armed.what())
              .collect(Collectors.joining("", "every node starts", "")));
    }

    @Override
    public Columns visit(Step.Start step) {
      return new Columns(step.node(), "starts");
    }

    @Override
    public Columns visit(Step.Stop step) {
      return new Columns(step.node(), "is told to stop");
    }

    @Override
    public Columns visit(Step.Crash step) {
      return new Columns(step.node(), crash(step));
    }

    @Override
    public Columns visit(Step.Pause step) {
      return new Columns(step.node(), step.timersOnly() ? "timers stall" : "pauses");
    }

    @Override
    public Columns visit(Step.Resume step) {
      return new Columns(step.node(), step.timersOnly() ? "timers resume" : "resumes");
    }

    @Override
    public Columns visit(Step.Cut step) {
      return new Columns(
          "network",
          (step.clog() ? "clogs " : "cuts ") + links(step.from(), step.to(), step.bothWays()));
    }

    @Override
    public Columns visit(Step.Heal step) {
      return new Columns(
          "network",
          (step.clog() ? "releases " : "heals ") + links(step.from(), step.to(), step.bothWays()));
    }

    @Override
    public Columns visit(Step.Disconnect step) {
      return new Columns(step.node() + " <-> " + step.peer(), "connection closes");
    }

    @Override
    public Columns visit(Step.Reconnect step) {
      return new Columns(step.node() + " <-> " + step.peer(), "connection opens");
    }

    @Override
    public Columns visit(Step.NameFault step) {
      return new Columns(
          step.node(),
          switch (step.lookUps()) {
            case WORK -> "can look names up again";
            case FAIL -> "finds that look-ups of names fail";
            case HANG -> "finds that look-ups of names hang";
          });
    }

    @Override
    public Columns visit(Step.ChangeAddress step) {
      return new Columns(step.node(), "moves to a new address");
    }

    @Override
    public Columns visit(Step.StepClock step) {
      String amount = (step.nanos() < 0 ? "" : "+") + Text.duration(step.nanos());
      return new Columns(
          step.node(),
          step.read() == Step.StepClock.NOW
              ? "wall clock steps " + amount
              : "wall clock will step " + amount + " before read " + (step.read() + 1));
    }

    @Override
    public Columns visit(Step.Drift step) {
      String percent =
          BigDecimal.valueOf(Math.abs(step.ppm()), 4).stripTrailingZeros().toPlainString();
      return new Columns(
          step.node(),
          step.ppm() == 0
              ? "clocks run true"
              : "clocks run " + percent + (step.ppm() > 0 ? "% fast" : "% slow"));
    }

    @Override
    public Columns visit(Step.Advance step) {
      return new Columns(step.node(), "clocks advance " + Text.duration(step.nanos()));
    }

    @Override
    public Columns visit(Step.DiskFault step) {
      return new Columns(
          step.node(),
          switch (step.trouble()) {
            case FULL -> "disk fills up";
            case NOT_FULL -> "disk has room again";
            case IO_ERROR -> "next disk operation will fail";
            case SYNC_FAILURE -> "next sync will fail";
            case BIT_FLIP -> "a bit flips on disk";
          });
    }

    @Override
    public Columns visit(Step.SlowDisk step) {
      String calls = step.writesToo() ? "write and sync" : "sync";
      return new Columns(
          step.node(),
          step.nanos() == 0
              ? "disk is fast again"
              : "disk takes " + Text.duration(step.nanos()) + " for each " + calls);
    }

    @Override
    public Columns visit(Step.Wait step) {
      return new Columns("", "time passes");
    }

    @Override
    public Columns visit(Step.Settle step) {
      return new Columns(
          "",
          "faults stop"
              + (step.lost().isEmpty()
                  ? ""
                  : "; lost for good: " + String.join(", ", step.lost())));
    }

    @Override
    public Columns visit(Step.Watch step) {
      return new Columns("", step.loop() ? "the loop begins" : "liveness is watched from here");
    }

    @Override
    public Columns visit(Step.Judge step) {
      return new Columns("", "liveness is judged");
    }

    @Override
    public Columns visit(Step.Stuck step) {
      return new Columns("", "nothing more can happen");
    }

    private Columns message(Step.OnMessage step, String fate) {
      MessageId id = step.message();
      return new Columns(id.from() + " -> " + id.to(), fate + (text.isEmpty() ? id.type() : text));
    }
  }

  private static String crash(Step.Crash crash) {
    if (crash.point() == Step.Crash.NOW) {
      return crash.powerLoss() ? "loses power" : "crashes";
    }
    return (crash.powerLoss() ? "will lose power " : "will crash ")
        + (crash.point() % 2 == 0 ? "before" : "after")
        + " send or disk change "
        + (crash.point() / 2 + 1)
        + " from here";
  }

  /** The links that a cut takes, such as {@code a,b <-> c}. */
  public static String links(Step.Cut cut) {
    return Text.escape(links(cut.from(), cut.to(), cut.bothWays()));
  }

  private static String links(List<String> from, List<String> to, boolean bothWays) {
    return from.equals(to) ? "every link" : side(from) + (bothWays ? " <-> " : " -> ") + side(to);
  }

  private static String side(List<String> names) {
    return names.size() > 6 ? names.size() + " nodes" : String.join(",", names);
  }
}
