package dev.orrery.check.internal.export;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.Context;
import dev.orrery.Link;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Exports a simulated run, and holds the output to the rules of the tool that would load it. */
class ExportTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  record Ping(int hops) {}

  record Bounced(int hops, long big, double part, @Nullable String absent, String text) {}

  static final class Player implements Node<Ping> {
    int received;

    @Override
    public void onStart(Context<Ping> context) {
      context.broadcast(new Ping(0));
    }

    @Override
    public void onMessage(Context<Ping> context, NodeId from, Ping ping) {
      received++;
      context.emit(new Bounced(ping.hops(), (long) ping.hops() << 40, 0.5, null, "two\nlines"));
      if (ping.hops() < 3) {
        context.send(from, new Ping(ping.hops() + 1));
      }
    }
  }

  private static Trace trace() {
    SystemDefinition players =
        world -> {
          world.nodes(List.of("a", "b c", "constructor"), id -> new Player());
          world.network(Link.unordered().duplication(0.3));
          world.always("counts", () -> true);
        };
    return Simulation.of(Subject.of("players", players)).seed(3).runs(1).run().trace();
  }

  @Test
  void shiVizClocksTickByOneAndFollowTheMessages() throws IOException {
    StringBuilder out = new StringBuilder();
    Trace trace = trace();
    ShiVizLog.write(trace, out);
    String[] parts = out.toString().split("\n", 3);
    assertThat(parts[1]).isEmpty();
    Matcher event =
        Pattern.compile("^" + parts[0].replace("{", "\\{") + "$", Pattern.MULTILINE)
            .matcher(parts[2]);
    Map<String, List<JsonNode>> clocks = new TreeMap<>();
    int events = 0;
    for (; event.find(); events++) {
      JsonNode clock = JSON.readTree(event.group("clock"));
      List<JsonNode> own = clocks.computeIfAbsent(event.group("host"), host -> new ArrayList<>());
      own.add(clock);
      assertThat(clock.get(event.group("host")).asInt()).isEqualTo(own.size());
      for (Map.Entry<String, JsonNode> part : clock.properties()) {
        JsonNode cause = clocks.get(part.getKey()).get(part.getValue().asInt() - 1);
        assertThat(cause.properties())
            .allMatch(p -> p.getValue().asInt() <= clock.path(p.getKey()).asInt());
      }
      if (event.group("event").contains(" from a")) {
        assertThat(clock.has("a")).isTrue();
      }
    }
    assertThat(2L * events).isEqualTo(parts[2].lines().count());
    assertThat(clocks).containsOnlyKeys("a", "b%0020c", "%0063onstructor");
    assertThat(events)
        .isEqualTo(
            3 + trace.entries().stream().filter(e -> e.step() instanceof Step.Deliver).count());
  }

  @Test
  void tlcLinesHoldOnlyValuesThatTlaHas() throws IOException {
    StringBuilder events = new StringBuilder();
    TlcLog.writeEvents(trace(), events);
    JsonNode first = JSON.readTree(events.toString().lines().findFirst().orElseThrow());
    assertThat(first.get("event").asText()).isEqualTo("Bounced");
    assertThat(first.get("args").toString())
        .isEqualTo("{\"hops\":0,\"big\":\"0\",\"part\":\"0.5\",\"text\":\"two\\nlines\"}");

    assertThat(events).contains("\"big\":\"1099511627776\"");

    StringBuilder steps = new StringBuilder();
    TlcLog.writeSteps(trace(), steps);
    assertThat(steps.toString().lines())
        .hasSameSizeAs(trace().entries())
        .anyMatch(line -> line.contains("\"state\":{\"a\":{\"received\":\"1\"}}"));
  }
}
