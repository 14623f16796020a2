package dev.orrery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.run.Simulation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One seed gives one hash, wherever it runs. */
class SameHashTest {
  /**
   * It changes with the draws of the search, and with what is hashed. Stored seeds change meaning
   * with it.
   */
  private static final String PINNED = "e6d5166ad1c02171";

  enum Mood {
    IDLE,
    BUSY
  }

  record Rumour(String title, double weight, Mood mood, Set<Integer> heard) {}

  static final class Gossip implements Node<Rumour> {
    private final Set<Integer> heard = new HashSet<>();

    @Override
    public void onStart(Context<Rumour> context) {
      context.setTimer("talk", ofMillis(50), ofMillis(500));
    }

    @Override
    public void onTimer(Context<Rumour> context, String timer) {
      heard.add(context.random().nextInt(20));
      context.disk().append("Diary", new byte[] {(byte) heard.size()});
      double weight = context.wallClock().toEpochMilli() / 7.0;
      context.broadcast(new Rumour("TITLE", weight, Mood.IDLE, Set.copyOf(heard)));
      onStart(context);
    }

    @Override
    public void onMessage(Context<Rumour> context, NodeId from, Rumour rumour) {
      heard.addAll(rumour.heard());
    }
  }

  private static String hash(int workers) {
    Subject subject =
        Subject.of(
            "gossip",
            world -> {
              world.nodes("n", world.vary("nodes", 2, 4, ""), Gossip::new);
              world.network(Link.unordered().loss(0.1).duplication(0.1));
              world.allow(
                  Fault.partition(),
                  Fault.clog(),
                  Fault.powerLoss(),
                  Fault.pause(),
                  Fault.clockStep(),
                  Fault.clockDrift(0.01));
              world.phases(ofSeconds(3), ofSeconds(1));
            });
    return Simulation.of(subject).seed(1).runs(300).workers(workers).run().hash();
  }

  public static void main(String[] args) {
    System.out.print(hash(2));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void withAnyNumberOfWorkers(int workers) {
    assertThat(hash(workers)).isEqualTo(PINNED);
  }

  /** The JDK that runs Maven is 17 in CI, while the tests run on 25. */
  @Test
  void onMavensOwnJdkInATurkishLocale() throws IOException {
    Path java =
        Path.of(
            System.getProperty("orrery.mavenJavaHome", System.getProperty("java.home")),
            "bin",
            "java");
    Process child =
        new ProcessBuilder(
                java.toString(),
                "-Duser.language=tr",
                "-Duser.country=TR",
                "-Duser.timezone=Asia/Kathmandu",
                "-cp",
                System.getProperty("java.class.path"),
                SameHashTest.class.getName())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(child.getInputStream().readAllBytes(), UTF_8)).isEqualTo(PINNED);
  }
}
