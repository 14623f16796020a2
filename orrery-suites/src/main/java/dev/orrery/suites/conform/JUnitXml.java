package dev.orrery.suites.conform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.input.OutputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes what {@link Conformance} found in the XML that build servers read. */
public final class JUnitXml {
  private static final String CASES = "results";

  private static final Pattern OWN_START =
      Pattern.compile(
          """
          <\\?xml version="1.0" encoding="UTF-8"\\?>
          <testsuite name=("[^"]*") tests="\\d+" failures="\\d+" errors="\\d+" skipped="\\d+"\
          ( time="[\\d.]+")?>
          (  <testcase classname=\\1|</testsuite>)\
          """);

  private JUnitXml() {}

  /**
   * A document with one test case for each step, flaw or sweep. A step that was not run is skipped.
   * One that could not run is an error, so that only a pass looks like one.
   */
  public static String of(Result result) {
    ObjectNode figures = result.figures().deepCopy();
    if (result.verdict() != Verdict.PASSED
        && count(figures, StepResult.Outcome.FAILED) == 0
        && count(figures, StepResult.Outcome.COULD_NOT_RUN) == 0) {
      addCase(
          figures,
          "the run",
          StepResult.Outcome.of(result.verdict()),
          result.reason(),
          figures.path("seconds").asDouble());
    }
    StringWriter text = new StringWriter();
    try {
      write(figures, XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text));
    } catch (XMLStreamException e) {
      throw new IllegalStateException("writing to a string cannot fail", e);
    }
    return text + "\n";
  }

  /**
   * Writes the document as {@code stem.xml} in a folder. It replaces an earlier one, since a build
   * server would go on reading that. If any other file has the name, it takes the next free one.
   *
   * @return the file
   */
  public static Path save(Result result, Path folder, String stem) throws IOException {
    return OutputFiles.save(
        folder, stem, ".xml", JUnitXml::isOwn, out -> out.write(of(result).getBytes(UTF_8)));
  }

  private static boolean isOwn(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return OWN_START.matcher(new String(in.readNBytes(4096), UTF_8)).lookingAt();
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** Adds a test case to a result's figures, and returns it. */
  static ObjectNode addCase(
      ObjectNode figures, String name, StepResult.Outcome outcome, String reason, double seconds) {
    ObjectNode added = figures.withArrayProperty(CASES).addObject();
    added.put("name", name).put("outcome", outcome.words()).put("seconds", seconds);
    return reason.isEmpty() ? added : added.put("reason", reason);
  }

  private static void write(ObjectNode figures, XMLStreamWriter xml) throws XMLStreamException {
    String suite = legal(figures.path("suite").asText("suite"));
    xml.writeStartDocument("UTF-8", "1.0");
    xml.writeCharacters("\n");
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", suite);
    xml.writeAttribute("tests", Integer.toString(figures.path(CASES).size()));
    xml.writeAttribute("failures", Long.toString(count(figures, StepResult.Outcome.FAILED)));
    xml.writeAttribute("errors", Long.toString(count(figures, StepResult.Outcome.COULD_NOT_RUN)));
    xml.writeAttribute("skipped", Long.toString(count(figures, StepResult.Outcome.NOT_RUN)));
    xml.writeAttribute("time", timeOf(figures));
    for (JsonNode test : figures.path(CASES)) {
      xml.writeCharacters("\n  ");
      writeCase(suite, test, xml);
    }
    xml.writeCharacters("\n");
    xml.writeEndDocument();
    xml.close();
  }

  private static void writeCase(String suite, JsonNode test, XMLStreamWriter xml)
      throws XMLStreamException {
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", suite);
    xml.writeAttribute("name", legal(test.path("name").asText()));
    xml.writeAttribute("time", timeOf(test));
    String reason = legal(test.path("reason").asText());
    StepResult.Outcome outcome = outcome(test);
    if (outcome != StepResult.Outcome.OK || !reason.isEmpty()) {
      xml.writeStartElement(
          switch (outcome) {
            case OK -> "system-out";
            case FAILED -> "failure";
            case NOT_RUN -> "skipped";
            case COULD_NOT_RUN -> "error";
          });
      if (outcome != StepResult.Outcome.OK) {
        xml.writeAttribute("message", reason.lines().findFirst().orElse(""));
      }
      if (outcome == StepResult.Outcome.FAILED || outcome == StepResult.Outcome.COULD_NOT_RUN) {
        xml.writeAttribute("type", outcome.words());
      }
      xml.writeCharacters(reason);
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private static String timeOf(JsonNode timed) {
    return String.format(Locale.ROOT, "%.3f", timed.path("seconds").asDouble());
  }

  private static StepResult.Outcome outcome(JsonNode test) {
    return StepResult.Outcome.valueOf(
        test.path("outcome").asText().toUpperCase(Locale.ROOT).replace(' ', '_'));
  }

  private static long count(JsonNode figures, StepResult.Outcome outcome) {
    return figures.path(CASES).valueStream().filter(test -> outcome(test) == outcome).count();
  }

  /** XML 1.0 has no way to write some characters, and a server can send any. */
  private static String legal(String text) {
    return text.replaceAll(
        "[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]", "?");
  }
}
