package dev.orrery.internal.result;

import dev.orrery.internal.util.values.Text;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Shortens a long text to those of its items that matter, where a plain cut would keep its start.
 */
final class Excerpt {
  private static final String GAP = "... ";
  private static final Pattern AFTER_ITEM = Pattern.compile("(?<=[;,] )");

  /** Its first group of digits tells one from another. */
  private static final Pattern UUID =
      Pattern.compile("(\\p{XDigit}{8})(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private Excerpt() {}

  /** The text in at most so many characters, with the items of most worth, and then the first. */
  static String of(String text, int width, ToDoubleFunction<String> worth) {
    return excerpt(text, width, worth, true);
  }

  /** A value by the items that another lacks, if it is too long to be shown whole. */
  static String against(String text, String other, int width) {
    Set<String> known = new HashSet<>(items(withShortIds(other)));
    return excerpt(text, width, item -> known.contains(item) ? 0 : 1, false);
  }

  /** A change of a value, such as {@code ... b=1, ... -> ... b=2, ...}. */
  static String change(String before, String after, int width) {
    String from = against(before, after, before.length() <= width ? width : width * 2 / 3);
    String to = against(after, before, width);
    if (against(before, after, width).equals(to) && !before.equals(after)) {
      // They differ inside one long item, or in their order alone.
      int start = Math.max(0, commonStart(before, after) - width / 3);
      from = (start > 0 ? "..." : "") + Text.clip(before.substring(start), width);
      to = (start > 0 ? "..." : "") + Text.clip(after.substring(start), width);
    }
    return (from.isEmpty() ? "none" : from) + " -> " + (to.isEmpty() ? "none" : to);
  }

  /** How many items two texts have in common. */
  static long likeness(String one, String other) {
    Set<String> items = new HashSet<>(items(one));
    return items(other).stream().filter(items::contains).count();
  }

  static String withShortIds(String text) {
    return UUID.matcher(text).replaceAll("$1");
  }

  private static String excerpt(
      String whole, int width, ToDoubleFunction<String> worth, boolean fills) {
    String text = whole.length() <= width ? whole : withShortIds(whole);
    if (text.length() <= width) {
      return text;
    }
    List<String> items = items(text);
    double[] worths = items.stream().mapToDouble(worth).toArray();
    BitSet kept = new BitSet();
    IntStream.range(0, items.size())
        .filter(i -> worths[i] > 0)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -worths[i]))
        .limit(width)
        .forEach(i -> keepIfItFits(items, kept, i, width));
    String start = Text.clip(text, width);
    if (kept.isEmpty() || (fills && kept.stream().allMatch(i -> start.contains(items.get(i))))) {
      return start;
    }
    int next = 0;
    while (fills
        && next < items.size()
        && (kept.get(next) || keepIfItFits(items, kept, next, width))) {
      next++;
    }
    return join(items, kept);
  }

  private static boolean keepIfItFits(List<String> items, BitSet kept, int item, int width) {
    kept.set(item);
    kept.set(item, join(items, kept).length() <= width);
    return kept.get(item);
  }

  private static String join(List<String> items, BitSet kept) {
    StringBuilder text = new StringBuilder();
    kept.stream()
        .forEach(i -> text.append(i > 0 && !kept.get(i - 1) ? GAP : "").append(items.get(i)));
    return text.append(kept.get(items.size() - 1) ? "" : GAP).toString().stripTrailing();
  }

  private static List<String> items(String text) {
    return List.of(AFTER_ITEM.split(text));
  }

  private static int commonStart(String one, String other) {
    return Arrays.mismatch(one.toCharArray(), other.toCharArray());
  }
}
