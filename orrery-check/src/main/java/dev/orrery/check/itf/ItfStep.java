package dev.orrery.check.itf;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.BadInputException;
import dev.orrery.codec.Codec;
import dev.orrery.codec.DecodingException;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One step of an ITF trace: the choices made in it, and the states around it.
 *
 * <p>Values are read as numbers, text, lists, sets, maps and records. A tuple can be read as a
 * record, and a variant as an enum or as a member of a sealed interface.
 */
public final class ItfStep {
  private static final String PICKS = "mbt::nondetPicks";

  private final ItfTrace trace;
  private final int index;

  ItfStep(ItfTrace trace, int index) {
    this.trace = trace;
    this.index = index;
  }

  /** The index of the state that this step leads to. The initial state is 0. */
  public int index() {
    return index;
  }

  /** The value of a {@code nondet} choice that the step made. Quint records them under --mbt. */
  public <T> T pick(String name, Class<T> type) {
    return read(index, trace.state(index).path(PICKS), name, "choice", type);
  }

  /** The value of a variable before the step. */
  public <T> T before(String variable, Class<T> type) {
    if (index == 0) {
      throw new IllegalStateException("there is no state before the initial one");
    }
    return read(index - 1, trace.state(index - 1), variable, "variable", type);
  }

  /** The value of a variable after the step. */
  public <T> T after(String variable, Class<T> type) {
    return read(index, trace.state(index), variable, "variable", type);
  }

  private <T> T read(int state, JsonNode holder, String name, String what, Class<T> type) {
    String place = trace.file() + ": state " + state + ": the " + what + " " + name;
    JsonNode value = new ItfDecoder(type).plain(holder.path(name));
    if (value.isMissingNode() || (value.isNull() && type != Optional.class)) {
      throw new BadInputException(place + " is missing");
    }
    try {
      return Codec.lenient(type).decode(value);
    } catch (DecodingException e) {
      throw new BadInputException(e.describe(place), e);
    }
  }

  /** The choices that were made, as in {@code (c = "a")}; empty if there were none. */
  String picks() {
    String picks =
        trace
            .state(index)
            .path(PICKS)
            .propertyStream()
            .filter(pick -> pick.getValue().path("tag").asText().equals("Some"))
            .map(pick -> pick.getKey() + " = " + ItfValues.text(pick.getValue().path("value")))
            .collect(Collectors.joining(", "));
    return picks.isEmpty() ? "" : "(" + picks + ")";
  }
}
