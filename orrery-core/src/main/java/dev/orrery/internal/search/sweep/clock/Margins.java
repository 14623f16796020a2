package dev.orrery.internal.search.sweep.clock;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.result.Results;
import dev.orrery.internal.result.Table;
import dev.orrery.internal.util.values.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * All that a clock sweep measured, and what that amounts to.
 *
 * @param promised whether the system has to survive a shift of a node's clock
 */
public record Margins(List<Margin> all, BiPredicate<String, ClockShift> promised) {
  private static final int MOST_ROWS = 24;

  /** The breaches that are violations: steps before drifts, and the smallest first. */
  public List<ClockFailure> violations() {
    return all.stream()
        .flatMap(margin -> Stream.ofNullable(margin.clockFailure()))
        .filter(clockFailure -> promised.test(clockFailure.node(), clockFailure.shift()))
        .sorted(
            Comparator.comparing(
                    (ClockFailure clockFailure) -> !clockFailure.shift().kind().isStep())
                .thenComparingLong(clockFailure -> clockFailure.shift().size()))
        .toList();
  }

  /** One row for each node and kind of shift. Of many, only those that break are shown. */
  public String table() {
    List<Margin> shown =
        all.stream()
            .filter(margin -> all.size() <= MOST_ROWS || margin.clockFailure() != null)
            .toList();
    String rest = shown.size() < all.size() ? "\nall other clocks held at every size tried" : "";
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("clock", "change", "holds up to", "breaks at", ""));
    for (Margin margin : shown) {
      ClockFailure clockFailure = margin.clockFailure();
      rows.add(
          List.of(
              margin.node(),
              margin.tolerated().kind().words(),
              margin.tolerated().size() == 0 ? "-" : margin.tolerated().sizeText(),
              clockFailure == null ? "-" : clockFailure.shift().sizeText(),
              clockFailure == null ? "" : clockFailure.effect() + excuse(clockFailure)));
    }
    return Results.indent(
        (shown.isEmpty() ? "" : String.join("\n", Table.lines(rows))).concat(rest).strip());
  }

  private String excuse(ClockFailure clockFailure) {
    return promised.test(clockFailure.node(), clockFailure.shift())
        ? ""
        : " (more than is promised)";
  }

  /** Adds {@code margins}, and for a violation {@code smallest}. */
  public void addTo(ObjectNode figures) {
    ArrayNode margins = figures.putArray("margins");
    for (Margin margin : all) {
      ClockShift tolerated = margin.tolerated();
      ObjectNode json =
          margins.addObject().put("node", margin.node()).put("change", tolerated.kind().words());
      json.put(tolerated.kind().isStep() ? "holdsNanos" : "holdsPpm", tolerated.size());
      if (margin.clockFailure() != null) {
        json.set("breaks", json(margin.clockFailure()));
      }
    }
    violations().stream().findFirst().ifPresent(first -> figures.set("smallest", json(first)));
  }

  private static ObjectNode json(ClockFailure clockFailure) {
    return Json.object()
        .put("node", clockFailure.node())
        .put(clockFailure.shift().kind().isStep() ? "nanos" : "ppm", clockFailure.shift().signed())
        .put("place", clockFailure.where())
        .put("property", clockFailure.effect())
        .put("reason", clockFailure.failure().reason());
  }
}
