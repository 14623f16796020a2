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

  private StepText() {}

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
    Columns raw = rawColumns(step, text);
    return new Columns(Text.escape(raw.who), Text.escape(raw.what));
  }

  private static Columns rawColumns(Step step, String text) {
    if (step instanceof Step.OnMessage on) {
      String fate =
          step instanceof Step.Drop
              ? "lost: "
              : step instanceof Step.Duplicate ? "duplicated: " : "";
      MessageId id = on.message();
      return new Columns(id.from() + " -> " + id.to(), fate + (text.isEmpty() ? id.type() : text));
    } else if (step instanceof Step.Disconnect close) {
      return new Columns(close.node() + " <-> " + close.peer(), "connection closes");
    } else if (step instanceof Step.Reconnect open) {
      return new Columns(open.node() + " <-> " + open.peer(), "connection opens");
    } else if (step instanceof Step.OnNode on) {
      return new Columns(on.node(), onNode(on));
    } else if (step instanceof Step.Cut cut) {
      return new Columns(
          "network",
          (cut.clog() ? "clogs " : "cuts ") + links(cut.from(), cut.to(), cut.bothWays()));
    } else if (step instanceof Step.Heal heal) {
      return new Columns(
          "network",
          (heal.clog() ? "releases " : "heals ") + links(heal.from(), heal.to(), heal.bothWays()));
    }
    return new Columns("", onWorld(step));
  }

  private static String onNode(Step.OnNode step) {
    if (step instanceof Step.Fire fire) {
      return fire.timer().startsWith(Steps.TIMEOUT) ? fire.timer() : "timer " + fire.timer();
    } else if (step instanceof Step.Act act) {
      return "does " + act.action();
    } else if (step instanceof Step.Scripted call) {
      return "call " + call.label();
    } else if (step instanceof Step.Stop) {
      return "is told to stop";
    } else if (step instanceof Step.Crash crash) {
      return crash(crash);
    } else if (step instanceof Step.Pause pause) {
      return pause.timersOnly() ? "timers stall" : "pauses";
    } else if (step instanceof Step.Resume resume) {
      return resume.timersOnly() ? "timers resume" : "resumes";
    } else if (step instanceof Step.StepClock jump) {
      String amount = (jump.nanos() < 0 ? "" : "+") + Text.duration(jump.nanos());
      return jump.read() == Step.StepClock.NOW
          ? "wall clock steps " + amount
          : "wall clock will step " + amount + " before read " + (jump.read() + 1);
    } else if (step instanceof Step.Drift drift) {
      String percent =
          BigDecimal.valueOf(Math.abs(drift.ppm()), 4).stripTrailingZeros().toPlainString();
      return drift.ppm() == 0
          ? "clocks run true"
          : "clocks run " + percent + (drift.ppm() > 0 ? "% fast" : "% slow");
    } else if (step instanceof Step.Advance advance) {
      return "clocks advance " + Text.duration(advance.nanos());
    } else if (step instanceof Step.DiskFault fault) {
      return switch (fault.trouble()) {
        case FULL -> "disk fills up";
        case NOT_FULL -> "disk has room again";
        case IO_ERROR -> "next disk operation will fail";
        case SYNC_FAILURE -> "next sync will fail";
        case BIT_FLIP -> "a bit flips on disk";
      };
    }
    return "starts";
  }

  private static String crash(Step.Crash crash) {
    if (crash.point() == Step.Crash.NOW) {
      return crash.powerLoss() ? "loses power" : "crashes";
    }
    return (crash.powerLoss() ? "will lose power " : "will crash ")
        + (crash.point() % 2 == 0 ? "before" : "after")
        + " effect "
        + (crash.point() / 2 + 1);
  }

  private static String onWorld(Step step) {
    if (step instanceof Step.Settle settle) {
      return "faults stop"
          + (settle.lost().isEmpty() ? "" : "; lost for good: " + String.join(", ", settle.lost()));
    } else if (step instanceof Step.Watch watch) {
      return watch.loop() ? "the loop begins" : "liveness is watched from here";
    } else if (step instanceof Step.Judge) {
      return "liveness is judged";
    } else if (step instanceof Step.Stuck) {
      return "nothing more can happen";
    }
    return step instanceof Step.Boot boot
        ? boot.armed().stream()
            .map(armed -> "; " + armed.node() + " " + onNode(armed))
            .collect(Collectors.joining("", "every node starts", ""))
        : "time passes";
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
