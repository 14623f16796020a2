package dev.orrery.internal.runs.clock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.spi.Failure;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class MarginTest {
  private static final long UNIT = 10;
  private static final List<ClockShift> LADDER =
      Stream.of(10L, 333L, 20_000L).map(ClockShift.Kind.BACK::of).toList();

  @Property(tries = 300, seed = "1")
  void bisectionAgreesWithTryingEverySize(
      @ForAll @Size(min = 1, max = 6) List<@IntRange(min = 1, max = 30_000) Integer> thresholds) {
    Margin.Trial trial =
        (place, shift) ->
            shift.size() < thresholds.get(place)
                ? Optional.empty()
                : Optional.of(new ClockFailure("n", shift, place, "", Failure.violation("p", "")));
    Function<ClockShift, List<ClockFailure>> everywhere =
        shift ->
            IntStream.range(0, thresholds.size())
                .boxed()
                .flatMap(place -> trial.again(place, shift).stream())
                .toList();

    Margin found = Margin.climb("n", LADDER, everywhere, new Margin.Precision(UNIT, 0), trial);

    Optional<ClockFailure> slowly =
        LongStream.rangeClosed(1, 20_000)
            .filter(size -> size % UNIT == 0 || size == 333)
            .boxed()
            .flatMap(size -> everywhere.apply(ClockShift.Kind.BACK.of(size)).stream())
            .findFirst();
    assertThat(found.clockFailure()).isEqualTo(slowly.orElse(null));
    assertThat(everywhere.apply(found.tolerated())).isEmpty();
  }
}
