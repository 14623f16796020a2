package dev.orrery;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Selects messages in flight, and describes the selection in words for a failure. Immutable.
 *
 * <pre>{@code
 * script.deliver(Messages.link(customer, account));
 * script.drop(Messages.link(account, customer));
 * }</pre>
 */
public final class Messages implements Predicate<Message> {
  private final String description;
  private final Predicate<Message> test;

  private Messages(String description, Predicate<Message> test) {
    this.description = description;
    this.test = test;
  }

  /** Every message. */
  public static Messages any() {
    return new Messages("message", message -> true);
  }

  /** The messages on one link, in one direction. */
  public static Messages link(Addresses from, Addresses to) {
    return any().from(from).to(to);
  }

  /** Those sent by one of these nodes. */
  public Messages from(Addresses senders) {
    List<NodeId> ids = senders.ids();
    return narrow("from " + names(ids), message -> ids.contains(message.from()));
  }

  /** Those sent to one of these nodes. */
  public Messages to(Addresses receivers) {
    List<NodeId> ids = receivers.ids();
    return narrow("to " + names(ids), message -> ids.contains(message.to()));
  }

  /** Those of one type. */
  public Messages ofType(Class<?> type) {
    return narrow("of type " + type.getSimpleName(), message -> type.isInstance(message.payload()));
  }

  /** Those of one type that meet a condition. */
  public <T> Messages matching(Class<T> type, Predicate<? super T> condition) {
    return ofType(type)
        .narrow(
            "that meets the condition", message -> condition.test(type.cast(message.payload())));
  }

  /** The one with this {@link Message#number() number} on its link. */
  public Messages number(long number) {
    return narrow("#" + number, message -> message.number() == number);
  }

  @Override
  public boolean test(Message message) {
    return test.test(message);
  }

  @Override
  public String toString() {
    return description;
  }

  private Messages narrow(String words, Predicate<Message> further) {
    return new Messages(description + " " + words, test.and(further));
  }

  private static String names(List<NodeId> ids) {
    return ids.stream().map(NodeId::name).collect(Collectors.joining(" or "));
  }
}
