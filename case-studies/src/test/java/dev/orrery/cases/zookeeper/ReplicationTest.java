package dev.orrery.cases.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.evidence.Event;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReplicationTest {
  private static Finding check(Record... events) {
    List<Event> logged = Stream.of(events).map(event -> new Event("a", 1, event)).toList();
    return new Replication().check(new Evidence(new History(List.of()), logged));
  }

  @Test
  void aReplicaMayLagButNotSkip() {
    Record first = new Replication.Acknowledged(1, "first");
    Record second = new Replication.Acknowledged(2, "second");
    assertThat(check(first, second, new Replication.Holds(1, List.of("first"))).kind())
        .isEqualTo(Finding.Kind.PASSED);
    assertThat(check(new Replication.Holds(2, List.of("second")), first, second).reason())
        .contains("lacks [first]");
    assertThat(check(new Replication.Holds(0, List.of()), first).kind())
        .isEqualTo(Finding.Kind.VACUOUS);
  }
}
