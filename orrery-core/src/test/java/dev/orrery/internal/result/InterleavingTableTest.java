package dev.orrery.internal.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.result.InterleavingTable.Row;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InterleavingTableTest {
  @Test
  void aShortenedTableFitsAndKeepsThePreemptionAndTheEnd() {
    for (int preempted = 0; preempted < 30; preempted++) {
      int at = preempted;
      List<Row> rows =
          IntStream.range(0, 30)
              .mapToObj(i -> new Row("A.java:" + i, 0, i == at ? "preempted" : "read", ""))
              .toList();
      for (int most = InterleavingTable.LEAST_ROWS; most <= 31; most++) {
        assertThat(new InterleavingTable("app", List.of("main"), rows).within(most).rows())
            .hasSizeLessThanOrEqualTo(most)
            .contains(rows.get(at), rows.get(29));
      }
    }
  }
}
