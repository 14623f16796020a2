package dev.orrery.check.history;

import static java.util.Objects.requireNonNull;

import dev.orrery.check.history.RegisterSemantics.Access;
import dev.orrery.check.history.RegisterSemantics.Kind;
import dev.orrery.check.internal.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides a text that is put and appended to, when no piece written is the start of another.
 *
 * <p>A read then splits into pieces in one way only, which tells what each append followed. Such an
 * append is a compare-and-set from the piece before it to its own. One that nobody saw acts like a
 * write of a value that nobody reads. That leaves a problem for {@link UniqueWrites}.
 */
final class UniqueAppends {
  /** Stands for the text before anything is written. */
  private static final int START = -1;

  /** The writers, sorted by their pieces. A piece is known by its place here. */
  private final List<Op<Access>> writers;

  private final String[] pieces;
  private final int[] previous;

  /** The read that showed what came before each piece. */
  private final List<@Nullable Op<Access>> shownBy;

  /** The piece last seen after each piece, at that piece's number plus one. It saves a search. */
  private final int[] guess;

  private UniqueAppends(List<Op<Access>> writers) {
    this.writers = writers;
    pieces = writers.stream().map(UniqueAppends::piece).toArray(String[]::new);
    shownBy = new ArrayList<>(Collections.nCopies(pieces.length, null));
    previous = new int[pieces.length];
    Arrays.fill(previous, Integer.MIN_VALUE);
    guess = new int[pieces.length + 1];
  }

  /** Null if reads might split in several ways, or there is more than get, put and append. */
  static @Nullable FastPathResult<Access> decide(@Nullable Object initial, List<Op<Access>> ops) {
    List<Op<Access>> writers = new ArrayList<>();
    for (Op<Access> op : ops) {
      Access access = op.effect();
      if (access.kind() == Kind.WRITE || access.kind() == Kind.APPEND) {
        if (!(access.written() instanceof String text) || text.isEmpty()) {
          return null;
        }
        writers.add(op);
      } else if (access.kind() != Kind.READ) {
        return null;
      }
    }
    writers.sort(Comparator.comparing(UniqueAppends::piece));
    for (int i = 1; i < writers.size(); i++) {
      if (piece(writers.get(i)).startsWith(piece(writers.get(i - 1)))) {
        return null;
      }
    }
    boolean startsEmpty = initial == null || initial.equals("");
    return startsEmpty ? new UniqueAppends(writers).translateAndDecide(initial, ops) : null;
  }

  private static String piece(Op<Access> writer) {
    return (String) requireNonNull(writer.effect().written());
  }

  private FastPathResult<Access> translateAndDecide(
      @Nullable Object initial, List<Op<Access>> ops) {
    List<Op<Access>> translated = new ArrayList<>(ops.size());
    for (Op<Access> op : ops) {
      if (op.effect().kind() == Kind.READ) {
        Conflict<Access> conflict = addRead(op, initial, translated);
        if (conflict != null) {
          return new FastPathResult<>(conflict);
        }
      }
    }
    for (int i = 0; i < pieces.length; i++) {
      Op<Access> writer = writers.get(i);
      boolean follows = writer.effect().kind() == Kind.APPEND && shownBy.get(i) != null;
      translated.add(
          writer.with(
              follows ? new Access(Kind.CAS, previous[i], i) : new Access(Kind.WRITE, null, i)));
    }
    return requireNonNull(UniqueWrites.decide(START, translated)).among(ops);
  }

  private @Nullable Conflict<Access> addRead(
      Op<Access> read, @Nullable Object initial, List<Op<Access>> translated) {
    Object seen = read.effect().seen();
    int last = START;
    if (!Objects.equals(seen, initial)) {
      if (!(seen instanceof String text) || text.isEmpty()) {
        return impossible(read, "No operation writes " + Values.text(seen) + ".");
      }
      for (int at = 0; at < text.length(); at += pieces[last].length()) {
        int piece = pieceAt(text, at, last);
        if (piece < 0 || (at > 0 && writers.get(piece).effect().kind() != Kind.APPEND)) {
          return impossible(
              read,
              "No operation appends " + Values.text(text.substring(at)) + ", or a start of it.");
        }
        if (previous[piece] == Integer.MIN_VALUE) {
          previous[piece] = last;
          shownBy.set(piece, read);
        } else if (previous[piece] != last) {
          return inTwoPlaces(piece, read);
        }
        last = piece;
      }
    }
    translated.add(read.with(new Access(Kind.READ, last, null)));
    return null;
  }

  /** The piece that stands in the text at an offset, or -1. */
  private int pieceAt(String text, int offset, int before) {
    if (text.startsWith(pieces[guess[before + 1]], offset)) {
      return guess[before + 1];
    }
    int found = Arrays.binarySearch(pieces, text.substring(offset));
    int floor = found >= 0 ? found : -found - 2;
    if (floor < 0 || !text.startsWith(pieces[floor], offset)) {
      return -1;
    }
    guess[before + 1] = floor;
    return floor;
  }

  private static Conflict<Access> impossible(Op<Access> read, String why) {
    return Conflict.exact(why, List.of(read), List.of());
  }

  private Conflict<Access> inTwoPlaces(int piece, Op<Access> read) {
    Op<Access> first = requireNonNull(shownBy.get(piece));
    List<Op<Access>> reads = first.equals(read) ? List.of(read) : List.of(first, read);
    List<Op<Access>> scope = new ArrayList<>(reads);
    for (Op<Access> writer : writers) {
      if (reads.stream().anyMatch(r -> String.valueOf(r.effect().seen()).contains(piece(writer)))) {
        scope.add(writer);
      }
    }
    String why = Values.text(pieces[piece]) + " is appended once, yet is seen in two places.";
    return new Conflict<>(reads, scope, why, false);
  }
}
