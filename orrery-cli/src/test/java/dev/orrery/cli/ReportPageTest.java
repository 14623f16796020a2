package dev.orrery.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.Verdict;
import dev.orrery.internal.result.Outcome;
import dev.orrery.internal.result.SearchFigures;
import dev.orrery.internal.util.values.Text;
import dev.orrery.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Real reports of each kind, written by the command line and opened from disk. */
class ReportPageTest extends BrowserTests {
  @Test
  void theFirstScreenSaysWhatBrokeWhyAndHowToReplay() throws IOException {
    JsonNode result = open("simulate lease --seed 1 --runs 5000 --workers 1");
    assertThat(browser.text("h1")).isEqualTo("✕ violated at most one holder");
    assertThat(browser.text(".why")).contains("receives Granted", "holdsLease becomes true");
    assertThat(browser.text(".faults")).contains("Faults that mattered", "wall clock steps +");
    assertThat(browser.text(".replay code")).endsWith("replay " + result.get("trace").asText());
    assertThat(browser.box(".step.selected", "bottom")).isLessThan(800);
    assertThat(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
        .isEqualTo(true);
    browser.click(".faults button");
    assertThat(browser.text(".phrase")).startsWith("server wall clock steps");
  }

  @Test
  void theDiagramTellsFatesAndFaultsApartByShape() throws IOException {
    open("scenario", specimen("everything"));
    browser.press("-");
    for (String shape :
        List.of(
            ".arrow.lost .tip",
            ".arrow.copy",
            ".arrow.held",
            ".band.cut",
            ".life.paused",
            ".life.down",
            ".mark.crash",
            ".mark.pause",
            ".mark.clock")) {
      assertThat(browser.texts(".space-time " + shape)).as(shape).isNotEmpty();
    }
    Object dashes =
        browser.evaluate(
            "new Set([...document.querySelectorAll('.space-time .arrow .line')]"
                + ".map(line => getComputedStyle(line).strokeDasharray)).size");
    assertThat(dashes).isEqualTo(4L);
    assertThat(browser.texts(".lane-name title")).containsExactly("a", "b", "c");
    assertThat(browser.text(".legend")).contains("lost", "duplicate", "held up", "partition");
    assertThat(browser.texts(".mishaps li")).containsExactly("step 5 Ping a -> b is duplicated");
    assertThat(browser.texts(".struck li"))
        .containsExactly(
            "step 9 network cuts a <-> b, for 1s" + "lost: 1 message: Ping",
            "step 14 b pauses, for 1s" + "held up: 1 message: Ping",
            "step 20 b wall clock steps +30s",
            "step 21 b crashes, for 4s");
  }

  @Test
  void stepsAreSelectedByKeyMouseAndLink() throws IOException {
    Path page = Path.of(open("scenario", specimen("everything")).get("report").asText());
    assertThat(browser.texts(".changed dd")).containsExactly("nothing → last", "0 → 1");
    browser.press(Keys.ARROW_UP);
    assertThat(browser.text(SELECTED)).startsWith("Step 24");
    assertThat(browser.texts("[data-node=c] dd")).containsExactly("nothing", "0");
    assertThat(browser.text(".in-flight li")).contains("a → c Ping[last] arrives in step 25");
    assertThat(browser.address()).endsWith("#step=24");
    browser.press(Keys.ARROW_UP, Keys.ARROW_UP);
    assertThat(browser.text("[data-node=b]")).contains("down", "held");
    browser.click("[data-step='18']");
    assertThat(browser.text(".summary")).contains("Ping[held]", "Held up until step 17");
    open(page, "#step=11");
    assertThat(browser.text(".summary")).contains("lost: Ping[lost]", "Lost because of step 9");
    assertThat(browser.text(".network li")).isEqualTo("cut: a <-> b");
    browser.open("about:blank");
    open(page, "#step=2");
    assertThat(browser.text(".step.selected")).contains("b starts");
    assertThat(browser.box(".step.selected", "top")).isGreaterThan(browser.box("g.head", "bottom"));
  }

  @Test
  void causesSearchFiltersAxisAndZoomChangeThePicture() throws IOException {
    open("scenario", specimen("everything"));
    browser.clickOn("Only causes");
    assertThat(browser.texts(".step.dim .who")).contains("b ").doesNotContain("a ", "c ");
    assertThat(browser.texts(".step:not(.dim) .who")).containsOnly("a ", "c ");
    browser.clickOn("Only causes");

    browser.press("/", "TWICE", Keys.ENTER, Keys.ENTER);
    assertThat(browser.text(".search output")).startsWith("2 of ");
    assertThat(browser.text(".phrase")).contains("Ping[twice]");

    browser.click("[data-step='9']");
    double evenly = gap(9, 14);
    browser.press("-");
    assertThat(browser.texts(".step").size()).isLessThan(25);
    browser.press("+");
    assertThat(gap(9, 14)).isEqualTo(evenly);
    browser.clickOn("Simulated time");
    assertThat(gap(14, 21)).isCloseTo(2 * gap(9, 14), within(1.0));
    assertThat(browser.texts(".space-time .mark.crash")).hasSize(1);
    browser.clickOn("Step order");

    browser.clickOn("Nodes");
    browser.clickOn("b");
    assertThat(browser.texts(".lane-name title")).containsExactly("a", "c");
    assertThat(browser.texts(".step .who")).doesNotContain("b ");
    assertThat(browser.texts(".space-time .arrow")).hasSize(1);
    browser.clickOn("Messages");
    browser.clickOn("Ping");
    assertThat(browser.texts(".space-time .arrow")).isEmpty();
  }

  private double gap(int from, int to) {
    return browser.box("[data-step='" + to + "'] rect", "top")
        - browser.box("[data-step='" + from + "'] rect", "top");
  }

  @Test
  void markupInMessagesNamesAndNotesShowsAsThoseCharacters() throws IOException {
    open("scenario", specimen("hostile"));
    for (String place : List.of("h1", ".phrase", ".changed:first-child ins")) {
      assertThat(browser.text(place)).contains("</script><img src=x onerror=alert(1)>");
    }
    assertThat(browser.text(".step.selected .what")).startsWith("Ping[</script><img src=x");
    assertThat(browser.evaluate("document.title")).isEqualTo("violated: " + Specimens.HOSTILE);
    assertThat(browser.texts(".lane-name title")).contains("<b>a");
    browser.press(Keys.ARROW_UP);
    assertThat(browser.text(".fact")).isEqualTo(Specimens.HOSTILE);
    browser.clickOn("As text");
    assertThat(browser.text(".account")).contains(Specimens.HOSTILE);
    assertThat(browser.texts("img")).isEmpty();
  }

  @Test
  void lightAndDarkFollowTheReader() throws IOException {
    open("scenario", specimen("everything"));
    String colours = "(s => [s.color, s.backgroundColor])(getComputedStyle(document.body)).join()";
    browser.prefer("dark");
    assertThat(browser.evaluate(colours)).isEqualTo("rgb(230, 233, 238),rgb(20, 23, 28)");
    browser.clickOn("◐");
    assertThat(browser.evaluate(colours)).isEqualTo("rgb(26, 31, 39),rgb(255, 255, 255)");
    browser.prefer("light");
  }

  @Test
  void aHostShowsItsThreadsAndOutput() throws IOException {
    open("simulate --seed 1 --runs 2 --workers 1", specimen("host"));
    browser.press(Keys.HOME);
    assertThat(browser.texts(".threads li"))
        .satisfiesExactly(
            main -> assertThat(main).startsWith("main sleeps at ").contains("Specimens.java"),
            clerk -> assertThat(clerk).startsWith("clerk waits to lock a java.lang.Object"));
    assertThat(browser.text(".output li")).endsWith("opening");
    browser.press(Keys.END);
    assertThat(browser.text(".threads li")).startsWith("main");
    assertThat(browser.texts(".output li").getLast()).endsWith(Specimens.HOSTILE);
  }

  @Test
  void aCycleOfTransactionsIsDrawn() throws IOException {
    String history =
        """
        {:process 0 :type :ok :f :txn :value [[:r :x []] [:append :y 1]]}
        {:process 1 :type :ok :f :txn :value [[:r :y []] [:append :x 1]]}
        """;
    Path file = Files.writeString(folder.resolve("skew.edn"), history);
    open("check history --model list-append --isolation serializable", file);
    assertThat(browser.text(".reason"))
        .contains(
            "G2-item",
            "This is forbidden by repeatable-read",
            "not forbidden by snapshot-isolation");
    assertThat(browser.texts(".ring text")).containsExactly("rw", "rw", "T1", "T2");
    assertThat(browser.texts(".anomaly li"))
        .contains("T1 read x = [], and so missed T2's append of 1.");
  }

  @Test
  void aHistoryPicksOutWhatCannotBeOrdered() throws IOException {
    String history =
        Stream.of(
                "0 invoke write 1",
                "0 ok write 1",
                "3 invoke write 9",
                "3 fail write 9",
                "1 invoke write 2",
                "1 ok write 2",
                "2 invoke read nil",
                "2 ok read 1",
                "0 invoke write 3")
            .map(line -> line.split(" ", -1))
            .map(
                words ->
                    "{:process %s :type :%s :f :%s :value %s}\n"
                        .formatted(words[0], words[1], words[2], words[3]))
            .collect(joining());
    Path file = Files.writeString(folder.resolve("stale.edn"), history);
    open("report", file);
    assertThat(browser.texts(".timeline .operation")).hasSize(5);
    assertThat(browser.texts(".verdict, .timeline .conflict")).isEmpty();

    open("check history --model register", file);
    assertThat(browser.texts(".timeline .conflict")).contains("✕ write 2", "✕ read -> 1");
    assertThat(browser.text(".phrase")).isEqualTo("read -> 1");
    browser.press(Keys.ARROW_LEFT);
    assertThat(browser.text(".phrase")).isEqualTo("write 2");
    browser.clickOn("All 5");
    assertThat(browser.text(".timeline .failed")).isEqualTo("write 9");
    assertThat(browser.text(".timeline .unknown")).isEqualTo("write 3 ?");
    assertThat(browser.box(".timeline .failed rect", "right"))
        .isLessThan(browser.box(".timeline .selected rect", "left"));
  }

  @Test
  void aSimulatedOperationLinksToItsStep() throws IOException {
    open("simulate --seed 1 --workers 1", specimen("registers"));
    assertThat(browser.text(".phrase")).startsWith("read -> ");
    browser.clickOn("Show its call");
    assertThat(browser.text(".phrase")).endsWith("does read");
  }

  @Test
  void aSnapshotShowsItsCutAndTheMessageThatItMisses() throws IOException {
    open("simulate snapshot --set sequencer=false --set nodes=3 --seed 1 --workers 1");
    assertThat(browser.texts(".cut-line")).hasSize(1);
    assertThat(browser.texts(".space-time .arrow.notable")).isNotEmpty();
    assertThat(browser.texts(".channel.wrong")).isNotEmpty();
    assertThat(browser.texts(".cut-line.wrong")).hasSize(1);
    assertThat(browser.texts(".space-time .wrong-record")).isNotEmpty();
    assertThat(browser.texts(".space-time .arrow.wrong")).isNotEmpty();
    String before = browser.text(SELECTED);
    browser.press(Keys.ARROW_UP);
    assertThat(browser.text(SELECTED)).startsWith("Event").isNotEqualTo(before);
    browser.press("/", "wrong record", Keys.ENTER);
    assertThat(browser.text(".search output")).isEqualTo("1 of 1 found");
    assertThat(browser.text(".summary")).contains("records from", "◀ wrong record");
  }

  @Test
  @Tag("long")
  void theCutsOfCorrectLogsRecordEveryMessageThatCrossesThem() throws IOException {
    String banks = "simulate snapshot --runs 1 --set nodes=3 --set transfers=60 --set faults=0";
    JsonNode run;
    int seed = 0;
    do {
      run = orrery(banks, "--set", "audits=2", "--seed", ++seed);
    } while (run.at("/actions/transfer").asInt() < 30 && seed < 50);
    open("check cut", folder);
    assertThat(browser.text(".verdict")).contains("passed");
    int crossing = 0;
    for (int option = 1; option <= browser.texts("option").size(); option++) {
      browser.choose("option:nth-child(" + option + ")");
      assertThat(browser.texts(".wrong, .wrong-record")).isEmpty();
      crossing += browser.texts(".channel").size();
    }
    assertThat(crossing).isPositive();
  }

  @Test
  void aLassoShowsItsLoop() throws IOException {
    open("explore --workers 1", specimen("lasso"));
    assertThat(browser.text(".why")).contains("begins a loop of 2 steps");
    assertThat(browser.text(".stretch.loop")).isEqualTo("this loop repeats for ever");
    browser.click(".why button");
    assertThat(browser.text(".phrase")).isEqualTo("the loop begins");
    browser.press(Keys.ARROW_DOWN);
    assertThat(browser.box(".step.selected", "top"))
        .isGreaterThan(browser.box(".loop rect", "top"));
  }

  @Test
  void aTimerCounterexampleShowsTheDelayThatItNeedsEvenFromItsFile() throws IOException {
    open("report", orrery("explore --workers 1", specimen("delay")).get("trace").asText());
    assertThat(browser.text(".why")).contains("needs Ping a -> b delayed for more than 1s");
    assertThat(browser.text(".space-time .note.flag")).isEqualTo("must take over 1s");
    browser.click(".faults button");
    assertThat(browser.text(".in-flight li")).contains("a → b Ping");
  }

  @Test
  void aRejectedTraceShowsWhereItLeavesTheSpec() throws IOException {
    JsonNode scenario = orrery("scenario raft-figure-8 --set bug=old-term-commit");
    JsonNode result = open("check trace --spec raft", scenario.get("trace").asText());
    assertThat(browser.text(".rejected")).contains("n0", "Committed");
    assertThat(browser.text(".rejection .why")).contains("does not allow Commit");
    browser.click(".rejected button");
    assertThat(browser.text(SELECTED)).startsWith("Step " + result.at("/detail/event/step"));
    assertThat(browser.text(".step.selected")).contains("leaves the spec");
  }

  @Test
  void aCrashSweepIsAMapOfPoints() throws IOException {
    JsonNode result =
        open(
            "simulate wal --crash-sweep --set bug=missing-sync --set records=2 --seed 1 --workers"
                + " 1");
    assertThat(browser.texts(".strip button")).hasSize(result.get("points").asInt());
    assertThat(browser.texts(".strip .violated")).hasSize(result.get("failingPoints").asInt());
    assertThat(browser.text(".points .selected")).contains("an acknowledged record is never lost");
    browser.click(".strip .passed");
    assertThat(browser.text(".points .selected")).contains("✓").doesNotContain("✕");
    browser.click(".faults button");
    assertThat(browser.text(".faults li")).contains("store loses power after", "the disk discards");
    assertThat(browser.text("[data-node=store] .badge")).isEqualTo("down");
  }

  @Test
  void aClockSweepIsAMapWithMargins() throws IOException {
    open("simulate --clock-sweep --seed 1 --workers 1", specimen("stamps"));
    assertThat(browser.texts(".strip button")).containsExactly("✓", "✕", "✕");
    assertThat(browser.texts(".margins tbody tr").getFirst()).contains("up to 1 s", "at 1.001 s");
    assertThat(browser.text(".faults li")).contains("wall clock will step -1.001s");
    browser.clickOn("Diagram");
    assertThat(browser.texts(".space-time .mark.clock")).hasSize(1);
  }

  @Test
  void aPassingCampaignShowsWhatItCovered() throws IOException {
    JsonNode result = open("simulate lease --set clock=monotonic --seed 1 --runs 600 --workers 1");
    assertThat(browser.text("h1")).isEqualTo("✓ passed lease");
    assertThat(browser.text(".campaign .faults"))
        .contains("restart" + Text.count(result.at("/faults/restart").asLong()));
    assertThat(browser.text(".reached"))
        .contains("in " + result.at("/reached/the lease changes hands") + " runs");
    assertThat(browser.text(".held")).contains("✓ at most one holder");
    assertThat(browser.texts(".curve .line")).hasSize(1);
  }

  @Test
  void aCampaignSaysWhetherBehaviourWasStillNewAndWhatItNeverReached() throws IOException {
    Map<Integer, String> verdicts = Map.of(300, "No.", 800, "Only rarely.", 1000, "Yes. 5 of 25");
    for (Map.Entry<Integer, String> expected : verdicts.entrySet()) {
      Outcome passed =
          Outcome.headed(Verdict.PASSED, "toy", "")
              .with(
                  new SearchFigures.Runs(1000, 1000),
                  new SearchFigures.Coverage(
                      new TreeMap<>(), new TreeMap<>(Map.of("pigs fly", 0L))),
                  new SearchFigures.Campaign(
                      new TreeMap<>(),
                      new TreeMap<>(),
                      List.of(),
                      List.of(
                          new SearchFigures.Novelty(128, 20),
                          new SearchFigures.Novelty(expected.getKey(), 25))));
      Path page = folder.resolve(expected.getKey() + ".html");
      Report.of(passed).write(page);
      open(page, "");
      assertThat(browser.text(".novelty p")).startsWith(expected.getValue());
      assertThat(browser.text(".reached tr")).isEqualTo("pigs fly✕ NEVER");
    }
  }

  @Test
  @Tag("long")
  void aCampaignThatKeptGoingLinksToEachCause() throws IOException {
    JsonNode result =
        open("simulate lease --keep-going --no-shrink --seed 1 --runs 600 --workers 1");
    opened.add(folder.resolve(result.at("/causes/0/report").asText()).toUri().toString());
    browser.click(".causes a");
    assertThat(browser.text("h1")).endsWith("at most one holder");
  }

  @Test
  void aLongTraceIsCompressedAndOnlyWhatIsInSightIsDrawn() throws IOException {
    JsonNode result = open("simulate ping-pong --seed 1 --runs 1 --set events=8000");
    assertThat(Files.size(Path.of(result.get("report").asText()))).isLessThan(600_000);
    assertThat(browser.text(SELECTED)).startsWith("Step 8000");
    browser.press(Keys.HOME, Keys.PAGE_DOWN);
    assertThat(browser.text(".step.selected")).startsWith("20");
    assertThat(browser.texts(".step").size()).isBetween(10, 80);
  }

  @Test
  @Tag("long")
  void pastTheLimitTheEndIsShownAndSaidSo() throws IOException {
    open("simulate ping-pong --seed 1 --runs 1 --set events=200100");
    assertThat(browser.text(".notice")).contains("the last 200,000 steps, from step 101");
    assertThat(browser.text(SELECTED)).startsWith("Step 200100");
    assertThat(browser.texts(".step").size()).isBetween(10, 80);
    browser.press(Keys.HOME);
    assertThat(browser.text(".summary")).contains("Step 101", "Sent in an earlier step");
  }
}
