package dev.orrery.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.orrery.Verdict;
import dev.orrery.internal.result.Figures;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.util.values.Json;
import dev.orrery.internal.util.values.Mix;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Identifies what a page shows. It is stored in the page's head, and decides whether a later page
 * may replace it.
 *
 * @param subject a digest of the name of the system, or of the file that was checked
 * @param evidence a digest of the run or the failure shown
 * @param kept whether the page must outlast other results of its subject, as a failure's must
 */
record PageIdentity(String subject, String evidence, boolean kept) {
  private static final int HEAD_BYTES = 512;
  private static final Pattern STORED =
      Pattern.compile("<meta name=\"orrery\" content=\"(\\w+) (\\w+) (kept|replaceable)\"");

  static PageIdentity of(Page page, @Nullable Outcome result, @Nullable Trace trace) {
    String name = trace == null ? page.title : trace.header().system();
    if (result == null) {
      String evidence = trace == null ? digest(List.of(name)) : digest(trace);
      return new PageIdentity(digest(List.of(name)), evidence, trace != null);
    }
    String subject =
        digest(List.of(result.find(Figures.File.class).map(Figures.File::file).orElse(name)));
    Trace own = result.trace();
    if (own != null) {
      return new PageIdentity(subject, digest(own), result.verdict() != Verdict.PASSED);
    }
    String found = result.toJson().retain("verdict", "reason", "seed", "hash", "detail").toString();
    boolean failed = result.verdict() == Verdict.VIOLATED || result.verdict() == Verdict.ERROR;
    return new PageIdentity(subject, digest(List.of(subject, found, page.replay)), failed);
  }

  private static String digest(Trace trace) {
    Trace.Header header = trace.header();
    return digest(
        List.of(
            header.system(),
            header.parameters(),
            header.about().getOrDefault("seed", ""),
            String.valueOf(trace.outcome().property()),
            trace.outcome().hash()));
  }

  private static String digest(List<?> parts) {
    return Mix.hex(Mix.text(Json.of(parts).toString()));
  }

  /** The content of the page's {@code meta} element. */
  String text() {
    return subject + " " + evidence + (kept ? " kept" : " replaceable");
  }

  /** Whether the file is a page of Orrery's that shows nothing which would be missed. */
  boolean mayReplace(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      Matcher stored = STORED.matcher(new String(in.readNBytes(HEAD_BYTES), ISO_8859_1));
      return stored.find()
          && (stored.group(2).equals(evidence)
              || (stored.group(1).equals(subject) && !stored.group(3).equals("kept")));
    } catch (IOException unreadable) {
      return false;
    }
  }
}
