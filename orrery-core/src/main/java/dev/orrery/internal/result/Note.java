package dev.orrery.internal.result;

import dev.orrery.trace.Entry;
import java.util.List;

/**
 * One of the notes of a step in a trace, as a typed value. Version 1 of the trace format stores
 * notes as text, so the wording here is part of that format. No other code writes it or reads it.
 */
public sealed interface Note {
  /** The note as a trace stores it. */
  String text();

  /** Whether it tells of a fault that struck inside a handler, and so is no step of its own. */
  default boolean isFault() {
    return this instanceof Crash || this instanceof Misbehaviour || this instanceof ClockStep;
  }

  /** The notes of a step, in order. */
  static List<Note> of(Entry entry) {
    return entry.notes().stream().map(Note::read).toList();
  }

  private static Note read(String text) {
    if (text.startsWith(Output.MARK)) {
      return new Output(text.substring(Output.MARK.length()));
    } else if (text.startsWith(Delay.START)) {
      return new Delay(text.substring(Delay.START.length()));
    } else if (text.startsWith(Crash.PLAIN)) {
      return new Crash(false, text.substring(Crash.PLAIN.length()));
    } else if (text.startsWith(Crash.POWER_LOSS)) {
      return new Crash(true, text.substring(Crash.POWER_LOSS.length()));
    } else if (text.startsWith(Discarded.START)) {
      return new Discarded(text.substring(Discarded.START.length()));
    } else if (text.startsWith(Exit.START)) {
      return new Exit(text.substring(Exit.START.length()));
    } else if (text.startsWith(Stack.START)) {
      return new Stack(text.substring(Stack.START.length()));
    } else if (text.startsWith(Misbehaviour.START)) {
      return new Misbehaviour(text.substring(Misbehaviour.START.length()));
    }
    return text.equals(ClockStep.TEXT) ? new ClockStep() : new Remark(text);
  }

  /**
   * The delivered message took unusually long.
   *
   * @param duration how long, rounded for reading; the steps have the exact times
   */
  record Delay(String duration) implements Note {
    private static final String START = "delayed by ";

    @Override
    public String text() {
      return START + duration;
    }
  }

  /** The node went down in the middle of its handler, at this place. */
  record Crash(boolean powerLoss, String place) implements Note {
    private static final String PLAIN = "crashes ";
    private static final String POWER_LOSS = "loses power ";

    @Override
    public String text() {
      return (powerLoss ? POWER_LOSS : PLAIN) + place;
    }
  }

  /** Where the thread stood that a {@link Crash} cut off, from its innermost frame outwards. */
  record Stack(String frames) implements Note {
    private static final String START = "its thread was in ";
    private static final int MOST_FRAMES = 3;

    public static Stack of(List<String> frames) {
      return new Stack(String.join(", from ", frames.stream().limit(MOST_FRAMES).toList()));
    }

    @Override
    public String text() {
      return START + frames;
    }
  }

  /** The node ended by itself. */
  record Exit(String status) implements Note {
    private static final String START = "exits with status ";

    public boolean isFailure() {
      return !status.equals("0");
    }

    @Override
    public String text() {
      return START + status;
    }
  }

  /**
   * A power loss took changes that had not reached the disk.
   *
   * @param changes such as {@code rename a to b; bytes 0-99 of log}
   */
  record Discarded(String changes) implements Note {
    static final String START = "the disk discards: ";
    private static final int MOST_LISTED = 100;

    public static Discarded of(List<String> changes) {
      int more = changes.size() - MOST_LISTED;
      return new Discarded(
          more > 0
              ? String.join("; ", changes.subList(0, MOST_LISTED)) + "; and " + more + " more"
              : String.join("; ", changes));
    }

    @Override
    public String text() {
      return START + changes;
    }
  }

  /** The node was told to misbehave at a point of its own code. */
  record Misbehaviour(String point) implements Note {
    private static final String START = "misbehaves at ";

    @Override
    public String text() {
      return START + point;
    }
  }

  /** The wall clock stepped between two reads in the handler. */
  record ClockStep() implements Note {
    private static final String TEXT = "the wall clock steps here";

    @Override
    public String text() {
      return TEXT;
    }
  }

  /**
   * A line that a host printed.
   *
   * @param labelled the line after the name of its host; or how many lines were left out
   */
  record Output(String labelled) implements Note {
    private static final String MARK = "| ";
    private static final String AFTER_HOST = ": ";

    public static Output of(String host, String line) {
      return new Output(host + AFTER_HOST + line);
    }

    /** Empty if it is the count of the lines that were left out. */
    public String host() {
      return labelled.substring(0, Math.max(0, labelled.indexOf(AFTER_HOST)));
    }

    public String line() {
      int end = labelled.indexOf(AFTER_HOST);
      return end < 0 ? labelled : labelled.substring(end + AFTER_HOST.length());
    }

    @Override
    public String text() {
      return MARK + labelled;
    }
  }

  /** Anything else, such as a node's log line or a script's comment. */
  record Remark(String text) implements Note {}
}
