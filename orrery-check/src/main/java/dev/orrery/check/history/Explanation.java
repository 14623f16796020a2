package dev.orrery.check.history;

import static dev.orrery.check.internal.Operations.describe;
import static dev.orrery.check.internal.Operations.process;
import static dev.orrery.check.internal.Operations.span;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.check.internal.Texts;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * The evidence that a history is not linearizable. Operations are given by their places in the
 * history.
 *
 * @param conflict done operations that have no order, whichever others are put among them
 * @param context operations that help a reader, such as the write whose value a read returned
 * @param minimal whether every operation of the conflict is known to be needed
 */
record Explanation(List<Integer> conflict, List<Integer> context, boolean minimal, Cause cause) {
  private static final int MOST_ROWS = 24;
  private static final int MOST_IN_DETAIL = 1_000;

  sealed interface Cause {}

  record InWords(String why) implements Cause {}

  /** The end of an order that gets as far as any, its last state, and what cannot follow. */
  record DeadEnd(List<Integer> order, String state, int stuck) implements Cause {}

  Finding toFinding(Model model, History history) {
    List<History.Entry> entries = history.entries();
    SortedSet<Integer> all = new TreeSet<>(conflict);
    all.addAll(context);
    List<Integer> shown = List.copyOf(all);
    String reason =
        headline(model, entries)
            + "\n"
            + table(last(shown, MOST_ROWS), shown.size(), entries)
            + why(entries);
    return Finding.violated(reason)
        .with(detail(model, last(shown, MOST_IN_DETAIL), entries))
        .pointingAt(
            last(shown, MOST_ROWS).stream().map(entries::get).toArray(History.Entry[]::new));
  }

  private static List<Integer> last(List<Integer> all, int count) {
    return all.subList(Math.max(0, all.size() - count), all.size());
  }

  private String headline(Model model, List<History.Entry> entries) {
    Object key = entries.get(conflict.get(0)).key();
    return "not linearizable under the model "
        + model
        + (key == null ? "" : " at key " + Values.text(key))
        + (conflict.size() == 1
            ? ": no order allows the operation marked *"
            : ": no order allows the " + conflict.size() + " operations marked *")
        + (minimal ? "" : " (fewer may be enough)");
  }

  private String table(List<Integer> rows, int total, List<History.Entry> entries) {
    int spanWidth = rows.stream().mapToInt(i -> span(entries.get(i)).length()).max().orElse(1);
    int nameWidth = rows.stream().mapToInt(i -> process(entries.get(i)).length()).max().orElse(1);
    String format = "  %s %-" + spanWidth + "s  %-" + nameWidth + "s  %s\n";
    StringBuilder table = new StringBuilder();
    if (total > rows.size()) {
      table.append("    (").append(total - rows.size()).append(" earlier operations)\n");
    }
    for (int index : rows) {
      History.Entry entry = entries.get(index);
      String mark = conflict.contains(index) ? "*" : " ";
      table.append(
          String.format(
              Locale.ROOT, format, mark, span(entry), process(entry), Texts.operation(entry)));
    }
    return table.toString();
  }

  private String why(List<History.Entry> entries) {
    if (cause instanceof InWords words) {
      return words.why;
    }
    DeadEnd end = (DeadEnd) cause;
    History.Entry stuck = entries.get(end.stuck);
    String reached =
        end.order.isEmpty()
            ? "The state starts as " + end.state
            : "An order that gets as far as any ends with "
                + Texts.operation(entries.get(end.order.get(end.order.size() - 1)))
                + ". The state is then "
                + end.state;
    return reached
        + ", and nothing in progress makes "
        + Texts.operation(stuck)
        + " possible before it ends, at position "
        + stuck.ended()
        + " of the history.";
  }

  private JsonNode detail(Model model, List<Integer> shown, List<History.Entry> entries) {
    ObjectNode detail = JsonNodeFactory.instance.objectNode();
    detail.put("kind", "linearizability").put("version", 1).put("model", model.name());
    detail.put("minimal", minimal).put("why", why(entries));
    Set<Integer> inConflict = new HashSet<>(conflict);
    ArrayNode operations = detail.putArray("operations");
    for (int index : shown) {
      describe(operations.addObject(), index, entries.get(index))
          .put("role", inConflict.contains(index) ? "conflict" : "context");
    }
    if (cause instanceof DeadEnd end) {
      ArrayNode order = detail.put("stuck", end.stuck).put("state", end.state).putArray("order");
      end.order.forEach(index -> describe(order.addObject(), index, entries.get(index)));
    }
    return detail;
  }
}
