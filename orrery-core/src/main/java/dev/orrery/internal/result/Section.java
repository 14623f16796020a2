package dev.orrery.internal.result;

import java.util.List;
import java.util.Map;

/** One paragraph of a result's text, below the headline. One with nothing to show is left out. */
public sealed interface Section {
  /** Sentences, which are indented and may quote the user's text. */
  record Remark(String text) implements Section {}

  /** The same, directly below what comes before. */
  record Continued(String text) implements Section {}

  /** Lines at the margin, such as a summary or the names of saved files. */
  record Footer(String text) implements Section {}

  /** What was covered, a line for each fact. */
  record Facts(List<Fact> facts) implements Section {
    public Facts {
      facts = List.copyOf(facts);
    }
  }

  /** One line of {@link Facts}, with a label such as {@code held}. */
  record Fact(String label, String text) {}

  /** Rows in aligned columns. */
  record Rows(List<List<String>> rows) implements Section {
    public Rows {
      rows = List.copyOf(rows);
    }
  }

  /** The steps of the result's trace that explain a failure. */
  record Counterexample() implements Section {}

  /** The last lines that the hosts of the result's trace printed. */
  record HostOutput() implements Section {}

  /** The fields of each node, where a script stopped. */
  record Nodes(Map<String, Map<String, String>> states) implements Section {}

  /** The messages and timers that were outstanding there. */
  record Pending(List<String> items) implements Section {}

  /** The whole text of another result. */
  record Quotation(Outcome outcome) implements Section {}
}
