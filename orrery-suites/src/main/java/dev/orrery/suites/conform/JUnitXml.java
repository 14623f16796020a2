package dev.orrery.suites.conform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.util.input.OutputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes test cases in the XML that build servers read. */
final class JUnitXml {

  private static final Pattern OWN_START =
      Pattern.compile(
          """
          <\\?xml version="1.0" encoding="UTF-8"\\?>
          <testsuite name=("[^"]*") tests="\\d+" failures="\\d+" errors="\\d+" skipped="\\d+"\
          ( time="[\\d.]+")?>
          (  <testcase classname=\\1|</testsuite>)\
          """);

  private final String suite;
  private final List<TestCase> cases;
  private final double seconds;

  /**
   * A document with one test case for each step, flaw or sweep. A step that was not run is skipped.
   * One that could not run is an error, so that only a pass looks like one.
   */
  JUnitXml(String suite, SuiteResult found, double seconds) {
    this.suite = legal(suite);
    this.cases = new ArrayList<>(found.cases());
    this.seconds = seconds;
    Result result = found.result();
    if (result.verdict() != Verdict.PASSED
        && count(StepResult.Outcome.FAILED) + count(StepResult.Outcome.COULD_NOT_RUN) == 0) {
      cases.add(
          new TestCase(
              "the run", StepResult.Outcome.of(result.verdict()), result.reason(), seconds));
    }
  }

  private String text() {
    StringWriter text = new StringWriter();
    try {
      write(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text));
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
  Path save(Path folder, String stem) throws IOException {
    return OutputFiles.save(
        folder, stem, ".xml", JUnitXml::isOwn, out -> out.write(text().getBytes(UTF_8)));
  }

  private static boolean isOwn(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return OWN_START.matcher(new String(in.readNBytes(4096), UTF_8)).lookingAt();
    } catch (IOException unreadable) {
      return false;
    }
  }

  private void write(XMLStreamWriter xml) throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    xml.writeCharacters("\n");
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", suite);
    xml.writeAttribute("tests", Integer.toString(cases.size()));
    xml.writeAttribute("failures", Long.toString(count(StepResult.Outcome.FAILED)));
    xml.writeAttribute("errors", Long.toString(count(StepResult.Outcome.COULD_NOT_RUN)));
    xml.writeAttribute("skipped", Long.toString(count(StepResult.Outcome.NOT_RUN)));
    xml.writeAttribute("time", time(seconds));
    for (TestCase test : cases) {
      xml.writeCharacters("\n  ");
      writeCase(test, xml);
    }
    xml.writeCharacters("\n");
    xml.writeEndDocument();
    xml.close();
  }

  private void writeCase(TestCase test, XMLStreamWriter xml) throws XMLStreamException {
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", suite);
    xml.writeAttribute("name", legal(test.name()));
    xml.writeAttribute("time", time(test.seconds()));
    String reason = legal(test.reason());
    StepResult.Outcome outcome = test.outcome();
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

  private static String time(double seconds) {
    return String.format(Locale.ROOT, "%.3f", seconds);
  }

  private long count(StepResult.Outcome outcome) {
    return cases.stream().filter(test -> test.outcome() == outcome).count();
  }

  /** XML 1.0 has no way to write some characters, and a server can send any. */
  private static String legal(String text) {
    return text.replaceAll(
        "[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]", "?");
  }
}
