package dev.orrery.internal.result;

import dev.orrery.BadInputException;
import dev.orrery.Story;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.internal.util.values.Shape;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import org.jspecify.annotations.Nullable;

/**
 * Writes a counterexample as the Java source of a scenario, which fails in the same way and passes
 * once the bug is fixed.
 */
public final class JavaExport {
  /** Keeps each method far below the size that a class file allows. */
  private static final int STEPS_PER_METHOD = 300;

  /** A class file's pool of constants runs out not far beyond this. */
  private static final int MOST_STEPS = 15_000;

  /** By name, since its package depends on this one. */
  private static final String CATALOG = "dev.orrery.run.Catalog";

  private final Trace trace;
  private final StringBuilder source = new StringBuilder();

  private JavaExport(Trace trace) {
    this.trace = trace;
  }

  /**
   * The source of a class that implements {@link SystemDefinition}.
   *
   * @param className with its package, if it is to have one
   * @throws BadInputException if the name is not a class's, or the trace is too long for a class
   */
  public static String source(Trace trace, String className) {
    if (!SourceVersion.isName(className)) {
      throw new BadInputException("'" + className + "' is not the name of a Java class");
    } else if (trace.steps() > MOST_STEPS) {
      throw new BadInputException(
          "a trace of more than "
              + Text.count(MOST_STEPS, "step")
              + " does not fit in a Java class; pin it as a regression instead");
    }
    return new JavaExport(trace).write(className);
  }

  private String write(String className) {
    int dot = className.lastIndexOf('.');
    if (dot > 0) {
      line("package " + className.substring(0, dot) + ";\n");
    }
    List<Entry> entries = trace.entries().stream().skip(trace.header().scripted()).toList();
    String body = methods(entries);
    Stream.of(
            Story.class.getName(),
            SystemDefinition.class.getName(),
            World.class.getName(),
            CATALOG,
            MessageId.class.getName(),
            Step.class.getName(),
            Duration.class.getName(),
            List.class.getName())
        .filter(type -> type.equals(SystemDefinition.class.getName()) || mentions(body, type))
        .forEach(type -> line("import " + type + ";"));
    String property = Objects.requireNonNullElse(trace.outcome().property(), "nothing");
    line("\n// These steps broke: " + comment(property));
    line("public final class " + className.substring(dot + 1) + " implements SystemDefinition {");
    return source.append(body).append("}\n").toString();
  }

  private static boolean mentions(String body, String type) {
    String simpleName = type.substring(type.lastIndexOf('.') + 1);
    return Pattern.compile("\\b" + simpleName + "[.( ]").matcher(body).find();
  }

  private String methods(List<Entry> entries) {
    JavaExport body = new JavaExport(trace);
    body.opening();
    int parts = (entries.size() + STEPS_PER_METHOD - 1) / STEPS_PER_METHOD;
    if (parts == 1) {
      entries.forEach(body::step);
    }
    for (int part = 1; parts > 1 && part <= parts; part++) {
      body.line("    part" + part + "(story);");
    }
    body.line("    story.finish();\n  }");
    for (int part = 1; parts > 1 && part <= parts; part++) {
      body.line("\n  private static void part" + part + "(Story story) {");
      entries.stream()
          .skip((part - 1L) * STEPS_PER_METHOD)
          .limit(STEPS_PER_METHOD)
          .forEach(body::step);
      body.line("  }");
    }
    return body.source.toString();
  }

  private void opening() {
    Trace.Header header = trace.header();
    line("  @Override\n  public void define(World world) throws Exception {");
    header
        .parameters()
        .forEach(
            (name, value) ->
                line("    world.preset(" + literal(name) + ", " + literal(value) + ");"));
    line("    Catalog.find(" + literal(header.system()) + ").define(world);");
    String delay =
        header.driver().equals("explore")
            ? ".allowingDelay(Duration.ofNanos(" + literal(header.allowedDelay()) + "))"
            : "";
    line(
        "    Story story = world.script().story()" + (header.timed() ? delay : ".untimed()") + ";");
  }

  private void step(Entry entry) {
    if (!entry.text().isEmpty()) {
      line("    // " + comment(Text.clip(entry.text(), 90)));
    }
    String draws = entry.draws().isEmpty() ? "" : ".drawing(" + literals(entry.draws()) + ")";
    line(
        "    story.at("
            + literal(entry.nanos())
            + ")"
            + draws
            + ".take("
            + literal(entry.step())
            + ");");
  }

  private static String literal(@Nullable Object value) {
    if (value instanceof String text) {
      return quote(text);
    } else if (value instanceof Long number) {
      return String.format(Locale.ROOT, "%,d", number).replace(',', '_')
          + (number == number.intValue() ? "" : "L");
    } else if (value instanceof List<?> items) {
      return "List.of(" + literals(items) + ")";
    } else if (value instanceof Enum<?> constant) {
      return name(constant.getDeclaringClass()) + "." + constant.name();
    } else if (value instanceof Record record) {
      return "new "
          + name(record.getClass())
          + "("
          + literals(Shape.of(record).values(record))
          + ")";
    }
    return String.valueOf(value);
  }

  private static String literals(List<? extends @Nullable Object> items) {
    return items.stream().map(JavaExport::literal).collect(Collectors.joining(", "));
  }

  private static String name(Class<?> type) {
    return type.getName().substring(type.getPackageName().length() + 1).replace('$', '.');
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    text.chars()
        .forEach(
            c -> {
              if (c == '"' || c == '\\') {
                quoted.append('\\').append((char) c);
              } else if (c < ' ' || c > '~') {
                // The compiler reads a Unicode escape of a line break as the line break itself.
                quoted.append(String.format(Locale.ROOT, c < ' ' ? "\\%03o" : "\\u%04x", c));
              } else {
                quoted.append((char) c);
              }
            });
    return quoted.append('"').toString();
  }

  /** Text that cannot end a line comment, by a line break or by an escape of one. */
  private static String comment(String text) {
    return text.replace('\\', '/').replaceAll("[^ -~]", "?");
  }

  private void line(String text) {
    source.append(text).append('\n');
  }
}
