package dev.orrery.examples.wal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.World;
import dev.orrery.junit.Simulate;
import dev.orrery.run.CrashSweep;
import dev.orrery.run.Replay;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteAheadLogTest {
  @Simulate(crashSweep = true)
  void survivesEveryCrash(World world) {
    new WriteAheadLog().define(world);
  }

  @ParameterizedTest
  @CsvSource({
    "missing-sync, an acknowledged record is never lost, power loss after send Stored",
    "missing-directory-sync, an acknowledged record is never lost, power loss after send Stored",
    "unchecked-tail, the log holds only what was appended, power loss after write wal",
    "unsynced-recovery, an acknowledged record is never lost, then power loss after send Stored",
  })
  void theSweepFindsEachBugFromEverySeed(String bug, String property, String place) {
    Subject flawed = Subject.of("wal", new WriteAheadLog()).with("bug", bug);
    for (long seed = 1; seed <= 3; seed++) {
      Result result = CrashSweep.of(flawed).seed(seed).run();
      assertThat(result.property()).as(result.text()).isEqualTo(property);
      assertThat(result.figures().path("place").asText()).contains(place);
      assertThat(Replay.strict(flawed, result.trace()).hash()).isEqualTo(result.hash());
    }
  }
}
