package dev.orrery.check.history;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Call;
import dev.orrery.Context;
import dev.orrery.Link;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.evidence.Finding;
import dev.orrery.run.Exploration;
import dev.orrery.run.Simulation;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A primary that replicates in the background, so that reads from its backup can be stale. */
class SimulatedHistoryTest {
  sealed interface Message {}

  record Write(Operation operation, String value) implements Message {}

  record Read(Operation operation) implements Message {}

  record Copy(String value) implements Message {}

  record Reply(Operation operation, @Nullable String value) implements Message {}

  static final class Replica implements Node<Message> {
    @Nullable String value;

    @Override
    public void onMessage(Context<Message> context, NodeId from, Message message) {
      if (message instanceof Write write) {
        value = write.value();
        context.broadcast(new Copy(value));
        context.send(from, new Reply(write.operation(), null));
      } else if (message instanceof Read read) {
        context.send(from, new Reply(read.operation(), value));
      } else if (message instanceof Copy copy) {
        value = copy.value();
      }
    }
  }

  static final class Client implements Node<Message> {
    int writes;

    void write(Context<Message> context, NodeId primary) {
      String value = context.self() + "/" + ++writes;
      Operation operation = context.invoke(Call.of("write", value), ofSeconds(1));
      context.send(primary, new Write(operation, value));
    }

    void read(Context<Message> context, NodeId replica) {
      context.send(replica, new Read(context.invoke(Call.of("read"), ofSeconds(1))));
    }

    @Override
    public void onMessage(Context<Message> context, NodeId from, Message message) {
      if (message instanceof Reply reply) {
        context.complete(reply.operation(), reply.value());
      }
    }
  }

  static Subject store(String readsFrom) {
    return store(readsFrom, Integer.MAX_VALUE);
  }

  static Subject store(String readsFrom, int operationsOfEachKind) {
    return Subject.of(
        "store",
        world -> {
          world.nodes(List.of("primary", "backup"), id -> new Replica());
          var clients = world.nodes("client", 2, Client::new);
          world.network(Link.unordered().loss(0.1));
          world
              .action(
                  "write",
                  clients,
                  (client, context) -> client.write(context, new NodeId("primary")))
              .atMost(operationsOfEachKind);
          world
              .action(
                  "read", clients, (client, context) -> client.read(context, new NodeId(readsFrom)))
              .atMost(operationsOfEachKind);
          world.check("linearizable", Linearizability.of(Model.register()));
        });
  }

  @ParameterizedTest
  @CsvSource({"primary, PASSED", "backup, VIOLATED"})
  void anExhaustiveSearchChecksEveryHistory(String readsFrom, Verdict verdict) {
    Result result = Exploration.of(store(readsFrom, 1)).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(verdict);
    assertThat(result.text()).contains(verdict == Verdict.PASSED ? "linearizable" : "read -> null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"primary", "backup"})
  void aSimulationAndItsTraceGetTheSameVerdict(String readsFrom, @TempDir Path folder)
      throws IOException {
    boolean stale = readsFrom.equals("backup");
    Result result = Simulation.of(store(readsFrom)).seed(1).runs(stale ? 200 : 1).run();
    assertThat(result.verdict())
        .as(result.text())
        .isEqualTo(stale ? Verdict.VIOLATED : Verdict.PASSED);

    TraceFile.write(result.trace(), folder.resolve("trace.jsonl"));
    HistoryFile file = HistoryFile.read(folder.resolve("trace.jsonl"));
    assertThat(file.format()).isEqualTo(HistoryFile.Format.TRACE);
    Finding finding = Linearizability.of(Model.register()).check(file.history());
    assertThat(finding.kind()).isEqualTo(stale ? Finding.Kind.VIOLATED : Finding.Kind.PASSED);
    assertThat(String.valueOf(finding.detail()))
        .isEqualTo(String.valueOf(result.trace().outcome().detail()));
  }

  /** Reads are answered. A write is ended as the argument says. */
  private static Subject writesEnded(String how) {
    return Subject.of(
        "register",
        world -> {
          var client = world.node("client", Client::new);
          world
              .action(
                  "write and read",
                  client,
                  (state, context) -> {
                    int value = ++state.writes;
                    Operation write = context.invoke(Call.of("write", value), ofSeconds(1));
                    if (how.equals("abandon")) {
                      context.abandon(write);
                    } else if (how.equals("fail")) {
                      context.fail(write);
                    }
                    context.complete(context.invoke(Call.of("read")), value);
                  })
              .atMost(2);
          world.check("linearizable", Linearizability.of(Model.register()));
        });
  }

  @Test
  void aHistoryThatNothingJudgesIsNoPass() {
    Subject subject =
        Subject.of(
            "unchecked",
            world ->
                world
                    .action(
                        "read",
                        world.node("client", Client::new),
                        (state, context) -> context.complete(context.invoke(Call.of("read")), 7))
                    .atMost(2));
    for (Result result :
        List.of(Simulation.of(subject).seed(1).runs(50).run(), Exploration.of(subject).run())) {
      assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.INCONCLUSIVE);
      assertThat(result.text()).contains("declares no property or check");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "never, INCONCLUSIVE, no client ever ends one",
    "abandon, PASSED, linearizable",
    "fail, VIOLATED, which client invoked at 0 and recorded as failed"
  })
  void aWrongEndingOfWritesIsNamed(String how, Verdict verdict, String says) {
    Subject subject = writesEnded(how);
    for (Result result :
        List.of(Simulation.of(subject).seed(1).runs(50).run(), Exploration.of(subject).run())) {
      assertThat(result.verdict()).as(result.text()).isEqualTo(verdict);
      assertThat(result.text()).contains(says);
    }
  }
}
