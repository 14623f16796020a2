package dev.orrery.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Seeds;
import dev.orrery.internal.util.input.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class FuzzTest {
  private static final Path CRASHES = Path.of("target", "fuzz");
  private static final Duration HANG = Duration.ofSeconds(60);

  @ParameterizedTest
  @FieldSource("dev.orrery.formats.Samples#ALL")
  void survivesSeededDamage(Sample sample) throws Exception {
    fuzz(sample, 1, inputs -> inputs < 100);
  }

  /** The properties {@code orrery.time} and {@code orrery.seed} apply to each sample. */
  @Tag("long")
  @ParameterizedTest
  @FieldSource("dev.orrery.formats.Samples#ALL")
  void survivesTenMinutes(Sample sample) throws Exception {
    String given = System.getProperty("orrery.seed");
    long seed = given == null ? Seeds.fresh() : Seeds.parse(given);
    Duration time = Durations.parse(System.getProperty("orrery.time", "10m"));
    long end = System.nanoTime() + time.toNanos();
    Fuzzer.Report report = fuzz(sample, seed, _ -> System.nanoTime() - end < 0);
    System.out.printf(
        "%-18s %,5d s, seed %s: %,9d inputs, %,8d of them read%n",
        sample, time.toSeconds(), Seeds.format(seed), report.inputs(), report.accepted());
  }

  private static Fuzzer.Report fuzz(Sample sample, long seed, LongPredicate goOn) throws Exception {
    assertThat(Runtime.getRuntime().maxMemory()).as("the heap").isLessThanOrEqualTo(256 << 20);
    Fuzzer.Report report = new Fuzzer(sample, seed, CRASHES.resolve(sample.name()), HANG).run(goOn);
    assertThat(report.crashes())
        .withFailMessage("seed %s:%n%s", Seeds.format(seed), String.join("\n", report.crashes()))
        .isEmpty();
    assertThat(report.accepted())
        .as("inputs read and not refused")
        .isBetween(1L, report.inputs() - 1);
    return report;
  }

  @Test
  void noticesACrash(@TempDir Path folder) throws Exception {
    Sample careless = new Sample("v1/history", place -> "" + Long.parseLong(place.toString()), "");
    assertThat(new Fuzzer(careless, 1, folder, HANG).run(inputs -> inputs < 3).crashes())
        .singleElement()
        .asString()
        .contains("NumberFormatException");
  }

  @Test
  void noticesAHang() throws Exception {
    CountDownLatch never = new CountDownLatch(1);
    Function<Path, String> stuck =
        _ -> {
          try {
            never.await();
            return "";
          } catch (InterruptedException e) {
            throw new IllegalStateException(e);
          }
        };
    Fuzzer fuzzer =
        new Fuzzer(
            new Sample("v1/history", stuck, ""), 1, CRASHES.resolve("stuck"), Duration.ofMillis(1));
    assertThat(fuzzer.run(_ -> true).crashes()).singleElement().asString().contains("no answer");
  }
}
