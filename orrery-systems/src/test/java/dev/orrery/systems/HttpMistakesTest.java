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
    "/deposit, /deposits, INCONCLUSIVE, 'bank answers every POST of client with 404 or 405, as it"
        + " does POST /deposit.'",
    "/deposits, /deposit, PASSED, 'noticed   bank answers every GET of client with 404'",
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
