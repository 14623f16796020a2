package dev.orrery.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.orrery.internal.util.input.Jackson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a page's data, script and style as one HTML file. The data is JSON that no parser of HTML
 * can mistake for markup, and the file's policy lets it run this script alone and fetch nothing.
 */
final class Html {
  /** In an order in which each constant is defined before another is made from it. */
  private static final List<String> MODULES =
      List.of(
          "dom",
          "words",
          "address",
          "run",
          "axis",
          "marks",
          "diagram",
          "inspector",
          "explorer",
          "story",
          "log",
          "snapshot",
          "anomalies",
          "history",
          "rejection",
          "sweep",
          "threads",
          "campaign",
          "header",
          "main");

  private static final int MOST_PLAIN_BYTES = 1 << 20;

  // Both begin with plain text, which a cold JVM finds far sooner than the start of a line.
  private static final Pattern IMPORT =
      Pattern.compile("\nimport \\{([^}]*)} from \"\\./(\\w+)\\.js\";");
  private static final Pattern EXPORT =
      Pattern.compile("\nexport (?=(?:function|const) (\\w+|\\{[^}]*}))");
  private static final Pattern SLOT = Pattern.compile("(?:<!-- )?@(\\w+)@(?: -->)?");

  private static final String STYLE =
      resource("page/page.css") + resource("page/sheet.css") + resource("page/drawing.css");
  private static final String LIBRARY =
      "/* Preact\n"
          + resource("preact/LICENSE")
          + "*/\n"
          + (resource("preact/preact.umd.js") + "\n" + resource("preact/hooks.umd.js"))
              .replaceAll("//# sourceMappingURL=\\S*", "");
  private static final String SCRIPT = MODULES.stream().map(Html::module).collect(joining());
  private static final String POLICY =
      "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src "
          + digest(STYLE)
          + "; script-src "
          + digest(LIBRARY)
          + " "
          + digest(SCRIPT);

  private static final ObjectWriter JSON = Jackson.MAPPER.writer(new NoMarkup());

  /** Inside a script element, only a less-than sign can begin anything. */
  private static final class NoMarkup extends CharacterEscapes {
    private final int[] escapes = standardAsciiEscapesForJSON();

    NoMarkup() {
      escapes['<'] = ESCAPE_STANDARD;
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return escapes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }

  private Html() {}

  static void write(Page page, PageIdentity identity, OutputStream out) throws IOException {
    String template = resource("page/page.html");
    Matcher slot = SLOT.matcher(template);
    int done = 0;
    for (; slot.find(); done = slot.end()) {
      write(template.substring(done, slot.start()), out);
      switch (slot.group(1)) {
        case "identity" -> write(identity.text(), out);
        case "policy" -> write(POLICY, out);
        case "title" ->
            write(escape((page.verdict + ": " + page.title).replaceFirst("^: ", "")), out);
        case "text" -> write(escape(page.text), out);
        case "style" -> write("<style>" + STYLE + "</style>", out);
        case "scripts" -> writeScripts(page, out);
        default -> throw new IllegalStateException("the template has an unknown " + slot.group());
      }
    }
    write(template.substring(done), out);
  }

  private static void writeScripts(Page page, OutputStream out) throws IOException {
    byte[] evidence = JSON.writeValueAsBytes(page);
    boolean plain = evidence.length <= MOST_PLAIN_BYTES;
    write("<script type=\"application/" + (plain ? "json" : "gzip") + "\" id=\"evidence\">", out);
    out.write(plain ? evidence : Base64.getEncoder().encode(compressed(evidence)));
    write("</script>\n<script>" + LIBRARY + "</script>\n", out);
    write("<script type=\"module\">" + SCRIPT + "</script>", out);
  }

  private static byte[] compressed(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed, 1 << 16)) {
      gzip.write(bytes);
    }
    return packed.toByteArray();
  }

  private static void write(String text, OutputStream out) throws IOException {
    out.write(text.getBytes(UTF_8));
  }

  /** A file cannot import from itself, so each module becomes a function that gives its exports. */
  private static String module(String name) {
    String source =
        IMPORT.matcher("\n" + resource("page/" + name + ".js")).replaceAll("\nconst {$1} = $2_js;");
    String exports =
        EXPORT
            .matcher(source)
            .results()
            .map(export -> export.group(1).replaceAll("[{}]", ""))
            .collect(joining(", "));
    String body = EXPORT.matcher(source).replaceAll("\n");
    return "const " + name + "_js = (() => {" + body + "return { " + exports + " };\n})();\n";
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  private static String digest(String text) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(hash) + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Browsers drop carriage returns before they check a digest. */
  private static String resource(String name) {
    try (InputStream in = requireNonNull(Html.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
