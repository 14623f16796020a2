package dev.orrery.systems.maelstrom;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Result;
import dev.orrery.Stdio;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.run.Simulation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A server that prints the lines of a file, in place of a program. A line begins with the type of
 * message that it answers, and those of one type take turns. {@code $src}, {@code $msg_id}, {@code
 * $echo} and {@code $txn} stand for those parts of the message.
 */
public final class ScriptedServer implements Node<Object> {
  private static final int MOST_ANSWERS = 200;

  private record View() {}

  private final Map<String, Deque<String>> answers = new HashMap<>();
  private final Deque<String> unread = new ArrayDeque<>();
  private final Stdio port;
  private int answered;

  private ScriptedServer(List<String> lines, Function<Consumer<String>, Stdio> ports) {
    for (String line : lines) {
      String[] parts = line.split(" ", 2);
      answers.computeIfAbsent(parts[0], _ -> new ArrayDeque<>()).add(parts[parts.length - 1]);
    }
    port = ports.apply(unread::add);
  }

  /** Tests such a server once, under the workload that its file is named after. */
  public static Result test(String workload, List<String> lines) {
    SystemDefinition system =
        world -> {
          Map.of(
                  "workload",
                  workload,
                  "bin",
                  "none",
                  "node-count",
                  "1",
                  "time-limit",
                  "3",
                  "key-count",
                  "1")
              .forEach(world::preset);
          Settings settings = Settings.read(world);
          new Cluster(world, settings, null)
              .declare(
                  ports -> world.nodes(settings.servers(), _ -> new ScriptedServer(lines, ports)));
        };
    return Simulation.of(Subject.of(workload, system))
        .seed(1)
        .runs(1)
        .workers(1)
        .withoutShrinking()
        .run();
  }

  @Override
  public void onStart(Context<Object> context) {
    port.onStart(context);
    answer(context);
  }

  @Override
  public void onMessage(Context<Object> context, NodeId from, Object message) {
    port.onMessage(context, from, message);
    answer(context);
  }

  @Override
  public Record view() {
    return new View();
  }

  /** It falls silent in the end, since it could talk to itself or a service for ever. */
  private void answer(Context<Object> context) {
    while (!unread.isEmpty()) {
      JsonNode message = Json.parse(unread.remove());
      Deque<String> lines = answers.get(message.path("body").path("type").asText());
      if (lines != null && answered++ < MOST_ANSWERS) {
        lines.add(lines.remove());
        port.onLine(context, filled(lines.getLast(), message));
      }
    }
  }

  private static String filled(String line, JsonNode message) {
    for (String field : List.of("msg_id", "echo", "txn")) {
      line = line.replace("$" + field, message.path("body").path(field).toString());
    }
    return line.replace("$src", message.path("src").toString());
  }
}
