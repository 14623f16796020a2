package dev.orrery.trace;

/**
 * A message's identity, which does not depend on any other link.
 *
 * @param number counts the messages from this sender to this receiver, from 1
 * @param type the simple name of the message's class
 */
public record MessageId(String from, String to, long number, String type) {
  @Override
  public String toString() {
    return from + " -> " + to + " " + type + " #" + number;
  }
}
