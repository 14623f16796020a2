package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import com.antithesis.sdk.Assert;
import dev.orrery.Result;
import dev.orrery.SystemDefinition;
import dev.orrery.ThisHost;
import dev.orrery.Verdict;
import dev.orrery.junit.InHostJvm;
import java.util.List;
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

  @Test
  void numbersAreComparedAsTheSdkComparesThem() {
    Runs.finds(
        world -> world.host("a", () -> Assert.alwaysGreaterThan(Double.NaN, 0.0, "above", null)),
        1);
    Runs.passes(
        world ->
            world.host("a", () -> Assert.alwaysGreaterThanOrEqualTo(-0.0, 0.0, "not below", null)),
        1);
  }

  /** No host ever loads it. */
  static final class Recovery implements Runnable {
    @Override
    public void run() {
      Assert.always(true, "it recovers well", null);
      Assert.alwaysOrUnreachable(true, "it may recover", null);
      Assert.reachable("it recovers", null);
    }
  }

  @Test
  void whatMustBeMetAndNeverIsMakesASearchInconclusive() {
    Result result =
        Runs.of(
                world ->
                    world.host(
                        "a",
                        () -> {
                          if (ThisHost.get().starts() > 1) {
                            Thread.ofPlatform().start(new Recovery());
                          }
                        }),
                3)
            .run();
    assertThat(result.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.reason())
        .contains("'it recovers well' is never reached", "runs: it recovers")
        .doesNotContain("it may recover");
  }

  private static Verdict raw(boolean holds, boolean hit) {
    return Runs.of(
            world ->
                world.host(
                    "a",
                    () ->
                        Assert.rawAssert(
                            Assert.AssertType.Always,
                            "Always",
                            "C",
                            "f",
                            "C.java",
                            1,
                            1,
                            "id",
                            holds,
                            "raw",
                            null,
                            hit,
                            true)),
            1)
        .run()
        .verdict();
  }

  @Test
  void aRawAssertionIsDeclaredOrMet() {
    assertThat(List.of(raw(true, true), raw(false, true), raw(true, false)))
        .containsExactly(Verdict.PASSED, Verdict.VIOLATED, Verdict.INCONCLUSIVE);
  }
}
