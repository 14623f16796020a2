package dev.orrery.suites.conform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Catalog;
import dev.orrery.run.Replay;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

class SimulatedSuiteTest {
  @TempDir Path folder;

  /** Passes, fails twice, needs the failure, opts out, needs that, and passes again. */
  private static void everyOutcome(Suite suite) {
    suite.fake(flaw -> (operation, parameters, context) -> Reply.ok("<&\u0001\ud800"));
    suite.step("good", s -> s.check("true", true));
    var bad =
        suite.step(
            "bad",
            s -> {
              s.check("first", "x", s.client().call("echo").result().asText());
              s.check("second", false);
              s.check("third", true);
            });
    suite.step("after bad", s -> s.check("true", true)).needs(bad);
    var optional = suite.step("optional", s -> s.skip("no such feature"));
    suite.step("after optional", s -> s.check("true", true)).needs(optional);
    suite.step("last", s -> s.check("true", true));
  }

  private static Result run(Fake fake, Suite.Body... bodies) {
    return Conformance.of(
            suite -> {
              suite.fake(flaw -> fake);
              Stream.of(bodies).forEach(body -> suite.step("a step", body));
            })
        .run();
  }

  private static Result run(Suite.Body... bodies) {
    return run((operation, parameters, context) -> Reply.ok(1), bodies);
  }

  @Test
  void theSuiteHoldsAndCatchesItsFlaws() {
    Result result = Conformance.of(new CounterSuite()).clockSweep();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);

    Result flaws = Conformance.of(new CounterSuite()).flaws();
    assertThat(flaws.verdict()).as(flaws.text()).isEqualTo(Verdict.PASSED);
    assertThat(flaws.figures().path("unexercised").findValuesAsText("name"))
        .containsExactly("read is accepted", "the count", "add is accepted", "read is accepted");
  }

  @Test
  void laterStepsStillRun() {
    Result result = Conformance.of(SimulatedSuiteTest::everyOutcome).run();
    assertThat(result.property()).isEqualTo("step 2: bad");
    assertThat(result.text())
        .endsWith("2 of 6 steps passed, 5 checks; failed: 2; not run: 4, 5; could not run: 3")
        .containsPattern("second \\(SimulatedSuiteTest.java:\\d+\\)");
  }

  @Test
  void theXmlIsWellFormedWhateverTheServerSent() throws Exception {
    String xml = xmlOf(SimulatedSuiteTest::everyOutcome);
    Element suite =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(xml)))
            .getDocumentElement();
    assertThat(Stream.of("tests", "failures", "errors", "skipped").map(suite::getAttribute))
        .containsExactly("6", "1", "1", "2");
    assertThat(suite.getElementsByTagName("failure").item(0).getTextContent())
        .contains("<&", "second");
  }

  @Test
  void stepsCanBeChosen() {
    Conformance counter = Conformance.of(new CounterSuite());
    assertThat(counter.with("only", "2").run().reason()).startsWith("2 of 2 steps passed");
    assertThat(counter.with("only", "1").run().reason()).endsWith("not run: 2");
    assertThat(counter.with("skip", "1").run().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThatThrownBy(counter.with("skip", "1, 3")::run).hasMessageContaining("from 1 to 2");
  }

  @Test
  void onlyCheckedWorkIsAPass() throws IOException {
    assertThat(run(s -> s.client().call("x")).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    Result assumed = run(s -> s.check("true", true), s -> s.assume("pigs fly", false));
    assertThat(assumed.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(
            xmlOf(
                suite ->
                    suite.fake(
                        flaw -> (operation, parameters, context) -> new Reply.Ok(parameters))))
        .contains("errors=\"1\"");
    assertThat(run(s -> assertThat(1).isEqualTo(2)).verdict()).isEqualTo(Verdict.VIOLATED);
    Result broken = run(s -> s.check("a number", 1, Integer.valueOf("one")));
    assertThat(broken.verdict()).isEqualTo(Verdict.ERROR);
    assertThat(broken.text()).contains("NumberFormatException");
  }

  @Test
  void aFakeThatThrowsIsNoRefusal() {
    Fake throwing =
        (operation, parameters, context) -> {
          throw new IllegalStateException("oops");
        };
    Result result = run(throwing, s -> s.check("refused", !s.client().call("x").isOk()));
    assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.text()).contains("oops");
  }

  @Test
  void waitingCostsNothing() {
    Result result =
        run(
            s -> {
              s.sleep(Duration.ofDays(365));
              s.check("a year has passed", Duration.ofDays(365), s.elapsed());
              s.client().call("x");
            });
    assertThat(result.verdict()).isEqualTo(Verdict.PASSED);
  }

  @Test
  void aSweepsFailureReplaysByTheSuitesName() {
    Result result = Conformance.of(new CounterSuite()).with("flaw", "forgetful").clockSweep();
    assertThat(result.reason())
        .contains("steps forward by 59.949s in step 2, between add and read");
    String name = result.trace().header().system();
    Subject subject = Subject.of(name, Catalog.find(name));
    Result again = Replay.strict(subject, result.trace());
    assertThat(again.property()).isEqualTo("step 2: counts");
    assertThat(again.hash()).isEqualTo(result.hash());
    Result mended = Replay.strict(subject.with("flaw", "none"), result.trace());
    assertThat(mended.verdict()).isNotEqualTo(Verdict.VIOLATED);
  }

  @Test
  void aWeakSuiteFailsTheTrialOfItsFlaws() {
    SuiteDefinition weak =
        suite -> {
          suite.fake(flaw -> (operation, parameters, context) -> Reply.ok(flaw));
          var first =
              suite.step(
                  "first",
                  s -> s.check("not early", !s.client().call("x").toString().contains("early")));
          var second = suite.step("second", s -> s.check("true", true));
          suite.flaw("unseen", first, "is not looked for");
          suite.flaw("early", second, "shows too soon");
          suite.clockFlaw("early-too", first, "needs no clock");
        };
    Result result = Conformance.of(weak).flaws();
    assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.text())
        .contains("MISSED", "CAUGHT AT STEP 1", "FAILS ON A STEADY CLOCK", "0 of 3 flaws");
  }

  @Test
  void badInputIsNamed() {
    assertThatThrownBy(Conformance.of(new CounterSuite()).with("flaw", "doubel")::run)
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("did you mean double");
    assertThatThrownBy(
            Conformance.of(new CounterSuite()).with("flaw", "double").command(List.of("true"))::run)
        .hasMessageContaining("is for the fake");
    assertThatThrownBy(Conformance.of(suite -> {})::run).hasMessageContaining("has no fake");
    assertThatThrownBy(() -> Conformance.named("java.lang.String"))
        .hasMessageContaining("SuiteDefinition");
  }

  private String xmlOf(SuiteDefinition suite) throws IOException {
    Result result = Conformance.of(suite).junitXml(folder).run();
    return Files.readString(Path.of(result.figures().path("junit").asText()));
  }
}
