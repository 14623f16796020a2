package dev.orrery.check.transactions;

import static dev.orrery.check.Histories.outcome;
import static dev.orrery.check.transactions.IsolationLevel.READ_COMMITTED;
import static dev.orrery.check.transactions.IsolationLevel.READ_UNCOMMITTED;
import static dev.orrery.check.transactions.IsolationLevel.SERIALIZABLE;
import static dev.orrery.check.transactions.IsolationLevel.SNAPSHOT_ISOLATION;
import static dev.orrery.check.transactions.IsolationLevel.STRICT_SERIALIZABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.check.Histories;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IsolationTest {
  @TempDir Path folder;

  /**
   * Transactions that follow each other, between semicolons, with accesses between commas. Each has
   * a process of its own unless it begins with "same", and succeeds unless it begins with an
   * ending.
   */
  private History history(String text) {
    String[] transactions = text.split(";", -1);
    for (int i = 0; i < transactions.length; i++) {
      String given = transactions[i].strip();
      String type = given.matches("(fail|info) .*") ? given.substring(0, 4) : "ok";
      String accesses =
          given
              .replaceFirst("^(same|fail|info) ", "")
              .replaceAll("\\ba ", "append ")
              .replaceAll(", *", "] [:");
      transactions[i] =
          (given.startsWith("same") ? 0 : i) + " " + type + " txn [[:" + accesses + "]]";
    }
    return Histories.of(folder, transactions);
  }

  private Finding check(IsolationLevel level, String text) {
    boolean lists = !text.contains("w ");
    return (lists ? Isolation.listAppend(level) : Isolation.rwRegister(level)).check(history(text));
  }

  /** The near miss is the planted history with one part replaced. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          G0 | read-uncommitted | a x 1, a y 1; a x 2, a y 2; r x [1 2], r y [2 1] | [2 1] | [1 2]
          G1a | read-committed | fail a x 1; r x [1] | fail | info
          G1a | read-committed | fail w x 1; r x 1 | fail | info
          G1b | read-committed | a x 1, a x 2; r x [1] | [1] | [1 2]
          G1b | read-committed | w x 1, w x 2; r x 1 | r x 1 | r x 2
          G1c | read-committed | a x 1, r y [1]; a y 1, r x [1] | r y [1] | r y []
          G1c | read-committed | w x 1, r y 1; w y 1, r x 1 | r y 1 | r y nil
          G-single | snapshot-isolation | a x 1, a y 1; r x [], r y [1] | [] | [1]
          G-single | snapshot-isolation | w x 1, w y 1; r x nil, r y 1 | nil | 1
          G-nonadjacent | snapshot-isolation | a x 1; a y 1; r x [1], r y []; r x [], r y [1] | r x [] | r x [1]
          G2-item | repeatable-read | r x [], a y 1; r y [], a x 1 | r y [] | r y [1]
          G2-item | repeatable-read | r x nil, w y 1; r y nil, w x 1 | r y nil | r y 1
          G0-process | strong-session-read-uncommitted | a x 1; same a x 2; r x [2 1] | same a | a
          G1c-process | strong-session-read-committed | r x [1]; same a x 1 | same a | a
          G-single-process | strong-session-snapshot-isolation | a x 1; same r x [] | same r | r
          G-nonadjacent-process | strong-session-snapshot-isolation | a x 1; a y 1; r y [1], r x []; same r y [] | same r | r
          G2-item-process | strong-session-repeatable-read | a x 1; r x [], a y 1; same r y [] | same r | r
          G0-realtime | strong-read-uncommitted | a x 1; a x 2; r x [2 1] | a x 1 | info a x 1
          G1c-realtime | strong-read-committed | r x [1]; a x 1 | [1] | []
          G-single-realtime | strong-snapshot-isolation | a x 1; r x [] | a x 1 | info a x 1
          G-single-realtime | strong-snapshot-isolation | w x 1; w x 2; r x 1 | w x 2 | info w x 2
          lost-update | snapshot-isolation | r x [], a x 1; r x nil, a x 2 | nil | [1]
          lost-update | snapshot-isolation | w x 1; r x 1, w x 2; r x 1, w x 3 | r x 1, w x 3 | r x 2, w x 3
          internal | read-committed | a x 1, r x [] | [] | [1]
          internal | read-committed | w x 1; w x 2, r x 1 | r x 1 | r x 2
          internal | snapshot-isolation | a x 1; r x [], r x [1] | [] | [1]
          future-read | read-committed | r x [1], a x 1 | [1] | []
          duplicate-elements | read-uncommitted | a x 1; r x [1 1] | [1 1] | [1]
          garbage-read | read-uncommitted | a x 1; r x [1 7] | [1 7] | [1]
          garbage-read | read-uncommitted | w x 1; r x 7 | 7 | 1
          incompatible-order | read-committed | a x 1; a x 2; r x [1]; r x [2] | [2] | [1 2]
          incompatible-order | read-uncommitted | a x 1; a x 2; r x [1 2]; r x [2 1] | [2 1] | [1]
          incompatible-order | read-uncommitted | a x 1, a x 2; r x [2 1] | [2 1] | [1 2]
          """)
  void anAnomalyBreaksItsLevelAndNoWeakerOne(
      String type, String name, String planted, String part, String mended) {
    IsolationLevel weakest = IsolationLevel.named(name);
    assertThat(outcome(check(weakest, planted))).contains(type);
    assertThat(check(weakest, planted.replace(part, mended))).isEqualTo(Finding.passed());
    for (IsolationLevel level : IsolationLevel.values()) {
      if (level.rules().include(weakest.rules())) {
        assertThat(check(level, planted).detail().get("ruledOut").toString())
            .contains('"' + name + '"');
      } else if (weakest.rules().include(level.rules())) {
        assertThat(check(level, planted)).as("%s", level).isEqualTo(Finding.passed());
      }
    }
  }

  @Test
  void realTimeCanCloseCyclesWithSeveralRwEdges() {
    String first = "0 invoke txn [[:r :x nil] [:append :y 1]]";
    String last = "0 end txn [[:r :x []] [:append :y 1]]";
    History skew =
        Histories.of(folder, first, "1 ok txn [[:append :x 1]]", "2 ok txn [[:r :y []]]", last);
    assertThat(outcome(Isolation.listAppend(STRICT_SERIALIZABLE).check(skew)))
        .containsExactly("G2-item-realtime");
    assertThat(Isolation.listAppend(IsolationLevel.STRONG_SNAPSHOT_ISOLATION).check(skew))
        .isEqualTo(Finding.passed());
    History fork =
        Histories.of(
            folder,
            "0 invoke txn [[:r :x nil] [:r :y nil]]",
            "3 invoke txn [[:append :y 1]]",
            "1 ok txn [[:append :x 1]]",
            "2 ok txn [[:r :y []]]",
            "0 end txn [[:r :x []] [:r :y [1]]]");
    assertThat(outcome(Isolation.listAppend(STRICT_SERIALIZABLE).check(fork)))
        .containsExactly("G-nonadjacent-realtime");
    assertThat(Isolation.listAppend(SERIALIZABLE).check(fork)).isEqualTo(Finding.passed());
  }

  @Test
  void aCycleIsExplainedEdgeByEdge() {
    assertThat(check(SERIALIZABLE, "a x 1; r x [1], r y [2]; a x 2, a y 2").reason())
        .isEqualTo(
            """
            not serializable: G-single
            G-single: a cycle of 2 transactions, each of which must come before the next:
                T2 read x = [1], and so missed T3's append of 2.
                T3's append of 2 was seen when T2 read y = [2].
              T2  3..4  process 1  txn [["r", "x", [1]], ["r", "y", [2]]]
              T3  5..6  process 2  txn [["append", "x", 2], ["append", "y", 2]]
            This is forbidden by snapshot-isolation, repeatable-read and every stronger level.\
            """);
  }

  /** Transactions that each read what the one before appended, and the first what the last did. */
  private static Stream<String> ring(int firstKey, int size) {
    return IntStream.range(0, size)
        .mapToObj(
            i -> "a %d 1, r %d [1]".formatted(firstKey + i, firstKey + (i + size - 1) % size));
  }

  @Test
  void theShortestCycleIsGivenAndALongOneNeedsNoStack() {
    String huge = String.join(";", ring(0, 30_000).toList());
    Finding finding = check(READ_COMMITTED, huge);
    assertThat(finding.detail().findValue("length").asInt()).isEqualTo(30_000);
    assertThat(finding.detail().findValue("shortest").asBoolean()).isTrue();
    assertThat(finding.reason().lines()).hasSizeLessThan(60);
    String several =
        String.join(";", Stream.of(ring(0, 7), ring(10, 3), ring(20, 5)).flatMap(r -> r).toList());
    assertThat(check(READ_COMMITTED, several).detail().findValue("length").asInt()).isEqualTo(3);
  }

  @Test
  void writesThatNobodyReadAreTriedInBothOrders() {
    String skew = "r x [], a y 1, a z 1; r y [], a x 1, a %s 2";
    assertThat(check(SNAPSHOT_ISOLATION, skew.formatted("q"))).isEqualTo(Finding.passed());
    assertThat(check(SNAPSHOT_ISOLATION, skew.formatted("z")).reason())
        .contains("G-single", "Suppose", "In another");
  }

  @Test
  void aSearchThatGivesUpIsInconclusive() {
    History history = new RandomTransactions(new Random(1), false, 3).correct(200, 8);
    assertThat(outcome(Isolation.rwRegister(SERIALIZABLE).budget(10).check(history)))
        .containsExactly("INCONCLUSIVE");
    assertThatThrownBy(() -> Isolation.listAppend(SERIALIZABLE).budget(10))
        .hasMessageContaining("no search");
  }

  @Test
  void anUnknownTransactionCommittedOnlyIfItWasRead() {
    assertThat(check(STRICT_SERIALIZABLE, "info a x 1, a y 1; r x [], r y []"))
        .isEqualTo(Finding.passed());
    assertThat(outcome(check(SERIALIZABLE, "info a x 1, a y 1; r x [1], r y []")))
        .containsExactly("G-single");
    assertThat(check(READ_UNCOMMITTED, "info a x 1, a y 1; a x 2, a y 2; r x [1 2], r y [2 1]"))
        .isEqualTo(Finding.passed());
  }

  @Test
  void aHistoryInWhichNothingWasObservedIsVacuous() {
    for (String text : List.of("a x 1; a x 2", "a x 1; fail r x nil", "a x 1; r y []")) {
      assertThat(outcome(check(SERIALIZABLE, text))).containsExactly("VACUOUS");
    }
  }

  @Test
  void whatCannotBeCheckedIsRefused() {
    assertThatThrownBy(() -> check(SERIALIZABLE, "a x 1; a x 1"))
        .hasMessageContaining("must be unique");
    assertThat(check(SERIALIZABLE, "fail a x 1; a x 1; r x [1]")).isEqualTo(Finding.passed());
    assertThatThrownBy(() -> check(SERIALIZABLE, "a x 1; w x 2")).hasMessageContaining("r or w");
    assertThatThrownBy(() -> check(SERIALIZABLE, "a x 1; r x 1"))
        .hasMessageContaining("returns a list");
    History dropped = Histories.of(folder, "0 ok txn [[:append :x 1] [:r :x nil]] -> [[:r :x []]]");
    assertThatThrownBy(() -> Isolation.listAppend(SERIALIZABLE).check(dropped))
        .hasMessageContaining("other writes");
  }
}
