package dev.orrery.os.internal;

import java.util.ArrayList;
import java.util.List;

/** The polls that threads wait on, in all processes. They are woken in the order that they came. */
final class WaitQueue {
  private final List<Poll> polls = new ArrayList<>();

  void add(Poll poll) {
    polls.add(poll);
  }

  void remove(Poll poll) {
    polls.remove(poll);
  }

  void removeAllOf(DescriptorTable owner) {
    polls.removeIf(poll -> poll.owner.equals(owner));
  }

  /** Called after anything that can make a file ready. */
  void wakeReady() {
    for (int i = 0; i < polls.size(); i++) {
      polls.get(i).wakeIfReady();
    }
  }
}
