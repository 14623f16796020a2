package dev.orrery.check.history;

import dev.orrery.BadInputException;
import dev.orrery.check.internal.Values;
import dev.orrery.evidence.History;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One value that is read, written, compared and set, or appended to. */
final class RegisterSemantics
    implements Semantics<RegisterSemantics.Cell, RegisterSemantics.Access> {
  /** The models that share these semantics, each with more functions than the one before. */
  enum Flavour {
    PLAIN("read and write"),
    CAS("read, write and cas"),
    KV("get, put, append, delete and cas");

    private final String functions;

    Flavour(String functions) {
      this.functions = functions;
    }
  }

  record Cell(@Nullable Object value) {}

  enum Kind {
    READ,
    /** A read whose result is unknown. */
    IGNORED,
    WRITE,
    CAS,
    /** A compare-and-set that found another value. */
    MISMATCH,
    APPEND
  }

  /** {@code seen} is what it read or compared with, and {@code written} what it stored. */
  record Access(Kind kind, @Nullable Object seen, @Nullable Object written) {
    boolean writes() {
      return kind == Kind.WRITE || kind == Kind.CAS || kind == Kind.APPEND;
    }

    boolean observes() {
      return kind == Kind.READ || kind == Kind.CAS || kind == Kind.MISMATCH;
    }
  }

  /** Stands for every value that no operation looks for. */
  enum Unseen {
    VALUE
  }

  private static final Cell UNSEEN = new Cell(Unseen.VALUE);

  private final Flavour flavour;
  private final Cell initial;

  RegisterSemantics(Flavour flavour, @Nullable Object initial) {
    this.flavour = flavour;
    this.initial = new Cell(Values.normal(initial));
  }

  @Override
  public Cell initial() {
    return initial;
  }

  @Override
  public RegisterSemantics startingAt(@Nullable Object value) {
    return new RegisterSemantics(flavour, value);
  }

  @Override
  public Access effect(History.Entry entry) {
    String function = entry.function();
    Object value = Values.normal(entry.value());
    if (function.equals("read") || function.equals("get")) {
      return entry.ending() == History.Ending.DONE
          ? new Access(Kind.READ, Values.normal(entry.result()), null)
          : new Access(Kind.IGNORED, null, null);
    } else if (function.equals("write") || function.equals("put")) {
      return new Access(Kind.WRITE, null, value);
    } else if (function.equals("cas") && flavour != Flavour.PLAIN) {
      return compareAndSet(entry, value);
    } else if (function.equals("delete") && flavour == Flavour.KV) {
      return new Access(Kind.WRITE, null, initial.value);
    } else if (function.equals("append") && flavour == Flavour.KV) {
      if (!(value instanceof String)) {
        throw new BadInputException("append takes text, not " + Values.text(value));
      }
      return new Access(Kind.APPEND, null, value);
    }
    throw Semantics.noSuchFunction(entry, flavour.functions);
  }

  private static Access compareAndSet(History.Entry entry, @Nullable Object value) {
    if (!(value instanceof List<?> pair) || pair.size() != 2) {
      throw new BadInputException("cas takes a list [expected, new], not " + Values.text(value));
    }
    Object result = entry.ending() == History.Ending.DONE ? entry.result() : null;
    if (result != null && !(result instanceof Boolean)) {
      throw new BadInputException("cas returns true or false, not " + Values.text(result));
    }
    return Boolean.FALSE.equals(result)
        ? new Access(Kind.MISMATCH, pair.get(0), null)
        : new Access(Kind.CAS, pair.get(0), pair.get(1));
  }

  @Override
  public @Nullable Cell apply(Cell state, Access access) {
    return switch (access.kind) {
      case IGNORED -> state;
      case READ -> Objects.equals(state.value, access.seen) ? state : null;
      case MISMATCH -> Objects.equals(state.value, access.seen) ? null : state;
      case WRITE -> new Cell(access.written);
      case CAS -> Objects.equals(state.value, access.seen) ? new Cell(access.written) : null;
      case APPEND -> state.equals(UNSEEN) ? state : new Cell(asText(state) + access.written);
    };
  }

  private static String asText(Cell state) {
    return Objects.toString(state.value, "");
  }

  @Override
  public boolean observes(Access access) {
    return access.observes();
  }

  @Override
  public boolean readsOnly(Access access) {
    return !access.writes();
  }

  @Override
  public String describe(Cell state) {
    return Values.text(state.value);
  }

  @Override
  public int weight(Cell state) {
    return state.value instanceof String text ? text.length() / Long.BYTES : 0;
  }

  @Override
  public @Nullable FastPathResult<Access> shortcut(List<Op<Access>> ops) {
    return hasAppends(ops)
        ? UniqueAppends.decide(initial.value, ops)
        : UniqueWrites.decide(initial.value, ops);
  }

  private boolean hasAppends(List<Op<Access>> ops) {
    return flavour == Flavour.KV && ops.stream().anyMatch(op -> op.effect().kind == Kind.APPEND);
  }

  /** A value matters only if something looks for it, or for text that starts with it. */
  @Override
  public Merging<Cell, Access> merging(List<Op<Access>> ops) {
    Set<@Nullable Object> sought = new HashSet<>();
    TreeSet<String> texts = new TreeSet<>();
    boolean appends = hasAppends(ops);
    for (Op<Access> op : ops) {
      if (op.effect().observes()) {
        sought.add(op.effect().seen);
        if (appends && op.effect().seen instanceof String text) {
          texts.add(text);
        }
      }
    }
    UnaryOperator<Cell> states =
        state -> sought.contains(state.value) || startsOne(state, texts) ? state : UNSEEN;
    return new Merging<>(
        states,
        access ->
            access.kind == Kind.WRITE || access.kind == Kind.CAS
                ? new Access(access.kind, access.seen, states.apply(new Cell(access.written)).value)
                : access);
  }

  private static boolean startsOne(Cell state, NavigableSet<String> texts) {
    if (texts.isEmpty() || state.equals(UNSEEN)) {
      return false;
    }
    String next = texts.ceiling(asText(state));
    return next != null && next.startsWith(asText(state));
  }

  @Override
  public boolean supplies(Access writer, Access reader) {
    if (!writer.writes() || !reader.observes()) {
      return false;
    }
    return writer.kind == Kind.APPEND
        ? reader.seen instanceof String text && text.endsWith(String.valueOf(writer.written))
        : Objects.equals(writer.written, reader.seen);
  }
}
