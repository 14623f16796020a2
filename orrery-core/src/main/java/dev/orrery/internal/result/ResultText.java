package dev.orrery.internal.result;

import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The one writer of a result's text: a headline, and then each section as a paragraph. */
final class ResultText {
  /** The steps of a failure take what the rest of the text leaves of these. */
  private static final int MOST_LINES = 60;

  /** A blank line, the command to replay, and the report. */
  private static final int FOOTER_LINES = 3;

  /** The other paragraphs are shortened to leave the steps this many. */
  private static final int LEAST_FOR_STEPS = 12;

  private static final int LEAST_PARAGRAPH = 3;
  private static final int MOST_PENDING = 20;

  private ResultText() {}

  static String of(Outcome.Body body, @Nullable Trace trace) {
    boolean explains = trace != null && body.sections().contains(new Section.Counterexample());
    List<Section> sections = body.sections();
    List<String> texts = new ArrayList<>();
    for (Section section : sections) {
      boolean later =
          explains
              && (section instanceof Section.Footer || section instanceof Section.Counterexample);
      texts.add(later ? "" : paragraph(section, trace, 0));
    }
    if (explains) {
      int most = MOST_LINES - FOOTER_LINES - 1;
      boolean shrinks = true;
      while (shrinks && lineCount(body, texts) > most - LEAST_FOR_STEPS) {
        shrinks = shortenLongest(texts, lineCount(body, texts) - (most - LEAST_FOR_STEPS));
      }
      int room = Math.max(1, most - lineCount(body, texts));
      for (int i = 0; i < sections.size(); i++) {
        if (texts.get(i).isEmpty()) {
          texts.set(i, paragraph(sections.get(i), trace, room));
        }
      }
    }
    return join(body, texts);
  }

  private static int lineCount(Outcome.Body body, List<String> texts) {
    return (int) join(body, texts).lines().count();
  }

  /** Takes some lines out of the middle of the longest paragraph, unless all are short. */
  private static boolean shortenLongest(List<String> texts, int excess) {
    String longest = Collections.max(texts, Comparator.comparingLong(text -> text.lines().count()));
    List<String> lines = new ArrayList<>(longest.lines().toList());
    int kept = Math.max(lines.size() - excess, Math.max(lines.size() / 2, LEAST_PARAGRAPH));
    if (kept >= lines.size()) {
      return false;
    }
    List<String> middle = lines.subList(kept - 2, lines.size() - 1);
    middle.clear();
    middle.add("    ...");
    texts.set(texts.indexOf(longest), String.join("\n", lines));
    return true;
  }

  private static String join(Outcome.Body body, List<String> texts) {
    StringBuilder text = new StringBuilder((body.verdict() + "  " + heading(body)).strip());
    for (int i = 0; i < texts.size(); i++) {
      if (!texts.get(i).isBlank()) {
        text.append(body.sections().get(i) instanceof Section.Continued ? "\n" : "\n\n")
            .append(texts.get(i));
      }
    }
    return text.toString();
  }

  /** The headline without its verdict. */
  private static String heading(Outcome.Body body) {
    return Text.escape(body.title()) + (body.totals().isEmpty() ? "" : "     " + body.totals());
  }

  private static String paragraph(Section section, @Nullable Trace trace, int room) {
    if (section instanceof Section.Remark remark) {
      return indent(remark.text());
    } else if (section instanceof Section.Continued continued) {
      return indent(continued.text());
    } else if (section instanceof Section.Footer footer) {
      return footer.text();
    } else if (section instanceof Section.Facts facts) {
      return indent(facts.facts().stream().map(ResultText::line).collect(Collectors.joining("\n")));
    } else if (section instanceof Section.Rows table) {
      return indent(String.join("\n", Table.lines(table.rows())));
    } else if (section instanceof Section.Counterexample) {
      return trace == null ? "" : TraceText.counterexample(trace, room);
    } else if (section instanceof Section.HostOutput) {
      return trace == null ? "" : TraceText.hostOutput(trace);
    } else if (section instanceof Section.Nodes nodes) {
      return "  nodes\n" + TraceText.states(nodes.states());
    } else if (section instanceof Section.Pending pending) {
      return pending(pending.items());
    }
    return indent(((Section.Quotation) section).outcome().text());
  }

  private static String line(Section.Fact fact) {
    return String.format(
        Locale.ROOT, "%-10s%s", fact.label(), fact.text().replace("\n", "\n" + " ".repeat(10)));
  }

  private static String pending(List<String> items) {
    StringJoiner text =
        new StringJoiner("\n    ").add(items.isEmpty() ? "  nothing is pending" : "  pending");
    items.stream().limit(MOST_PENDING).forEach(text::add);
    if (items.size() > MOST_PENDING) {
      text.add("and " + (items.size() - MOST_PENDING) + " more");
    }
    return text.toString();
  }

  private static String indent(String text) {
    return text.lines()
        .map(line -> ("  " + Text.escape(line.replace("\t", "  "))).stripTrailing())
        .collect(Collectors.joining("\n"));
  }
}
