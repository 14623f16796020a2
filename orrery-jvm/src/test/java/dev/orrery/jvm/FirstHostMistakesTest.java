package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.junit.InHostJvm;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The mistakes of a first test of hosts are named, where they could easily be a quiet pass. */
@InHostJvm
class FirstHostMistakesTest {
  private static void lookUpAndGiveUp() {
    try {
      System.out.println(InetAddress.getAllByName("sever").length);
    } catch (UnknownHostException e) {
      System.exit(1);
    }
  }

  @Test
  void aPassShowsAMistypedNameAndAFailedExit() {
    Result result =
        Runs.of(world -> world.host("a", FirstHostMistakesTest::lookUpAndGiveUp), 3).run();
    assertThat(result.text())
        .contains(
            "noticed   a looked up 'sever', which is no host, in 3 runs",
            "noticed   a exited with status 1, in 3 runs");
  }

  @Test
  void aLongIsNotQuietlyUnequalToAnInteger() {
    Result result =
        Runs.of(
                world -> {
                  var host = world.host("a", () -> Runs.publish("count", 2L));
                  world.always("never two", () -> !host.state().has("count", 2));
                },
                1)
            .run();
    assertThat(result.verdict()).isEqualTo(Verdict.ERROR);
    assertThat(result.reason()).contains("published as Long");
  }

  private static void throwPastALibrarysHandler(boolean inMain) throws InterruptedException {
    Thread.setDefaultUncaughtExceptionHandler((_, thrown) -> System.out.println(thrown));
    Runnable failing = () -> System.out.println(Integer.parseInt("x".repeat(2)));
    if (inMain) {
      failing.run();
    }
    Thread.ofPlatform().start(failing).join();
  }

  @Test
  void aDefaultHandlerHidesNothing() {
    assertThat(
            Runs.finds(world -> world.host("a", () -> throwPastALibrarysHandler(true)), 1)
                .property())
        .isEqualTo("no uncaught exception");
    assertThat(
            Runs.passes(world -> world.host("a", () -> throwPastALibrarysHandler(false)), 1).text())
        .contains("a left a java.lang.NumberFormatException to its default exception handler");
  }

  record Sorted(SortedMap<Integer, String> entries) {}

  record Queued(ArrayDeque<String> entries) {}

  @Test
  void aRecordThatCannotLeaveIsAnErrorAndNoViolation() {
    Runs.passes(
        world -> {
          var host =
              world.host("a", () -> Runs.publish("log", new Sorted(new TreeMap<>(Map.of(1, "x")))));
          world.eventually("it arrives", () -> host.state().value("log", Sorted.class).isPresent());
        },
        1);
    assertThat(Runs.errs(() -> Runs.publish("log", new Queued(new ArrayDeque<>()))).reason())
        .contains("declare its collections as List");
  }
}
