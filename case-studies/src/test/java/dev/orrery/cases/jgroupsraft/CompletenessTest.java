package dev.orrery.cases.jgroupsraft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.evidence.Event;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompletenessTest {
  private static Finding afterACommitInTermTwo(long term, String... log) {
    List<Event> events =
        List.of(
            new Event("a", 1, new Completeness.Committed(2, "x")),
            new Event("b", 2, new Completeness.Elected(term, List.of(log))));
    return new Completeness().check(new Evidence(new History(List.of()), events));
  }

  @Test
  void onlyALaterLeaderOwesAnEntry() {
    assertThat(afterACommitInTermTwo(3, "x").kind()).isEqualTo(Finding.Kind.PASSED);
    assertThat(afterACommitInTermTwo(3, "y").reason()).contains("lacks [x]");
    assertThat(afterACommitInTermTwo(1).kind()).isEqualTo(Finding.Kind.VACUOUS);
  }
}
