package dev.orrery.internal.search.follow;

import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A step to take if it is still possible.
 *
 * @param label names the step, whatever is removed around it
 * @param nanos the time to take it at, or as soon after as it can be
 * @param content the hash of the message that it concerned, if known
 * @param origin the label of the step that sent that message, or -1
 */
public record RecordedStep(
    long label, long nanos, Step step, List<Long> draws, String content, long origin) {
  /** The recorded entries from an index on. */
  public static List<RecordedStep> of(List<Entry> entries, int from) {
    Map<MessageId, Entry> senders = new HashMap<>();
    Map<MessageId, String> contents = new HashMap<>();
    List<RecordedStep> recorded = new ArrayList<>();
    for (Entry entry : entries) {
      MessageId id = entry.step() instanceof Step.OnMessage on ? on.message() : null;
      Entry sender = senders.get(id);
      recorded.add(
          new RecordedStep(
              entry.number(),
              entry.nanos(),
              entry.step(),
              entry.draws(),
              contents.getOrDefault(id, ""),
              sender == null ? -1 : sender.number()));
      for (Entry.Sent sent : entry.sent()) {
        senders.put(sent.message(), entry);
        contents.put(sent.message(), sent.hash());
      }
    }
    return recorded.subList(Math.min(from, recorded.size()), recorded.size());
  }

  public RecordedStep at(long time) {
    return new RecordedStep(label, time, step, draws, content, origin);
  }

  public RecordedStep taking(Step other) {
    return new RecordedStep(label, nanos, other, draws, content, origin);
  }

  public RecordedStep drawing(List<Long> others) {
    return new RecordedStep(label, nanos, step, others, content, origin);
  }
}
