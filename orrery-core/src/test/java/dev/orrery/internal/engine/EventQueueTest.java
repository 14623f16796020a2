package dev.orrery.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class EventQueueTest {
  static final class Item extends ScheduledEvent {
    boolean pending = true;

    @Override
    public boolean isPending() {
      return pending;
    }
  }

  /** A positive number adds an item, zero calls one off, and a negative one takes the first. */
  @Property(tries = 200, seed = "1")
  void agreesWithASortedList(
      @ForAll @Size(max = 400) List<@IntRange(min = -10, max = 30) Integer> commands) {
    EventQueue agenda = new EventQueue();
    List<Item> plain = new ArrayList<>();
    long tie = 0;
    for (int command : commands) {
      if (command > 0) {
        Item item = new Item();
        item.at = command;
        item.tie = ++tie;
        agenda.add(item);
        plain.add(item);
        plain.sort(Comparator.comparingLong(each -> each.at));
      } else if (command == 0 && !plain.isEmpty()) {
        plain.remove(plain.size() / 2).pending = false;
      } else {
        ScheduledEvent first = agenda.pollBy(20);
        while (first != null && !first.isPending()) {
          first = agenda.pollBy(20);
        }
        assertThat(first)
            .isSameAs(plain.isEmpty() || plain.get(0).at > 20 ? null : plain.remove(0));
      }
    }
  }
}
