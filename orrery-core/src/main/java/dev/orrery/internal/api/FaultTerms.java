package dev.orrery.internal.api;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@code Fault}. The engine's {@code FaultRule} describes each.
 *
 * @param <N> the API's type for the name of a node
 */
public record FaultTerms<N>(
    StandardFault kind,
    @Nullable List<N> on,
    Duration shortest,
    @Nullable Duration longest,
    long size,
    OptionalInt atMost,
    @Nullable Class<?> after,
    @Nullable Predicate<N> when) {}
