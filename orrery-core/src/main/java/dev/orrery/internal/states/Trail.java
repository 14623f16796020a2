package dev.orrery.internal.states;

import dev.orrery.internal.world.Failure;
import java.util.List;

/**
 * A way through the graph.
 *
 * @param loopsFrom how many of the moves lie before a loop that the rest make, or -1
 */
public record Trail(Start start, List<Move> moves, Failure failure, int loopsFrom) {
  /** One that ends where something breaks. */
  public Trail(Start start, List<Move> moves, Failure failure) {
    this(start, List.copyOf(moves), failure, -1);
  }
}
