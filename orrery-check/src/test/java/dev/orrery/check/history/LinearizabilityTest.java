package dev.orrery.check.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.check.history.Model.Step;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.Finding.Kind;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class LinearizabilityTest {
  private static Entry done(
      String function, Object value, Object result, long invoked, long ended) {
    return new Entry("client", function, null, value, Ending.DONE, result, invoked, ended);
  }

  private static Finding check(Model model, Entry... entries) {
    return Linearizability.of(model).check(new History(List.of(entries)));
  }

  @Test
  void aStaleReadIsExplainedByTheOperationsThatMatter() {
    Finding finding =
        check(
            Model.register(),
            done("write", 0, null, 1, 2),
            done("write", 1, null, 3, 4),
            done("read", null, 1, 5, 6),
            done("write", 2, null, 7, 8),
            done("read", null, 1L, 9, 10));
    assertThat(finding.reason())
        .isEqualTo(
            """
            not linearizable under the model register: no order allows the 2 operations marked *
                3..4   client  write 1
              * 7..8   client  write 2
              * 9..10  client  read -> 1
            An order that gets as far as any ends with write 2. The state is then 2, and nothing \
            in progress makes read -> 1 possible before it ends, at position 10 of the history.\
            """);
    assertThat(finding.detail().get("operations").findValuesAsText("role"))
        .containsExactly("context", "conflict", "conflict");
  }

  @Test
  void nothingDoneIsVacuous() {
    assertThat(check(Model.register()).kind()).isEqualTo(Kind.VACUOUS);
    assertThat(
            check(Model.register(), new Entry("c", "write", null, 1, Ending.UNKNOWN, null, 1, 2))
                .kind())
        .isEqualTo(Kind.VACUOUS);
  }

  @Test
  void aHistoryInWhichNothingWasObservedIsVacuous() {
    assertObservedBy(Model.register(), done("write", 1, null, 1, 2), done("read", null, 1, 3, 4));
    assertObservedBy(Model.counter(), done("add", 1, null, 1, 2), done("read", null, 1, 3, 4));
    assertObservedBy(Model.set(), done("add", 1, null, 1, 2), done("contains", 1, true, 3, 4));
    assertObservedBy(Model.queue(), done("enqueue", 1, null, 1, 2), done("dequeue", null, 1, 3, 4));
    List<?> read = List.of(List.of("read", "x", 1));
    assertObservedBy(
        Model.multiRegister(),
        done("txn", List.of(List.of("write", "x", 1)), null, 1, 2),
        done("txn", read, read, 3, 4));
    Model own =
        Model.of(
            "own",
            0,
            (n, call) -> call.function().equals("up") ? Step.to(n + 1) : Step.to(n).returning(n),
            "read");
    assertObservedBy(own, done("up", null, "ok", 1, 2), done("read", null, 1, 3, 4));
  }

  private static void assertObservedBy(Model model, Entry change, Entry read) {
    assertThat(check(model, change, read).kind()).isEqualTo(Kind.PASSED);
    for (Ending ending : List.of(Ending.FAILED, Ending.UNKNOWN)) {
      assertThat(check(model, change, Entries.ending(read, ending, null)).kind())
          .as("%s", model)
          .isEqualTo(Kind.VACUOUS);
    }
  }

  @Test
  void readsOfOtherKeysObserveNothing() {
    Entry write = new Entry("c", "write", 1, "v", Ending.DONE, null, 1, 2);
    Entry read = new Entry("c", "read", "1", null, Ending.DONE, null, 3, 4);
    assertThat(check(Model.register(), write, read).kind()).isEqualTo(Kind.VACUOUS);
  }

  @Test
  void aSpentBudgetIsInconclusiveButHidesNoViolationAtAnotherKey() {
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      entries.add(done("add", 2L << i, null, i, 100 + i));
    }
    entries.add(done("read", null, 1, 50, 51));
    Linearizability check = Linearizability.of(Model.counter()).budget(100_000);
    assertThat(check.check(new History(entries)).kind()).isEqualTo(Kind.INCONCLUSIVE);

    entries.add(new Entry("c", "read", "other", null, Ending.DONE, 7, 200, 201));
    assertThat(check.check(new History(entries)).reason()).contains("at key \"other\"");
  }

  @Test
  void aModelOfOnesOwnIsAFunction() {
    Model highWater =
        Model.of(
            "high-water mark",
            0,
            (mark, call) ->
                call.function().equals("raise")
                    ? Step.to(Math.max(mark, ((Number) call.value()).intValue()))
                    : Step.to(mark).returning(mark),
            "read");

    Entry five = done("raise", 5, "ok", 1, 2);
    Entry three = done("raise", 3, "ok", 3, 4);
    assertThat(check(highWater, five, three, done("read", null, 5L, 5, 6)).kind())
        .isEqualTo(Kind.PASSED);
    assertThat(check(highWater, five, three, done("read", null, 3, 5, 6)).kind())
        .isEqualTo(Kind.VIOLATED);
  }

  @Test
  void aReaderThatWritesIsCaught() {
    Model wrong = Model.of("wrong", 0, (count, call) -> Step.to(count + 1), "read");
    assertThatThrownBy(() -> check(wrong, done("read", null, 0, 1, 2)))
        .hasMessageContaining("changes the state");
  }

  @Test
  void bytesAreComparedByContent() {
    Entry write = done("write", new byte[] {1}, null, 1, 2);
    assertThat(check(Model.register(), write, done("read", null, new byte[] {1}, 3, 4)).kind())
        .isEqualTo(Kind.PASSED);
    assertThat(check(Model.register(), write, done("read", null, new byte[] {2}, 3, 4)).kind())
        .isEqualTo(Kind.VIOLATED);
  }

  @Test
  void anOperationOutsideTheModelIsBadInput() {
    assertThatThrownBy(() -> check(Model.register(), done("cas", List.of(1, 2), true, 1, 2)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("no function 'cas'");
    assertThatThrownBy(() -> Model.named("regster")).hasMessageContaining("did you mean register");
  }

  @Test
  void aTransactionCannotDropAWriteFromItsResult() {
    List<Object> read = Arrays.asList("read", "y", null);
    History history =
        new History(
            List.of(
                new History.Entry(
                    "a",
                    "txn",
                    null,
                    List.of(List.of("write", "x", 1), read),
                    History.Ending.DONE,
                    List.of(read),
                    1,
                    2)));
    assertThatThrownBy(() -> Linearizability.of(Model.multiRegister()).check(history))
        .hasMessageContaining("other writes");
  }
}
