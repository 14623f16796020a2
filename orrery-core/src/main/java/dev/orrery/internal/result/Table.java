package dev.orrery.internal.result;

import dev.orrery.internal.util.values.Text;
import java.util.List;

/** Rows of text in aligned columns. */
public final class Table {
  private Table() {}

  /** One line for each row. Cells are escaped, so none can break its line. */
  public static List<String> lines(List<List<String>> rows) {
    List<List<String>> safe =
        rows.stream().map(row -> row.stream().map(Text::escape).toList()).toList();
    int[] widths = new int[safe.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : safe) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    return safe.stream().map(row -> line(row, widths)).toList();
  }

  private static String line(List<String> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < row.size(); i++) {
      line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
    }
    return line.toString().stripTrailing();
  }
}
