package dev.orrery.check.cut;

import static java.util.Objects.requireNonNull;

import dev.orrery.BadInputException;
import dev.orrery.check.cut.Violation.Rule;
import dev.orrery.internal.util.events.NodeLog;
import dev.orrery.internal.util.values.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Reads the logs in a directory, and checks that they are all there and all whole. */
final class LogDirectory {
  final Run run = new Run();
  private final List<Violation> gaps = new ArrayList<>();
  private final List<Violation> miscounts = new ArrayList<>();

  LogDirectory(Path directory, boolean killed) {
    List<NodeLog> logs = NodeLog.in(directory);
    if (logs.isEmpty()) {
      throw new BadInputException(
          "there are no event logs here; their names end in " + NodeLog.ENDING);
    }
    Map<NodeLog, NodeLog.End> ends = readAll(logs);
    Map<String, Integer> parts = new HashMap<>();
    for (NodeLog log : logs) {
      String name = String.valueOf(log.file().getFileName());
      if (log.node().isEmpty()) {
        if (!killed) {
          gaps.add(new Violation(Rule.LOGS, name + " is cut off before the end of its header"));
        }
        continue;
      }
      int due = parts.merge(log.node(), 1, Integer::sum);
      if (log.part() != due) {
        String fault =
            log.part() > due
                ? "part " + due + " of its log is missing"
                : name + " repeats part " + log.part() + " of its log";
        gaps.add(Violation.onNode(Rule.LOGS, log.node(), fault));
      }
      checkEnd(log, name, requireNonNull(ends.get(log)), killed);
    }
    for (Life life : run.lives()) {
      life.nodes.stream()
          .filter(node -> !run.has(node))
          .forEach(node -> gaps.add(Violation.onNode(Rule.LOGS, node, "its log is missing")));
    }
  }

  /** Reads the nodes side by side, and each node's parts in order. */
  private Map<NodeLog, NodeLog.End> readAll(List<NodeLog> logs) {
    Map<NodeLog, NodeLog.End> ends = new ConcurrentHashMap<>();
    Map<String, CompletableFuture<Void>> byNode = new TreeMap<>();
    // These threads inherit the class loader in which the transition function is looked for.
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      for (NodeLog log : logs.stream().filter(log -> !log.node().isEmpty()).toList()) {
        NodeReader reader = run.reader(log.node());
        Runnable read =
            () -> ends.put(log, log.read((type, value) -> reader.add(type, () -> value, 0)));
        CompletableFuture<Void> earlier =
            byNode.getOrDefault(log.node(), CompletableFuture.completedFuture(null));
        byNode.put(log.node(), earlier.thenRunAsync(read, threads));
      }
      byNode.values().forEach(CompletableFuture::join);
      return ends;
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      threads.shutdownNow();
    }
  }

  private void checkEnd(NodeLog log, String name, NodeLog.End end, boolean killed) {
    if (end.counted().isEmpty() && !killed) {
      gaps.add(
          Violation.onNode(
              Rule.LOGS,
              log.node(),
              "its log "
                  + name
                  + " is cut off after "
                  + Text.count(end.events(), "event")
                  + "; if its process was killed, say so with --killed"));
    } else if (end.counted().orElse(end.events()) != end.events()) {
      miscounts.add(
          Violation.onNode(
                  Rule.LOGS,
                  log.node(),
                  "lines have been added to " + name + ", or removed from it")
              .comparing(
                  Text.count(end.counted().orElseThrow(), "event"),
                  Text.count(end.events(), "event")));
    }
  }

  /** Comes first, since a gap would make the other rules blame the wrong thing. */
  void checkNothingIsMissing() {
    if (!gaps.isEmpty()) {
      throw gaps.get(0);
    }
  }

  /** Comes last, since the other rules can say which message was added or removed. */
  void checkCounts() {
    if (!miscounts.isEmpty()) {
      throw miscounts.get(0);
    }
  }
}
