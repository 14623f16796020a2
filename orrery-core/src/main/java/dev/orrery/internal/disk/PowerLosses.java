package dev.orrery.internal.disk;

import dev.orrery.Choices;
import dev.orrery.internal.util.values.Rng;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The different disks that a power loss can leave, each as the draws that lead to it.
 *
 * @param outcomes first the one that loses all that was not synced, then the one that keeps it
 * @param sampled whether there are, or may be, more
 */
public record PowerLosses(List<List<Long>> outcomes, boolean sampled) {
  /** Many series of draws leave the same disk, so this many are tried for each outcome wanted. */
  private static final int TRIES_PER_OUTCOME = 16;

  /** Gives set draws and then asks another source, and notes all that it gave. */
  private static final class Draws implements Choices {
    final List<Long> given = new ArrayList<>();
    private final List<Long> bounds = new ArrayList<>();
    private final List<Long> set;
    private final Choices rest;

    Draws(List<Long> set, Choices rest) {
      this.set = set;
      this.rest = rest;
    }

    @Override
    public long nextLong(long bound) {
      long draw = given.size() < set.size() ? set.get(given.size()) : rest.nextLong(bound);
      given.add(draw);
      bounds.add(bound);
      return draw;
    }

    /** The start of the next series, counting as an odometer does; null after the last. */
    @Nullable List<Long> successor() {
      for (int i = given.size() - 1; i >= 0; i--) {
        if (given.get(i) + 1 < bounds.get(i)) {
          List<Long> next = new ArrayList<>(given.subList(0, i));
          next.add(given.get(i) + 1);
          return next;
        }
      }
      return null;
    }
  }

  /** Every outcome of a power loss on this image if there are at most so many, or else a sample. */
  public static PowerLosses of(Image image, int most, long seed) {
    Map<Long, List<Long>> found = new LinkedHashMap<>();
    Draws draws = attempt(image, new Draws(List.of(), bound -> 0), found);
    List<Long> next = draws.successor();
    if (next != null) {
      attempt(image, new Draws(List.of(), bound -> Math.min(1, bound - 1)), found);
    }
    Map<Long, List<Long>> extremes = new LinkedHashMap<>(found);
    long tries = (long) TRIES_PER_OUTCOME * most;
    for (long i = 0; i < tries && next != null && found.size() <= most; i++) {
      next = attempt(image, new Draws(next, bound -> 0), found).successor();
    }
    if (next == null && found.size() <= most) {
      return new PowerLosses(List.copyOf(found.values()), false);
    }
    // Counting varies only the last draws, so it is no fair sample.
    Rng random = new Rng(seed);
    for (long i = 0; i < tries && extremes.size() < most; i++) {
      attempt(image, new Draws(List.of(), random), extremes);
    }
    return new PowerLosses(extremes.values().stream().limit(most).toList(), true);
  }

  private static Draws attempt(Image image, Draws draws, Map<Long, List<Long>> found) {
    Image after = image.copy();
    after.losePower(draws);
    found.putIfAbsent(after.fingerprint(), draws.given);
    return draws;
  }
}
