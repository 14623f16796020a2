package dev.orrery.internal.util.input;

import dev.orrery.BadInputException;

/**
 * Bad input at a known line. Its message starts with the file and the line, so no caller adds them.
 */
public final class BadLineException extends BadInputException {
  /** Creates one for a place such as {@code log.jsonl:12}. */
  public BadLineException(String place, String cause) {
    super(place + ": " + cause);
  }
}
