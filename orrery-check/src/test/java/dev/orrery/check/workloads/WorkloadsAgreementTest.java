package dev.orrery.check.workloads;

import static dev.orrery.check.Histories.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.evidence.Finding.Kind;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Holds the checks that sweep through a history to ones that compare every pair of operations. */
class WorkloadsAgreementTest {
  private static final int HISTORIES = 2_000;

  private static Entry at(
      Random random, long from, String function, Object value, Ending ending, Object result) {
    long invoked = from + random.nextInt(12);
    return new Entry(
        "p", function, null, value, ending, result, invoked, invoked + 1 + random.nextInt(8));
  }

  private static History history(List<Entry> entries) {
    return new History(entries.stream().sorted(Comparator.comparingLong(Entry::invoked)).toList());
  }

  private static boolean precedes(Entry one, Entry other) {
    return one.ending() == Ending.DONE && one.ended() < other.invoked();
  }

  @Test
  void aCounterIsBoundedByTheAddsThatMustAndMayCount() {
    int violations = 0;
    for (int seed = 0; seed < HISTORIES; seed++) {
      Random random = new Random(seed * 7919L);
      int count = random.nextInt(7) - 3;
      Entry read = at(random, 4, "read", null, Ending.DONE, count);
      List<Entry> entries = new ArrayList<>(List.of(read));
      int least = 0;
      int most = 0;
      for (int i = 0; i < 5; i++) {
        int amount = random.nextInt(7) - 3;
        Entry add =
            at(random, 0, "add", amount, List.of(Ending.values()).get(random.nextInt(3)), null);
        entries.add(add);
        if (add.ending() != Ending.FAILED && !precedes(read, add)) {
          least += precedes(add, read) ? amount : Math.min(amount, 0);
          most += precedes(add, read) ? amount : Math.max(amount, 0);
        }
      }
      boolean within = least <= count && count <= most;
      violations += within ? 0 : 1;
      assertThat(Workloads.counterBounds().check(history(entries)).kind())
          .as(entries::toString)
          .isEqualTo(within ? Kind.PASSED : Kind.VIOLATED);
    }
    assertThat(violations).isBetween(HISTORIES / 10, HISTORIES * 9 / 10);
  }

  @Test
  void aQueueIsReorderedIfAnyItemOvertakesAnother() {
    int violations = 0;
    for (int seed = 0; seed < HISTORIES; seed++) {
      Random random = new Random(seed * 7919L);
      List<Entry> enqueues = new ArrayList<>();
      List<Entry> dequeues = new ArrayList<>();
      boolean overtakes = false;
      for (int item = 0; item < 4; item++) {
        Entry in =
            at(
                random,
                0,
                "enqueue",
                item,
                random.nextInt(5) > 0 ? Ending.DONE : Ending.UNKNOWN,
                null);
        Entry out = at(random, 12, "dequeue", null, Ending.DONE, item);
        for (int other = 0; other < item; other++) {
          overtakes |= precedes(in, enqueues.get(other)) && precedes(dequeues.get(other), out);
          overtakes |= precedes(enqueues.get(other), in) && precedes(out, dequeues.get(other));
        }
        enqueues.add(in);
        dequeues.add(out);
      }
      enqueues.addAll(dequeues);
      violations += overtakes ? 1 : 0;
      assertThat(outcome(Workloads.log().check(history(enqueues))))
          .as(enqueues::toString)
          .containsExactly(overtakes ? "reordered" : "PASSED");
    }
    assertThat(violations).isBetween(HISTORIES / 10, HISTORIES * 9 / 10);
  }
}
