package dev.orrery.check.transactions;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Call;
import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.Simulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A store in which a transaction reads one list, and a round trip later appends to another. */
class SimulatedIsolationTest {
  sealed interface Message {}

  record Read(Operation operation, String from, String to, String element) implements Message {}

  record Found(Read read, List<String> list) implements Message {}

  record Commit(Found found) implements Message {}

  record Committed(Found found) implements Message {}

  static final class Store implements Node<Message> {
    final Map<String, List<String>> lists = new TreeMap<>();

    @Override
    public void onMessage(Context<Message> context, NodeId from, Message message) {
      if (message instanceof Read read) {
        context.send(
            from, new Found(read, List.copyOf(lists.getOrDefault(read.from(), List.of()))));
      } else if (message instanceof Commit commit) {
        Read read = commit.found().read();
        lists.computeIfAbsent(read.to(), key -> new ArrayList<>()).add(read.element());
        context.send(from, new Committed(commit.found()));
      }
    }
  }

  static final class Client implements Node<Message> {
    int begun;

    void begin(Context<Message> context, String from, String to) {
      String element = context.self() + "/" + ++begun;
      List<?> accesses = List.of(Arrays.asList("r", from, null), List.of("append", to, element));
      Operation operation = context.invoke(Call.of("txn", accesses), ofSeconds(1));
      context.send(new NodeId("store"), new Read(operation, from, to, element));
    }

    @Override
    public void onMessage(Context<Message> context, NodeId from, Message message) {
      if (message instanceof Found found) {
        context.send(from, new Commit(found));
      } else if (message instanceof Committed committed) {
        Read read = committed.found().read();
        context.complete(
            read.operation(),
            List.of(
                List.of("r", read.from(), committed.found().list()),
                List.of("append", read.to(), read.element())));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"STRONG_READ_COMMITTED, PASSED", "SERIALIZABLE, VIOLATED"})
  void aStoreWithoutLocksKeepsOnlyAWeakLevel(IsolationLevel level, Verdict verdict) {
    Subject subject =
        Subject.of(
            "store",
            world -> {
              world.nodes(List.of("store"), id -> new Store());
              var clients = world.nodes("client", 2, Client::new);
              world.action("x to y", clients, (client, context) -> client.begin(context, "x", "y"));
              world.action("y to x", clients, (client, context) -> client.begin(context, "y", "x"));
              world.check("isolated", Isolation.listAppend(level));
            });
    Result result = Simulation.of(subject).seed(1).runs(50).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(verdict);
    assertThat(result.text().contains("and so missed")).isEqualTo(verdict == Verdict.VIOLATED);
  }
}
