package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import com.antithesis.sdk.Assert;
import dev.orrery.Result;
import dev.orrery.SystemDefinition;
import dev.orrery.junit.InHostJvm;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Calls to the released SDK's assertions are properties. */
@InHostJvm
class AntithesisTest {
  private static SystemDefinition drawing(int limit) {
    return world ->
        world.host(
            "a",
            () -> {
              int drawn = new Random().nextInt(4);
              Assert.sometimes(drawn == 0, "it draws zero", null);
              Assert.reachable("it draws", null);
              Assert.always(drawn < limit, "it is small", null);
            });
  }

  @Test
  void alwaysBreaksAndNamesItsCaller() {
    Result result = Runs.finds(drawing(3), 100);
    assertThat(result.property()).isEqualTo("it is small");
    assertThat(result.reason()).contains("AntithesisTest.java:");
  }

  @Test
  void sometimesIsCounted() {
    Result result = Runs.passes(drawing(4), 100);
    assertThat(result.figures().at("/reached/it draws").asInt()).isEqualTo(100);
    assertThat(result.figures().at("/reached/it draws zero").asInt()).isBetween(1, 99);
  }

  @Test
  void unreachableCodeThatIsReachedBreaks() {
    assertThat(
            Runs.finds(world -> world.host("a", () -> Assert.unreachable("not here", null)), 1)
                .property())
        .isEqualTo("not here");
  }
}
