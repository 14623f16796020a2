package dev.orrery.check.trace;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.check.trace.Mismatch.Difference;
import dev.orrery.internal.util.values.Json;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says how a logged value differs from the spec's, looking inside those too long to show whole. */
final class Differences {
  private static final int SHORT = 80;
  private static final int MOST = 5;

  private final List<Difference> found = new ArrayList<>();

  private Differences() {}

  static List<Difference> between(String field, @Nullable Object logged, @Nullable Object spec) {
    Differences differences = new Differences();
    differences.compare(field, Json.of(logged), Json.of(spec));
    return differences.found.isEmpty()
        ? List.of(new Difference(field, withClass(logged), withClass(spec)))
        : differences.found;
  }

  /** Values that look alike can still be of different classes. */
  private static String withClass(@Nullable Object value) {
    return Json.of(value) + (value == null ? "" : " (" + value.getClass().getSimpleName() + ")");
  }

  private void compare(String path, JsonNode logged, JsonNode spec) {
    if (logged.equals(spec) || found.size() == MOST) {
      return;
    }
    boolean tooLong = text(logged).length() + text(spec).length() > SHORT;
    if (tooLong && logged.isArray() && spec.isArray()) {
      for (int i = 0; i < Math.max(logged.size(), spec.size()); i++) {
        compare(path + "[" + i + "]", logged.path(i), spec.path(i));
      }
    } else if (tooLong && logged.isObject() && spec.isObject()) {
      Set<String> names = new LinkedHashSet<>();
      logged.fieldNames().forEachRemaining(names::add);
      spec.fieldNames().forEachRemaining(names::add);
      names.forEach(name -> compare(path + "." + name, logged.path(name), spec.path(name)));
    } else {
      found.add(new Difference(path, text(logged), text(spec)));
    }
  }

  private static String text(JsonNode value) {
    return value.isMissingNode() ? "nothing" : value.toString();
  }
}
