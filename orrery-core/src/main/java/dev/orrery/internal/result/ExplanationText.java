package dev.orrery.internal.result;

import static java.util.stream.Collectors.joining;

import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An {@link Explanation} as text that fits in a number of lines. */
final class ExplanationText {
  private static final int WIDTH = 170;
  private static final int LEAST_ROWS = 8;

  /** What came of a step goes on a line of its own if it would be cut to less than this. */
  private static final int LEAST_FACTS = 70;

  private static final int MOST_NODES = 6;
  private static final int MOST_FAULT_LINES = 10;
  private static final int MOST_EXIT_LINES = 6;
  private static final int LONGEST_VALUE = 100;

  private static final int MOST_REPEAT_LINES = 5;
  private static final int LEAST_LINES = 2;

  /** What {@link Text#escape} makes of bytes that are no text. */
  private static final Pattern ESCAPES = Pattern.compile("(?:\\\\x\\p{XDigit}{2})++");

  private static final Pattern PACKAGE =
      Pattern.compile("\\b(?:[a-z][a-z0-9]*+\\.){2,12}(?=[A-Z][a-z]\\w*[.$:( ])");

  private ExplanationText() {}

  /** The text, in no more lines than there is room for. */
  static String of(Trace trace, int room) {
    Explanation explanation = new Explanation(trace);
    List<String> lines = lines(trace, explanation, room, MOST_FAULT_LINES);
    for (int most = MOST_FAULT_LINES - 1; most >= LEAST_LINES && lines.size() > room; most--) {
      lines = lines(trace, explanation, room, most);
    }
    return atMost(lines, room, "line").stream()
        .map(line -> Text.clip(ESCAPES.matcher(Text.escape(line)).replaceAll("."), WIDTH))
        .collect(joining("\n"));
  }

  /** Each list has at most so many lines, and the story takes the rest of the room. */
  private static List<String> lines(Trace trace, Explanation explanation, int room, int most) {
    List<String> lines = new ArrayList<>();
    add(lines, "hosts that exited", items(explanation.exits(), Math.min(most, MOST_EXIT_LINES)));
    add(
        lines,
        explanation.knowsReads() ? "the property read" : "last states",
        atMost(readings(explanation.readings()), Math.min(most, MOST_NODES), "node"));
    add(lines, faultsTitle(trace, explanation), faults(explanation, most));
    List<String> repeats = new ArrayList<>();
    add(
        repeats,
        "what goes on while the property stays false",
        atMost(explanation.repeats(), Math.min(most, MOST_REPEAT_LINES), "line"));

    List<String> story;
    int rows = Explanation.MOST_ROWS;
    int least = most > LEAST_LINES ? LEAST_ROWS : 1;
    do {
      story = story(trace, explanation, explanation.story(rows));
    } while (lines.size() + story.size() + repeats.size() - 1 > room && --rows >= least);
    lines.addAll(story);
    lines.addAll(repeats);
    return lines.subList(0, Math.max(0, lines.size() - 1));
  }

  private static void add(List<String> lines, String title, List<String> body) {
    if (!body.isEmpty()) {
      lines.add("  " + title);
      body.forEach(line -> lines.add("    " + shortened(line)));
      lines.add("");
    }
  }

  private static List<String> readings(List<Explanation.Reading> readings) {
    List<List<String>> rows =
        readings.stream()
            .map(
                node ->
                    List.of(
                        node.node(),
                        node.values().stream().map(ExplanationText::value).collect(joining(", "))))
            .toList();
    return Table.lines(rows);
  }

  private static String value(Explanation.Value value) {
    return value.field()
        + "="
        + (value.text().isEmpty()
            ? "none"
            : Excerpt.against(value.text(), value.before(), LONGEST_VALUE))
        + (value.step() == null ? "" : " (since step " + value.step() + ")");
  }

  private static String faultsTitle(Trace trace, Explanation explanation) {
    long count = Faults.count(trace.entries());
    String necessity = explanation.necessity();
    return count == 0
        ? "no fault, but by chance"
        : Text.count(count, "fault") + (necessity.isEmpty() ? "" : "; " + necessity);
  }

  private static List<String> faults(Explanation explanation, int most) {
    List<Faults.Item> struck = explanation.faults();
    Stream<Faults.Item> mishaps =
        explanation.mishaps().stream()
            .map(
                one ->
                    struck.isEmpty()
                        ? one
                        : new Faults.Item(one.step(), "also, " + one.text(), one.effects()));
    return items(Stream.concat(struck.stream(), mishaps).toList(), most);
  }

  /** Each has its effects on lines of their own, if there is room for that. */
  private static List<String> items(List<Faults.Item> items, int most) {
    boolean roomy = items.stream().mapToInt(item -> 1 + item.effects().size()).sum() <= most;
    List<List<String>> rows = new ArrayList<>();
    for (Faults.Item item : items) {
      String effects = item.effects().stream().map(effect -> "; " + effect).collect(joining());
      boolean apart = roomy && item.text().length() + effects.length() > WIDTH - 50;
      rows.add(List.of("step " + item.step(), item.text() + (apart ? "" : effects)));
      if (apart) {
        item.effects().forEach(effect -> rows.add(List.of("", "  " + effect)));
      }
    }
    return atMost(Table.lines(rows), most, "line");
  }

  private static List<String> atMost(List<String> lines, int most, String noun) {
    return lines.size() <= most
        ? lines
        : Stream.concat(
                lines.stream().limit(most - 1L),
                Stream.of("and " + Text.count(lines.size() - most + 1L, "more " + noun)))
            .toList();
  }

  private static List<String> story(
      Trace trace, Explanation explanation, List<Explanation.Line> story) {
    if (trace.steps() == 0
        && story.stream().allMatch(line -> !line.isLog() && line.facts().isEmpty())) {
      // All happened as the nodes started.
      return List.of();
    }
    int number =
        story.stream().mapToInt(line -> Long.toString(line.step()).length()).max().orElse(0);
    int time = story.stream().mapToInt(line -> Text.moment(line.nanos()).length()).max().orElse(0);
    int who = story.stream().mapToInt(line -> line.who().length()).max().orElse(0);
    List<String> lines = new ArrayList<>();
    lines.add(
        "  what led to it, of "
            + Text.count(trace.steps(), "step")
            + " ("
            + explanation.legend(story)
            + ")");
    for (Explanation.Line line : story) {
      String start =
          String.join(
              "  ",
              "  "
                  + TraceText.pad(line.mark(), 2)
                  + TraceText.padLeft(Long.toString(line.step()), number),
              TraceText.padLeft(Text.moment(line.nanos()), time),
              TraceText.pad(line.who(), who),
              "");
      String what = shortened(line.what());
      String facts = shortened(line.facts());
      int width = Math.max(LEAST_FACTS, WIDTH - start.length());
      boolean matters = line.mark().equals("*") || line.mark().equals(">");
      int wanted = matters ? facts.length() : Math.min(facts.length(), LEAST_FACTS);
      if (facts.isEmpty() || line.isLog()) {
        lines.add(start + explanation.excerpt((what + "  " + facts).stripTrailing(), width));
      } else if (what.length() + 2 + wanted <= width) {
        lines.add(start + what + "  " + explanation.excerpt(facts, width - what.length() - 2));
      } else {
        lines.add(start + explanation.excerpt(what, width));
        lines.add(" ".repeat(start.length() + 2) + explanation.excerpt(facts, width - 2));
      }
    }
    lines.add("");
    return lines;
  }

  private static String shortened(String text) {
    return PACKAGE.matcher(Excerpt.withShortIds(text)).replaceAll("");
  }
}
