package dev.orrery.internal.states;

import dev.orrery.internal.values.Mix;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The states that follow one, built side by side in one array that is used again and again. */
public final class Successors {
  private final Scope scope;
  private final Items items;
  private final @Nullable Symmetry symmetry;
  private int[] data = new int[1024];
  private int[] starts = new int[65];
  private long[] prints = new long[64];
  private int count;

  /** Where the state being built ends. */
  private int end;

  Successors(Scope scope, Items items, @Nullable Symmetry symmetry) {
    this.scope = scope;
    this.items = items;
    this.symmetry = symmetry;
  }

  public int count() {
    return count;
  }

  /** The array in which state {@code i} lies from {@code start(i)} to {@code start(i + 1)}. */
  public int[] data() {
    return data;
  }

  public int start(int index) {
    return starts[index];
  }

  /** The fingerprints, in the first {@link #count()} places. */
  public long[] prints() {
    return prints;
  }

  public int[] get(int index) {
    return Arrays.copyOfRange(data, starts[index], starts[index + 1]);
  }

  void clear() {
    count = 0;
  }

  /**
   * The sum of the fingerprints of a state's items. A successor's differs from it in a few terms.
   */
  long sumOf(int[] state, int length) {
    long[] itemPrints = items.prints();
    long total = 0;
    for (int i = 0; i < length; i++) {
      total += itemPrints[state[i]];
    }
    return total;
  }

  /** Starts a copy of a state, without the letter at one place, and with room for more. */
  void begin(int[] state, int length, long stateSum, int without, int room) {
    int start = starts[count];
    prints[count] = without < 0 ? stateSum : stateSum - items.prints()[state[without]];
    if (start + length + room >= data.length) {
      data = Arrays.copyOf(data, 2 * (start + length + room));
    }
    if (without < 0) {
      System.arraycopy(state, 0, data, start, length);
      end = start + length;
    } else {
      System.arraycopy(state, 0, data, start, without);
      System.arraycopy(state, without + 1, data, start + without, length - without - 1);
      end = start + length - 1;
    }
  }

  void set(int place, int id) {
    set(count, place, id);
  }

  void set(int index, int place, int id) {
    long[] itemPrints = items.prints();
    prints[index] += itemPrints[id] - itemPrints[data[starts[index] + place]];
    data[starts[index] + place] = id;
  }

  /** Puts a letter in its place: behind those of lower or equal rank. */
  void send(int letter) {
    long[] ranks = items.ranks();
    int first = starts[count] + scope.lettersAt;
    int place = end;
    while (place > first && ranks[data[place - 1]] > ranks[letter]) {
      place--;
    }
    if (place == first || data[place - 1] != letter || !Letter.lingers(ranks[letter])) {
      System.arraycopy(data, place, data, place + 1, end - place);
      data[place] = letter;
      prints[count] += items.prints()[letter];
      end++;
    }
  }

  void empty(Lane lane) {
    long[] ranks = items.ranks();
    int kept = starts[count] + scope.lettersAt;
    for (int i = kept; i < end; i++) {
      if (Letter.laneOf(ranks[data[i]]) != lane.index()) {
        data[kept++] = data[i];
      } else {
        prints[count] -= items.prints()[data[i]];
      }
    }
    end = kept;
  }

  void end() {
    if (++count == prints.length) {
      prints = Arrays.copyOf(prints, 2 * count);
      starts = Arrays.copyOf(starts, 2 * count + 1);
    }
    starts[count] = end;
  }

  /**
   * Turns the sums into fingerprints, once the states are complete. Without order or symmetry they
   * are the same.
   */
  void seal() {
    for (int i = 0; i < count && (symmetry != null || scope.hasOrderedLinks); i++) {
      prints[i] =
          symmetry == null
              ? prints[i] + orderOf(starts[i], starts[i + 1])
              : symmetry.print(data, starts[i], starts[i + 1]);
    }
  }

  private long orderOf(int from, int to) {
    long[] itemPrints = items.prints();
    long[] ranks = items.ranks();
    long sum = 0;
    for (int i = from + scope.lettersAt + 1, place = 0; i < to; i++) {
      place = placeInLane(ranks[data[i - 1]], place, ranks[data[i]]);
      sum += itemPrints[data[i]] * (weight(place) - 1);
    }
    return sum;
  }

  /**
   * How many ordered letters are ahead of one, given the rank and the place of the letter before
   * it.
   */
  static int placeInLane(long rankBefore, int placeBefore, long rank) {
    return rank == rankBefore && Letter.isOrdered(rank) ? placeBefore + 1 : 0;
  }

  /** Makes the place of an ordered letter count. */
  static long weight(int place) {
    return Mix.scramble(place) | 1;
  }
}
