package dev.orrery.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.check.internal.Texts;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import dev.orrery.internal.util.values.Text;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The data of the timeline of a history's operations.
 *
 * @param total how many operations it has, shown or not
 * @param why where the search for an order got stuck, if it did
 * @param anomalies what a check other than linearizability found
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Timeline(List<Bar> operations, int total, String why, @Nullable JsonNode anomalies) {
  /** The most operations that a page shows. */
  static final int MOST_OPERATIONS = 100_000;

  /** How many are kept after the last of a conflict, when not all can be. */
  private static final int AFTER_CONFLICT = 1_000;

  /**
   * One operation.
   *
   * @param name what the anomalies call it, if they do
   * @param role {@code conflict} or {@code context}, if the check gave it one
   * @param step the number of the step that called it, if there is a trace
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Bar(
      int index,
      @Nullable String name,
      String process,
      @Nullable String key,
      String text,
      String ending,
      long invoked,
      @Nullable Long ended,
      @Nullable String role,
      @Nullable Long step) {}

  /**
   * The timeline of a history, with what a check said of it.
   *
   * @param steps for each operation the step that called it; empty without a trace
   */
  static Timeline of(History history, List<Long> steps, JsonNode detail) {
    List<History.Entry> entries = history.entries();
    SortedMap<Integer, Bar> bars = new TreeMap<>();
    for (JsonNode told : detail.path("operations")) {
      int index = told.path("index").asInt();
      bars.put(index, bar(told, index >= 0 && index < steps.size() ? steps.get(index) : null));
    }
    // A check may have judged other operations than these, such as only one object's.
    if (bars.values().stream().allMatch(bar -> isAmong(bar, entries))) {
      int wanted = bars.isEmpty() ? entries.size() : bars.lastKey() + AFTER_CONFLICT;
      int end = Math.min(entries.size(), Math.max(wanted, MOST_OPERATIONS));
      for (int i = Math.max(0, end - MOST_OPERATIONS); i < end; i++) {
        bars.putIfAbsent(i, bar(i, entries.get(i), steps.isEmpty() ? null : steps.get(i)));
      }
    }
    int total = Math.max(entries.size(), bars.size());
    return new Timeline(
        List.copyOf(bars.values()), total, detail.path("why").asText(), detail.get("anomalies"));
  }

  private static boolean isAmong(Bar bar, List<History.Entry> entries) {
    return bar.index >= 0
        && bar.index < entries.size()
        && entries.get(bar.index).invoked() == bar.invoked
        && entries.get(bar.index).process().equals(bar.process);
  }

  private static Bar bar(JsonNode told, @Nullable Long step) {
    return new Bar(
        told.path("index").asInt(),
        told.path("name").textValue(),
        told.path("process").asText(),
        told.has("key") ? told.get("key").asText() : null,
        told.path("text").asText(),
        told.path("ending").asText(),
        told.path("invoked").asLong(),
        told.has("ended") ? told.get("ended").asLong() : null,
        told.path("role").asText(),
        step);
  }

  private static Bar bar(int index, History.Entry entry, @Nullable Long step) {
    boolean ends = entry.ending() != History.Ending.UNKNOWN && entry.ended() != Long.MAX_VALUE;
    return new Bar(
        index,
        null,
        entry.process(),
        entry.key() == null ? null : Values.text(entry.key()),
        Texts.operation(entry),
        Text.word(entry.ending()),
        entry.invoked(),
        ends ? entry.ended() : null,
        null,
        step);
  }
}
