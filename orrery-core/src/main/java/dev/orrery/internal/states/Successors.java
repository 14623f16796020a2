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

  /** Starts a copy of a state, without the letter at one place, and with room for more. */
  void begin(int[] state, int length, int without, int room) {
    int start = starts[count];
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
    data[starts[count] + place] = id;
  }

  /** Puts a letter in its place: behind those of lower or equal rank. */
  void send(int letter) {
    long[] ranks = items.ranks();
    int first = starts[count] + scope.lettersAt;
    int place = end;
    while (place > first && ranks[data[place - 1]] > ranks[letter]) {
      place--;
    }
    if (place == first || data[place - 1] != letter || !items.letter(letter).lingers) {
      System.arraycopy(data, place, data, place + 1, end - place);
      data[place] = letter;
      end++;
    }
  }

  void empty(Lane lane) {
    long[] ranks = items.ranks();
    int kept = starts[count] + scope.lettersAt;
    for (int i = kept; i < end; i++) {
      if (Letter.laneOf(ranks[data[i]]) != lane.index()) {
        data[kept++] = data[i];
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

  /** Works out the fingerprints, once the states are complete. */
  void seal() {
    long[] itemPrints = items.prints();
    long[] ranks = items.ranks();
    for (int i = 0; i < count; i++) {
      int from = starts[i];
      int to = starts[i + 1];
      prints[i] =
          symmetry == null ? print(from, to, itemPrints, ranks) : symmetry.print(data, from, to);
    }
  }

  /** A sum, since it need not wait for one item's part before it starts on the next. */
  private long print(int from, int to, long[] itemPrints, long[] ranks) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += itemPrints[data[i]];
    }
    for (int i = from + scope.lettersAt + 1, place = 0; scope.hasOrderedLinks && i < to; i++) {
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
