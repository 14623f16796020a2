package dev.orrery.check.cut;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.evidence.Finding;
import dev.orrery.evidence.Finding.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CutsTest {
  private static Logs logs() {
    return new Logs(Logs.Sum.class.getName(), "a", "b");
  }

  /** A snapshot with two messages in flight from b to a, whose log is yet to be written. */
  private static Logs untilTheLastLog(Logs logs) {
    logs.cut("a")
        .send("b", "a", 1, 5)
        .send("b", "a", 2, 6)
        .cut("b")
        .record("a", "b")
        .send("b", "a", 3, 7);
    return logs.receive("b", "a", 1, 5).receive("b", "a", 2, 6);
  }

  private static Logs exact(Logs logs) {
    return untilTheLastLog(logs).record("b", "a", 5, 6).complete();
  }

  private static Finding check(Logs logs) {
    return Cuts.exact().check(logs.evidence());
  }

  private static void assertBreaks(Logs logs, String rule, String words) {
    Finding finding = check(logs);
    assertThat(finding.kind()).as(finding.reason()).isEqualTo(Kind.VIOLATED);
    assertThat(finding.reason()).contains(words);
    assertThat(finding.detail().path("rule").asText()).isEqualTo(rule);
  }

  @Test
  void anExactSnapshotPasses() {
    assertThat(check(exact(logs())))
        .extracting(Finding::kind, Finding::reason)
        .containsExactly(Kind.PASSED, "1 whole snapshot in 12 events of 2 nodes");
  }

  @Test
  void aFailureNamesTheChannelAndWhatWasExpectedAndFound() {
    assertThat(check(untilTheLastLog(logs()).record("b", "a", 6, 5).complete()).reason())
        .isEqualTo(
            """
            snapshot s, channel b -> a: channel-log mismatch: what is recorded is not what was in flight between the two cuts
              expected  [5, 6]
              found     [6, 5]\
            """);
  }

  @Test
  void aStateMustBeTheReplayOfTheEventsBeforeTheCut() {
    assertBreaks(logs().send("a", "b", 1, 5).cut("a", 0), "state", "expected  -5\n  found     0");
  }

  @Test
  void withoutItsTransitionFunctionTheCheckIsInconclusiveUnlessAnotherRuleBreaks() {
    for (String name : Arrays.asList(null, "no.such.Rules", "java.lang.String")) {
      assertThat(check(exact(new Logs(name, "a", "b"))).kind()).isEqualTo(Kind.INCONCLUSIVE);
      assertBreaks(
          untilTheLastLog(new Logs(name, "a", "b")).record("b", "a", 5), "channel-log", "b -> a");
    }
  }

  @Test
  void nothingSentAfterACutIsRecorded() {
    assertBreaks(
        untilTheLastLog(logs()).receive("b", "a", 3, 7).record("b", "a", 5, 6, 7),
        "channel-log",
        "#3 is recorded, yet was sent after");
  }

  @Test
  void nothingIsReceivedInsideTheCutThatWasSentOutside() {
    assertBreaks(
        logs().cut("a").send("a", "b", 1, 5).receive("a", "b", 1, 5).cut("b").record("a", "b"),
        "consistency",
        "a -> b");
  }

  @Test
  void messagesThatAreEachOthersCauseHaveNoOrder() {
    Logs logs =
        logs()
            .receive("b", "a", 1, 5)
            .send("a", "b", 1, 5)
            .receive("a", "b", 1, 5)
            .send("b", "a", 1, 5);
    assertBreaks(
        logs.cut("a").cut("b").record("a", "b").record("b", "a").complete(),
        "reachability",
        "no order of events");
  }

  @Test
  void aRecordedMessageMustAlsoBeDeliveredExactlyOnce() {
    assertBreaks(
        logs().cut("a").send("b", "a", 1, 5).cut("b").record("b", "a", 5),
        "delivery",
        "not those delivered");
    assertBreaks(exact(logs()).receive("b", "a", 2, 6), "delivery", "once each");
    assertBreaks(exact(logs()).receive("b", "a", 3, 8), "delivery", "not received as it was sent");
    assertBreaks(exact(logs()).receive("b", "a", 4, 8), "delivery", "does not have");
  }

  @Test
  void anUnfinishedSnapshotIsNeverTakenForWhole() {
    assertThat(check(untilTheLastLog(logs())).kind()).isEqualTo(Kind.VACUOUS);
    assertThat(check(untilTheLastLog(logs())).reason())
        .contains("incomplete  s: the logs end before it is whole");
    assertBreaks(untilTheLastLog(logs()).complete(), "wholeness", "b -> a: it is not recorded");
    assertBreaks(
        exact(logs()).add("b", new Logs.SnapshotAbandoned("s", "late")), "wholeness", "it gave up");
  }

  @Test
  void aRestartMustTakeUpTheRecordedStateAndRedeliverWhatWasInFlight() {
    assertThat(check(resumed(0, 5, 6)).kind()).isEqualTo(Kind.PASSED);
    assertBreaks(resumed(1, 5, 6), "wholeness", "the restart differs");
    assertBreaks(resumed(0, 6), "delivery", "redelivered");
    assertBreaks(resumed(0, 5).add("a", new Logs.CutTaken("t", 5)), "delivery", "redelivered");
  }

  private static Logs resumed(int state, int... redelivered) {
    Logs logs = exact(logs());
    List<String> b = List.of("b");
    logs.add(
        "a",
        new Logs.SnapshotsBegan(
            1,
            2,
            logs.nodes,
            b,
            b,
            Logs.Sum.class.getName(),
            "s",
            state,
            Map.of("b", List.of(5, 6))));
    IntStream.of(redelivered)
        .forEach(amount -> logs.add("a", new Logs.ChannelRedelivered("b", amount)));
    return logs;
  }
}
