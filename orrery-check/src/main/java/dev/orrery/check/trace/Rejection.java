package dev.orrery.check.trace;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.check.internal.Texts;
import dev.orrery.check.trace.BehaviourSearch.Link;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.util.values.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The point where a log leaves its spec.
 *
 * @param explained the length of the longest prefix that some behaviour explains
 * @param others the other events that could come next, and that nothing explains either
 * @param unloggedLimit the limit on unlogged actions, if that cut the search; else -1
 */
record Rejection<S>(
    int explained,
    int total,
    @Nullable Link<S> behaviour,
    EventSequences.Item<S> item,
    Mismatch mismatch,
    List<LoggedEvent> others,
    int unloggedLimit) {
  private static final int ROWS = 6;
  private static final int ROWS_IN_DETAIL = 50;
  private static final int LONGEST_STATE = 600;
  private static final int LONGEST_STATE_IN_DETAIL = 20_000;

  Finding toFinding() {
    return Finding.violated(text()).with(detail());
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    text.append("the spec explains ")
        .append(explained)
        .append(" of ")
        .append(Text.count(total, "event"));
    text.append(", and nothing explains the one marked *\n");
    for (Link<S> link : lastLinks(ROWS)) {
      String actions = link.actions().isEmpty() ? "no action" : String.join(", ", actions(link));
      text.append("    ").append(link.item() == null ? "(unlogged)" : row(link.item().event()));
      text.append("  = ").append(actions).append('\n');
    }
    text.append("  * ").append(row(item.event())).append('\n').append(why()).append('\n');
    others.forEach(
        other -> text.append("Nor can this come next: ").append(row(other)).append('\n'));
    if (unloggedLimit >= 0) {
      text.append("No more than ")
          .append(Text.count(unloggedLimit, "unlogged action"))
          .append(" in a row were tried.\n");
    }
    return text.append("The spec's state: ")
        .append(Texts.shortened(mismatch.state(), LONGEST_STATE))
        .toString();
  }

  private static String row(LoggedEvent event) {
    return (event.place().isEmpty() ? "" : event.place() + "  ")
        + event.node()
        + "  "
        + event.text();
  }

  private String why() {
    if (mismatch instanceof Mismatch.Fields fields) {
      return fields.differences().stream()
          .map(
              d ->
                  d.field()
                      + " differs: logged "
                      + Texts.shortened(d.logged())
                      + ", spec "
                      + Texts.shortened(d.spec()))
          .collect(Collectors.joining("\n"));
    } else if (mismatch instanceof Mismatch.Breaks breaks) {
      return breaks.action() + " would break the spec's condition '" + breaks.condition() + "'.";
    } else if (mismatch instanceof Mismatch.Disabled disabled) {
      return disabled.actions().isEmpty()
          ? "Its rule offers no action."
          : "The spec does not allow "
              + Texts.shortened(String.join(" or ", disabled.actions()), LONGEST_STATE)
              + " here.";
    }
    return "There is no rule for events of type "
        + item.event().type()
        + ". Add one, or ignore the type.";
  }

  private List<Link<S>> lastLinks(int count) {
    List<Link<S>> links = new ArrayList<>();
    for (Link<S> link = behaviour; link != null && links.size() < count; link = link.before()) {
      links.add(link);
    }
    Collections.reverse(links);
    return links;
  }

  private List<String> actions(Link<S> link) {
    return link.actions().stream().map(SpecStepper::describe).toList();
  }

  private JsonNode detail() {
    ObjectNode detail = JsonNodeFactory.instance.objectNode();
    detail
        .put("kind", "trace-validation")
        .put("version", 1)
        .put("explained", explained)
        .put("events", total);
    ArrayNode prefix = detail.putArray("prefix");
    for (Link<S> link : lastLinks(ROWS_IN_DETAIL)) {
      ObjectNode row = prefix.addObject();
      if (link.item() != null) {
        describe(row, link.item());
      }
      actions(link).forEach(row.putArray("actions")::add);
    }
    describe(detail.putObject("event"), item);
    ArrayNode fields = detail.put("why", why()).putArray("fields");
    if (mismatch instanceof Mismatch.Fields differing) {
      differing
          .differences()
          .forEach(
              d ->
                  fields
                      .addObject()
                      .put("name", d.field())
                      .put("logged", d.logged())
                      .put("spec", d.spec()));
    }
    return detail.put("state", Texts.shortened(mismatch.state(), LONGEST_STATE_IN_DETAIL));
  }

  private void describe(ObjectNode json, EventSequences.Item<S> described) {
    LoggedEvent event = described.event();
    json.put("index", described.index()).put("node", event.node()).put("step", event.step());
    json.put("place", event.place()).put("type", event.type()).put("text", event.text());
  }
}
