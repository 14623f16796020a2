package dev.orrery.examples.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Exploration;
import dev.orrery.run.Simulation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BanksTest {
  private static final Subject BANKS = Subject.of("snapshot", Banks::define);

  @Test
  void snapshotsAreExact() {
    Result result = Simulation.of(BANKS).seed(1).runs(100).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    assertThat(result.text()).contains("snapshots overlap");
  }

  @Test
  @Tag("long")
  void snapshotsAreExactInALongCampaign() {
    Result result = Simulation.of(BANKS).seed(1).runs(100_000).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void withoutTheSequencerAChannelLogIsWrong(long seed) {
    assertShortMismatch(Simulation.of(BANKS.with("sequencer", "false")).seed(seed).run());
  }

  @Test
  void everyOrderWithADuplicateIsExact() {
    Result result = Exploration.of(BANKS.with("losses", "0")).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    assertThat(result.text()).contains("reached   a snapshot catches money in flight");
  }

  @Test
  @Tag("long")
  void everyOrderWithALossAsWellIsExact() {
    Result result = Exploration.of(BANKS).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
  }

  @Test
  void anExhaustiveSearchFindsTheWrongChannelLogToo() {
    assertShortMismatch(Exploration.of(BANKS.with("sequencer", "false")).run());
  }

  private static void assertShortMismatch(Result result) {
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.reason()).contains("channel-log mismatch");
    assertThat(result.figure("steps")).as(result.text()).isLessThanOrEqualTo(10);
  }
}
