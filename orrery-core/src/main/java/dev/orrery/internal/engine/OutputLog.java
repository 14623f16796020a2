package dev.orrery.internal.engine;

import dev.orrery.internal.result.Note;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Bounds how much of the hosts' output a trace keeps. Once it has its fill, each later step keeps
 * only its last lines, and says how many it left out.
 */
final class OutputLog {
  private static final long MOST_CHARACTERS = 16 << 20;
  private static final int LAST_LINES = 8;

  private final Deque<String> last = new ArrayDeque<>();
  private long characters;
  private long leftOut;

  void add(String line, List<String> notes) {
    characters += line.length();
    if (characters <= MOST_CHARACTERS) {
      notes.add(line);
      return;
    }
    last.add(line);
    if (last.size() > LAST_LINES) {
      last.remove();
      leftOut++;
    }
  }

  void endStep(List<String> notes) {
    if (leftOut > 0) {
      notes.add(new Note.Output("... " + Text.count(leftOut, "line") + " left out").text());
    }
    notes.addAll(last);
    last.clear();
    leftOut = 0;
  }
}
