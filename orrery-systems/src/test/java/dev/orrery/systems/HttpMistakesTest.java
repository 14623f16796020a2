package dev.orrery.systems;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.Simulation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@InHostJvm
class HttpMistakesTest {
  private static Simulation search(SystemDefinition system, int runs) {
    return Simulation.of(Subject.of("test", system)).seed(1).runs(runs).workers(1);
  }

  private static Response route(Request request) {
    return Response.of(request.path().equals("/deposits") ? 201 : 404);
  }

  @ParameterizedTest
  @CsvSource({
    "/deposit, /deposits, INCONCLUSIVE, 'as it does POST /deposit with 404. Correct the path'",
    "/deposits, /deposit, PASSED, 'noticed   bank answers every GET of client with an error'",
    "/deposits, /deposits, PASSED, ''"
  })
  void requestsThatMatchNoRouteAreNamed(String post, String get, Verdict verdict, String says) {
    SystemDefinition system =
        world -> {
          String bank = HttpStub.in(world, "bank", HttpMistakesTest::route).address();
          world.host(
              "client",
              () -> {
                RetryingClient.of(bank).send(Request.post(post, "1"));
                RetryingClient.of(bank).send(Request.get(get));
              });
          world.always("no money is made up", () -> true);
        };

    Result result = search(system, 5).run();

    assertThat(result.verdict()).as(result.text()).isEqualTo(verdict);
    assertThat(result.text()).contains(says);
    assertThat(result.text().contains("404")).isEqualTo(!says.isEmpty());
  }

  @ParameterizedTest
  @CsvSource({"400, false, INCONCLUSIVE", "503, false, INCONCLUSIVE", "503, true, PASSED"})
  void writesThatAllFailAreNoPassUnlessTheTestSaysWhatMustHappen(
      int status, boolean expectsProgress, Verdict verdict) {
    SystemDefinition system =
        world -> {
          HttpStub bank = HttpStub.in(world, "bank", request -> Response.of(status));
          String address = bank.address();
          world.host(
              "client", () -> RetryingClient.of(address).send(Request.post("/deposits", "1")));
          world.always("no money is made up", () -> true);
          if (expectsProgress) {
            world.sometimes("the bank is asked", () -> !bank.calls().isEmpty());
          }
        };

    Result result = search(system, 5).run();

    assertThat(result.verdict()).as(result.text()).isEqualTo(verdict);
    assertThat(result.text()).containsOnlyOnce("as it does POST /deposits with " + status);
  }

  private static void deposit(String bank) throws Exception {
    RetryingClient client = RetryingClient.of(bank);
    for (int number = 1; number <= 30; number++) {
      client.send(Request.post("/deposits", "deposit-" + number));
      Thread.sleep(1_000);
    }
  }

  @Test
  void aWrongTotalIsExplainedByWhatWasRetried() {
    SystemDefinition system =
        world -> {
          HttpStub bank = HttpStub.in(world, "bank", HttpMistakesTest::route);
          String address = bank.address();
          world.host("client", () -> deposit(address));
          world.allow(Fault.partition().atMost(1));
          world.eventually("thirty are made", () -> bank.calls().size() == 30);
        };

    assertThat(search(system, 100).run().text())
        .containsPattern(
            "(?s)also about (deposit-\\d+)\\b.*POST /deposits \"\\1\".*POST /deposits \"\\1\"");
  }
}
