package dev.orrery.cases;

import static dev.orrery.cases.Cases.broke;
import static dev.orrery.cases.Cases.named;
import static dev.orrery.cases.Cases.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.junit.InHostJvm;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the harnesses work around by default still happens without the workaround. */
@InHostJvm
@Tag("long")
class FindingsTest {
  @Test
  void zooKeeperDoesNotStartAfterAPowerLoss() {
    Result result =
        search(named("zookeeper", "repair=no", "tolerates=1", "log=warn"), 100)
            .withoutShrinking()
            .run();
    assertThat(broke("no uncaught exception", result).trace().entries())
        .anyMatch(entry -> entry.notes().toString().contains("Unable to load database on disk"));
  }

  @ParameterizedTest
  @CsvSource({"disk=reordering, File corrupted", "create=in-place, Reading from file"})
  void h2DoesNotReopen(String setting, String complaint) {
    Result result = search(named("h2", setting), 1000).withoutShrinking().run();
    assertThat(broke("no uncaught exception", result).reason()).contains(complaint);
  }
}
