package dev.orrery.internal.clocks;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.internal.show.Results;
import dev.orrery.internal.show.Table;
import dev.orrery.internal.values.Json;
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
public record Margins(List<Margin> all, BiPredicate<String, Shift> promised) {
  private static final int MOST_ROWS = 24;

  /** The breaches that are violations: steps before drifts, and the smallest first. */
  public List<Breach> violations() {
    return all.stream()
        .flatMap(margin -> Stream.ofNullable(margin.breach()))
        .filter(breach -> promised.test(breach.node(), breach.shift()))
        .sorted(
            Comparator.comparing((Breach breach) -> !breach.shift().kind().isStep())
                .thenComparingLong(breach -> breach.shift().size()))
        .toList();
  }

  /** One row for each node and kind of shift. Of many, only those that break are shown. */
  public String table() {
    List<Margin> shown =
        all.stream().filter(margin -> all.size() <= MOST_ROWS || margin.breach() != null).toList();
    String rest = shown.size() < all.size() ? "\nall other clocks held at every size tried" : "";
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("clock", "change", "holds up to", "breaks at", ""));
    for (Margin margin : shown) {
      Breach breach = margin.breach();
      rows.add(
          List.of(
              margin.node(),
              margin.tolerated().kind().words(),
              margin.tolerated().size() == 0 ? "-" : margin.tolerated().sizeText(),
              breach == null ? "-" : breach.shift().sizeText(),
              breach == null ? "" : breach.effect() + excuse(breach)));
    }
    return Results.indent(
        (shown.isEmpty() ? "" : String.join("\n", Table.lines(rows))).concat(rest).strip());
  }

  private String excuse(Breach breach) {
    return promised.test(breach.node(), breach.shift()) ? "" : " (more than is promised)";
  }

  /** Adds {@code margins}, and for a violation {@code smallest}. */
  public void addTo(ObjectNode figures) {
    ArrayNode margins = figures.putArray("margins");
    for (Margin margin : all) {
      Shift tolerated = margin.tolerated();
      ObjectNode json =
          margins.addObject().put("node", margin.node()).put("change", tolerated.kind().words());
      json.put(tolerated.kind().isStep() ? "holdsNanos" : "holdsPpm", tolerated.size());
      if (margin.breach() != null) {
        json.set("breaks", json(margin.breach()));
      }
    }
    violations().stream().findFirst().ifPresent(first -> figures.set("smallest", json(first)));
  }

  private static ObjectNode json(Breach breach) {
    return Json.object()
        .put("node", breach.node())
        .put(breach.shift().kind().isStep() ? "nanos" : "ppm", breach.shift().signed())
        .put("place", breach.where())
        .put("property", breach.effect())
        .put("reason", breach.failure().reason());
  }
}
