package dev.orrery.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.junit.InHostJvm;
import java.net.InetAddress;
import java.net.UnknownHostException;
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
}
