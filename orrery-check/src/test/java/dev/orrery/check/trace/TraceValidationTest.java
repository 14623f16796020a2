package dev.orrery.check.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.evidence.Event;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.Finding.Kind;
import dev.orrery.spec.Spec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceValidationTest {
  record Lock(String holder, int token) {}

  record Grant(String client) {}

  static final Spec<Lock> SPEC =
      Spec.startingAt(List.of(new Lock("", 0)))
          .action(
              Grant.class,
              lock -> List.of(new Grant("a"), new Grant("b")),
              (lock, grant) ->
                  lock.holder().isEmpty()
                      ? List.of(new Lock(grant.client(), lock.token() + 1))
                      : List.of())
          .action(
              "Release",
              lock -> lock.holder().isEmpty() ? List.of() : List.of(new Lock("", lock.token())));

  record Acquired(int token) {}

  record Released() {}

  static final TraceValidation<Lock> CHECK =
      TraceValidation.against(SPEC)
          .on(
              Acquired.class,
              (event, claim) ->
                  claim.takes(new Grant(claim.node())).shows("token", Lock::token, event.token()))
          .on(Released.class, (event, claim) -> claim.takes("Release"));

  record SomebodyAcquired() {}

  record Holding(String client) {}

  record Chose(String client) {}

  record Confirmed() {}

  @TempDir Path folder;

  /** Each node's name, then what it logged. */
  private static Finding check(TraceValidation<Lock> check, Object... log) {
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < log.length; i += 2) {
      events.add(new Event((String) log[i], events.size() + 1, (Record) log[i + 1]));
    }
    return check.check(EventLog.of(events));
  }

  @Test
  void aRejectionGivesThePrefixTheEventAndTheFields() {
    Finding finding =
        check(
            CHECK,
            "a",
            new Acquired(1),
            "a",
            new Released(),
            "z",
            new Acquired(1),
            "z",
            new Released());
    assertThat(finding.reason())
        .isEqualTo(
            """
            the spec explains 2 of 4 events, and nothing explains the one marked *
                step 1  a  Acquired {"token":1}  = Grant[a]
                step 2  a  Released  = Release
              * step 3  z  Acquired {"token":1}
            token differs: logged 1, spec 2
            The spec's state: Lock[holder=z, token=2]\
            """);
    assertThat(finding.detail().at("/event/step").asInt()).isEqualTo(3);
    assertThat(finding.detail().at("/fields/0/name").asText()).isEqualTo("token");
  }

  @Test
  void disabledActionsBrokenConditionsAndUnknownEventsAreRejected() {
    assertThat(check(CHECK, "a", new Acquired(1), "b", new Acquired(2)).reason())
        .contains("does not allow Grant");
    assertThat(check(CHECK, "a", new Acquired(1), "a", new Confirmed()).reason())
        .contains("no rule for events of type Confirmed");
    var strict =
        TraceValidation.against(SPEC.always("never b", lock -> !lock.holder().equals("b")))
            .on(Acquired.class, (event, claim) -> claim.takes(new Grant(claim.node())));
    assertThat(check(strict, "b", new Acquired(1)).reason()).contains("'never b'");
  }

  @Test
  void aLogThatSaysNothingIsVacuous() {
    assertThat(check(CHECK).kind()).isEqualTo(Kind.VACUOUS);
    assertThat(
            check(
                    CHECK.ignore(Confirmed.class).hold(Chose.class),
                    "a",
                    new Confirmed(),
                    "a",
                    new Chose("a"))
                .kind())
        .isEqualTo(Kind.VACUOUS);
  }

  @Test
  void whatAnEventLeavesOpenIsSearched() {
    var check =
        CHECK
            .on(SomebodyAcquired.class, (event, claim) -> claim.takes("Grant"))
            .on(
                Holding.class,
                (event, claim) -> claim.shows("holder", Lock::holder, event.client()));
    for (String holder : List.of("a", "b")) {
      assertThat(check(check, "s", new SomebodyAcquired(), "s", new Holding(holder)).kind())
          .isEqualTo(Kind.PASSED);
    }
    assertThat(
            check(check, "s", new SomebodyAcquired(), "s", new Holding("a"), "s", new Holding("b"))
                .kind())
        .isEqualTo(Kind.VIOLATED);
  }

  @Test
  void severalEventsMakeOneAction() {
    var check =
        CHECK
            .hold(Chose.class)
            .on(
                Confirmed.class,
                (event, claim) ->
                    claim.takesOneOf(
                        lock ->
                            claim.held(Chose.class).stream()
                                .map(chose -> new Grant(chose.client()))
                                .toList()));
    assertThat(
            check(
                    check,
                    "s",
                    new Chose("b"),
                    "a",
                    new Acquired(1),
                    "a",
                    new Released(),
                    "s",
                    new Confirmed())
                .kind())
        .isEqualTo(Kind.PASSED);
    assertThat(check(check, "s", new Chose("b"), "t", new Confirmed()).kind())
        .isEqualTo(Kind.VIOLATED);
  }

  @Test
  void unloggedActionsAreSearchedWithinTheirLimit() {
    Object[] log = {"a", new Acquired(1), "b", new Acquired(3)};
    assertThat(check(CHECK.unlogged("Release"), log).kind()).isEqualTo(Kind.VIOLATED);
    assertThat(check(CHECK.unlogged("Release", "Grant"), log).kind()).isEqualTo(Kind.PASSED);
    assertThat(check(CHECK.unlogged(3, "Release", "Grant"), log).kind()).isEqualTo(Kind.PASSED);
    assertThat(check(CHECK.unlogged(2, "Release", "Grant"), log).reason())
        .contains("No more than 2 unlogged actions");
    assertThat(check(CHECK.unlogged("Release", "Grant").budget(1_000), "a", new Acquired(0)).kind())
        .isEqualTo(Kind.INCONCLUSIVE);
  }

  /** Each number is an event: its node, and a release or the token of a grant. */
  @Property(tries = 2_000, seed = "1")
  void theSearchOverInterleavingsAgreesWithTryingThemAll(
      @ForAll @Size(min = 1, max = 6) List<@IntRange(max = 11) Integer> codes) {
    List<Event> events =
        codes.stream()
            .map(
                code ->
                    new Event(
                        "n" + code % 3, 0, code < 6 ? new Released() : new Acquired(code / 3 - 1)))
            .toList();
    assertThat(CHECK.inAnyInterleaving().check(EventLog.of(events)).kind() == Kind.PASSED)
        .isEqualTo(canInterleave(events, false, 0));
  }

  private static boolean canInterleave(List<Event> rest, boolean held, int token) {
    Set<String> nodes = new HashSet<>();
    for (int i = 0; i < rest.size(); i++) {
      List<Event> others = new ArrayList<>(rest);
      Event event = others.remove(i);
      boolean fits = event.value().equals(held ? new Released() : new Acquired(token + 1));
      if (nodes.add(event.node())
          && fits
          && canInterleave(others, !held, held ? token : token + 1)) {
        return true;
      }
    }
    return rest.isEmpty();
  }

  private Finding checkFiles(String... logs) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String log : logs) {
      files.add(Files.writeString(folder.resolve("log" + files.size()), log.replace('\'', '"')));
    }
    return CHECK.check(EventLog.read(files));
  }

  @Test
  void logsAreMergedByCausalityAndNeverByTime() throws IOException {
    String b = "{'node':'b','type':'Acquired','value':{'token':2},'time':1%s}\n";
    String a =
        """
        {'node':'a','type':'Acquired','value':{'token':1},'time':8}
        {'node':'a','type':'Released','time':9%s}
        """;
    assertThat(checkFiles(b.formatted(""), a.formatted("")).kind()).isEqualTo(Kind.PASSED);
    assertThat(checkFiles(b.formatted(",'receives':'m'"), a.formatted(",'sends':['m']")).kind())
        .isEqualTo(Kind.PASSED);
    assertThat(checkFiles(b.formatted(",'sends':'m'"), a.formatted(",'receives':'m'")).kind())
        .isEqualTo(Kind.VIOLATED);
    assertThat(
            checkFiles(b.formatted(",'clock':{'b':1,'a':7}"), a.formatted(",'clock':{'a':5}"))
                .kind())
        .isEqualTo(Kind.PASSED);
    assertThat(
            checkFiles(b.formatted(",'clock':{'b':1}"), a.formatted(",'clock':{'a':5,'b':1}"))
                .reason())
        .contains("log0:1  b  Acquired");
  }

  @Test
  void badLogsNameTheirLine() {
    String first = "{'node':'a','type':'Released','clock':{'a':2},'receives':[]}\n";
    Map.of(
            "{'node':'a','type':'Acq", "cut off",
            "{'node':'a','type':'Acquired'}", "Acquired.token is missing",
            "{'node':'a','type':'Acquired','value':{'token':1.5}}", "should be of type int",
            "{'node':'a','type':'Released','clok':{}}", "did you mean clock",
            "{'node':'a','type':'Released','clock':{'a':1}}", "does not rise",
            "{'node':'a','type':'Released','clock':{'a':3,'z':1}}", "is its log missing",
            "{'node':'a','type':'Released','receives':7}", "no event sends",
            "{'node':'a','type':'Released','receives':7,'sends':7}", "cycle",
            "{'format':'orrery-events','version':9}", "version 9")
        .forEach(
            (second, cause) ->
                assertThatThrownBy(() -> checkFiles(first + second))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("log0:2: ")
                    .hasMessageContaining(cause));
  }

  @Test
  void claimsThatNothingCouldContradictAreVacuous() {
    TraceValidation<Lock> unsure =
        TraceValidation.against(SPEC)
            .on(Released.class, (event, claim) -> claim.perhaps(then -> then.takes("Release")))
            .on(SomebodyAcquired.class, (event, claim) -> claim.takes("Grant"));
    assertThat(check(unsure, "a", new Released()).kind()).isEqualTo(Kind.VACUOUS);
    assertThat(check(unsure, "a", new SomebodyAcquired(), "a", new Released()).kind())
        .isEqualTo(Kind.PASSED);
  }

  @Test
  void aLongLogNeedsNoStack() {
    List<Event> events =
        IntStream.range(0, 200_000)
            .mapToObj(i -> new Event("a", i, i % 2 == 0 ? new Acquired(i / 2 + 1) : new Released()))
            .toList();
    assertThat(CHECK.check(EventLog.of(events)).kind()).isEqualTo(Kind.PASSED);
  }

  @Test
  void partsAreOrderedByTheirHeadersAndCountedByTheirLastLines() throws IOException {
    String header = "{'format':'orrery-events','version':1,'node':'a','part':%d}\n";
    String first = header.formatted(2) + "{'node':'a','type':'Acquired','value':{'token':1}}\n";
    String second = header.formatted(10) + "{'node':'a','type':'Released'}\n";
    assertThat(checkFiles(second, first).kind()).isEqualTo(Kind.PASSED);
    assertThatThrownBy(() -> checkFiles(first + "{'format':'orrery-events','version':1,'end':2}\n"))
        .hasMessageContaining("counts 2 events, and it has 1");
  }
}
