package dev.orrery.check.history;

import java.util.AbstractList;
import java.util.RandomAccess;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The values of EDN that JSON lacks. */
final class Edn {
  private Edn() {}

  /** A keyword, symbol or character, which its prefix tells apart. */
  record Name(String prefix, String name) {
    @Override
    public String toString() {
      return prefix + name;
    }
  }

  /** A ratio, pattern or other value that is only compared, as it is written. */
  record Literal(String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  /** A vector or list. A long history has tens of millions, so each is no more than its array. */
  static final class Items extends AbstractList<@Nullable Object> implements RandomAccess {
    private final @Nullable Object[] items;

    Items(@Nullable Object[] items) {
      this.items = items;
    }

    @Override
    public @Nullable Object get(int index) {
      return items[index];
    }

    @Override
    public int size() {
      return items.length;
    }

    @Override
    public void forEach(Consumer<? super @Nullable Object> action) {
      for (Object item : items) {
        action.accept(item);
      }
    }

    @Override
    public @Nullable Object set(int index, @Nullable Object item) {
      Object before = items[index];
      items[index] = item;
      return before;
    }
  }

  /** A map that Clojure printed and cannot read. It does harm only where its value is needed. */
  record BrokenMap() {
    static final String CAUSE = "a map has a key twice, or a key without a value";
  }

  /** The text of a field that names something, whether it is a keyword or a string. */
  static String name(@Nullable Object value) {
    return value instanceof Name name ? name.name : String.valueOf(value);
  }
}
