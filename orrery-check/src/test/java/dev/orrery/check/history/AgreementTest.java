package dev.orrery.check.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import dev.orrery.evidence.History.Ending;
import dev.orrery.evidence.History.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds every fast path, the search and the explanations to brute force. */
class AgreementTest {
  private static final int HISTORIES = Integer.getInteger("orrery.histories", 2_000);

  @ParameterizedTest
  @EnumSource
  void verdictsAndExplanationsAgreeWithBruteForce(Workload workload) {
    Linearizability check = Linearizability.of(Model.named(workload.model));
    int violations = 0;
    for (int seed = 0; seed < HISTORIES; seed++) {
      Random random = new Random(seed * 7919L);
      History history =
          workload.history(random, 2 + random.nextInt(7), seed % 3 > 0, random.nextInt(12));
      Finding finding = check.check(history);
      boolean linearizable =
          BruteForce.hasOrder(workload, history.entries(), e -> e.ending() == Ending.DONE);
      assertThat(finding.kind() != Finding.Kind.VIOLATED)
          .as("%s%n%s", history, finding)
          .isEqualTo(linearizable);
      assertThat(finding.kind()).isNotEqualTo(Finding.Kind.INCONCLUSIVE);
      if (!linearizable) {
        violations++;
        assertExplains(workload, history, finding);
      }
    }
    assertThat(violations).isBetween(HISTORIES / 20, HISTORIES * 9 / 10);
  }

  private static void assertExplains(Workload workload, History history, Finding finding) {
    List<Entry> conflict = new ArrayList<>();
    for (JsonNode operation : finding.detail().get("operations")) {
      if (operation.get("role").asText().equals("conflict")) {
        conflict.add(history.entries().get(operation.get("index").asInt()));
      }
    }
    assertThat(BruteForce.hasOrder(workload, history.entries(), conflict::contains))
        .as("the conflict has an order: %s%n%s", history, finding.reason())
        .isFalse();
    for (Entry spare : finding.detail().get("minimal").asBoolean() ? conflict : List.<Entry>of()) {
      assertThat(
              BruteForce.hasOrder(
                  workload, history.entries(), e -> conflict.contains(e) && !e.equals(spare)))
          .as("%s is not needed: %s%n%s", spare, history, finding.reason())
          .isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"REGISTER", "CAS_CHAINS", "APPENDS", "GROWING_SET", "QUEUE"})
  void fastPathsApplyToUniqueValuesAndAgreeWithTheSearch(Workload workload) {
    for (int seed = 0; seed < HISTORIES / 4; seed++) {
      Random random = new Random(seed * 7919L);
      compare(
          Model.named(workload.model).semantics(), workload.history(random, 14, true, seed % 4));
    }
  }

  private static <S, E> void compare(Semantics<S, E> semantics, History history) {
    List<Op<E>> ops = new ArrayList<>();
    for (Entry entry : history.entries()) {
      boolean done = entry.ending() == Ending.DONE;
      E effect = semantics.effect(entry);
      if (entry.key() == null
          && (done || (entry.ending() == Ending.UNKNOWN && !semantics.readsOnly(effect)))) {
        ops.add(
            new Op<>(
                ops.size(), effect, done, entry.invoked(), done ? entry.ended() : Long.MAX_VALUE));
      }
    }
    assertThat(
            OrderSearch.run(semantics, ops, new Budget(Long.MAX_VALUE))
                instanceof OrderSearch.Ordered)
        .as("%s", history)
        .isEqualTo(semantics.shortcut(ops).conflict() == null);
  }

  @ParameterizedTest
  @EnumSource
  void longCorrectHistoriesPass(Workload workload) {
    History history =
        workload.history(
            new Random(1),
            2_000,
            workload != Workload.KV && workload != Workload.SET && workload != Workload.COUNTER,
            0);
    assertThat(Linearizability.of(Model.named(workload.model)).check(history))
        .isEqualTo(Finding.passed());
  }
}
