package dev.orrery.check.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.BadInputException;
import dev.orrery.evidence.History;
import dev.orrery.internal.util.values.Text;

/** The wording of a history's operations in findings and errors. */
public final class Operations {
  private Operations() {}

  /** When it began and ended, as in {@code 4..7}. */
  public static String span(History.Entry entry) {
    return entry.invoked() + ".." + (entry.ending() == History.Ending.DONE ? entry.ended() : "?");
  }

  /** Who invoked it. A bare number would not read as a name. */
  public static String process(History.Entry entry) {
    String name = entry.process();
    return name.chars().allMatch(Character::isDigit) ? "process " + name : name;
  }

  /** Fills in what a report needs to draw an operation. */
  public static ObjectNode describe(ObjectNode json, int index, History.Entry entry) {
    json.put("index", index).put("process", entry.process()).put("text", Texts.operation(entry));
    if (entry.key() != null) {
      json.put("key", Values.text(entry.key()));
    }
    json.put("ending", Text.word(entry.ending())).put("invoked", entry.invoked());
    return entry.ending() == History.Ending.DONE ? json.put("ended", entry.ended()) : json;
  }

  /** The error for an operation that a model has no meaning for. */
  public static BadInputException misfit(History.Entry entry, Object model, String cause) {
    return new BadInputException(
        "the operation of process %s at %d does not fit the model %s: %s"
            .formatted(entry.process(), entry.invoked(), model, cause));
  }

  /** The error for a function that a model lacks. */
  public static BadInputException noSuchFunction(History.Entry entry, Object model, String known) {
    return misfit(
        entry, model, "there is no function '" + entry.function() + "'; there are " + known);
  }
}
