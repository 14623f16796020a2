package dev.orrery.internal.result;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.trace.Trace;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Result} as typed data, which is what every driver and check returns. {@link ResultText}
 * makes its text and {@link ResultJson} its JSON, and nothing reads either back. It is immutable:
 * each method that adds to it returns another.
 */
public final class Outcome extends Result {
  /**
   * All of an outcome but its trace. As JSON it can go to another JVM.
   *
   * @param title what the headline is about: the broken property, or else the system or file
   * @param totals a few figures in words, for the headline
   * @param figures at most one of each class
   */
  public record Body(
      Verdict verdict,
      @Nullable String property,
      String reason,
      String title,
      String totals,
      @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) List<Section> sections,
      @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) List<Figures> figures) {
    public Body {
      sections = List.copyOf(sections);
      Map<Class<?>, Figures> latest = new LinkedHashMap<>();
      figures.forEach(group -> latest.put(group.getClass(), group));
      figures = List.copyOf(latest.values());
    }
  }

  private final Body body;
  private final @Nullable Trace trace;

  public Outcome(Body body, @Nullable Trace trace) {
    this.body = body;
    this.trace = trace;
  }

  /** An outcome that has only its headline so far. */
  public static Outcome headed(Verdict verdict, String title, String totals) {
    return new Outcome(new Body(verdict, null, "", title, totals, List.of(), List.of()), null);
  }

  /** The data behind a result. */
  public static Outcome of(Result result) {
    return (Outcome) result;
  }

  /** This outcome with a property and a reason, which its text shows only in a section. */
  public Outcome because(@Nullable String property, String reason) {
    return new Outcome(
        new Body(
            body.verdict, property, reason, body.title, body.totals, body.sections, body.figures),
        trace);
  }

  public Outcome withTrace(@Nullable Trace other) {
    return new Outcome(body, other);
  }

  /** This outcome with more sections at the end of its text. */
  public Outcome showing(Section... more) {
    return having(concat(body.sections, List.of(more)), body.figures);
  }

  /**
   * This outcome with more figures. Each takes the place of any of its class, or else goes last.
   */
  public Outcome with(Figures... more) {
    return with(List.of(more));
  }

  public Outcome with(List<Figures> more) {
    return having(body.sections, concat(body.figures, more));
  }

  /** This outcome with figures before its own, which prevail. */
  public Outcome after(List<Figures> earlier) {
    return having(body.sections, concat(earlier, body.figures));
  }

  public Outcome without(Class<? extends Figures> type) {
    return having(
        body.sections, body.figures.stream().filter(group -> !type.isInstance(group)).toList());
  }

  public <T extends Figures> Optional<T> find(Class<T> type) {
    return Figures.find(body.figures, type);
  }

  public boolean has(Class<? extends Figures> type) {
    return find(type).isPresent();
  }

  public Body body() {
    return body;
  }

  @Override
  public Verdict verdict() {
    return body.verdict;
  }

  @Override
  public @Nullable String property() {
    return body.property;
  }

  @Override
  public String reason() {
    return body.reason;
  }

  @Override
  public @Nullable Trace trace() {
    return trace;
  }

  @Override
  public String hash() {
    return find(Figures.Hash.class).map(Figures.Hash::hash).orElse("");
  }

  @Override
  public String text() {
    return ResultText.of(body, trace);
  }

  @Override
  public ObjectNode figures() {
    return ResultJson.of(body.figures);
  }

  @Override
  public ObjectNode toJson() {
    return ResultJson.of(body);
  }

  private Outcome having(List<Section> sections, List<Figures> figures) {
    return new Outcome(
        new Body(
            body.verdict, body.property, body.reason, body.title, body.totals, sections, figures),
        trace);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
