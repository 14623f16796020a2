package dev.orrery.cli;

import dev.orrery.internal.result.StepText;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Tells, in a newcomer's words, which bug of MicroRaft 0.7 a trace shows. It reads the trace alone,
 * after the search, which knows nothing of these bugs.
 */
final class DemoStory {
  private static final int MOMENTS = 3;

  private record Server(String name, Map<String, String> fields) {
    String get(String field) {
      return fields.getOrDefault(field, "");
    }

    long number(String field) {
      return Long.parseLong(fields.getOrDefault(field, "0"));
    }
  }

  private final Trace trace;
  private final List<Server> survivors;
  private final List<String> lost = new ArrayList<>();

  /** Those who refused entries after all else had calmed down. */
  private final Set<String> refusing = new HashSet<>();

  private DemoStory(Trace trace) {
    this.trace = trace;
    Map<String, Server> servers = new TreeMap<>();
    for (Entry entry : trace.entries()) {
      for (Entry.Change change : entry.changes()) {
        servers
            .computeIfAbsent(change.node(), name -> new Server(name, new HashMap<>()))
            .fields()
            .put(change.field(), change.after());
      }
      switch (entry.step()) {
        case Step.Settle settle -> lost.addAll(settle.lost());
        case Step.Watch _ -> refusing.clear();
        case Step.Deliver(MessageId id) when id.type().equals("AppendFailure") ->
            refusing.add(id.from());
        default -> {}
      }
    }
    survivors = servers.values().stream().filter(server -> !lost.contains(server.name())).toList();
  }

  /** The story, if the run ends as one of the two known bugs makes it. */
  static Optional<String> of(Trace trace) {
    DemoStory story = new DemoStory(trace);
    return story.survivors.stream().anyMatch(server -> server.get("role").equals("LEADER"))
        ? story.snapshotRejoin()
        : story.stalePreVote();
  }

  private Optional<String> stalePreVote() {
    List<Server> stuck =
        survivors.stream()
            .filter(s -> s.get("preVoting").equals("true") && lost.contains(s.get("leader")))
            .toList();
    if (stuck.isEmpty()) {
      return Optional.empty();
    }
    String names = stuck.stream().map(Server::name).collect(Collectors.joining(" and "));
    String rest =
        stuck.size() == survivors.size() ? "Nobody is left to stand." : "Nobody else can win.";
    return Optional.of(
        String.format(
                Locale.ROOT,
                """
                A Raft follower that restarts, or misses its leader, first asks the others whether they
                would vote for it: a pre-vote. Here %1$s opened one, and then heard from
                the leader, %2$s. MicroRaft 0.7 stops asking at that point, but leaves the pre-vote
                marked as open (preVoting=true), and never starts one while another is open.
                So when %2$s was lost, %1$s went on waiting for it. %3$s
                Most of the servers are up and connected, and they will never have a leader again.
                """,
                names,
                stuck.getFirst().get("leader"),
                rest)
            + moments(stuck.getFirst(), Set.of("preVoting", "leader")));
  }

  private Optional<String> snapshotRejoin() {
    long newest = survivors.stream().mapToLong(server -> server.number("commit")).max().orElse(0);
    return survivors.stream()
        .filter(s -> refusing.contains(s.name()) && s.number("snapshot") > 0)
        .filter(
            s ->
                s.number("commit") == s.number("snapshot")
                    && s.number("last") > s.number("snapshot"))
        .findFirst()
        .map(
            s ->
                String.format(
                        Locale.ROOT,
                        """
                        A Raft server saves space by replacing the start of its log with a snapshot. Here %1$s
                        has a snapshot up to entry %2$d, and after it a log up to entry %3$d that was never confirmed.
                        The leader sends it what follows entry %2$d. MicroRaft 0.7 looks for that entry in the log
                        and not in the snapshot, does not find it, and refuses, every time it is asked.
                        The network is whole again, yet %1$s stays at entry %2$d while the leader is at %4$d.
                        """,
                        s.name(),
                        s.number("snapshot"),
                        s.number("last"),
                        newest)
                    + moments(s, Set.of("snapshot", "last")));
  }

  /** The last few steps that changed some fields of a server, which the table above may skip. */
  private String moments(Server server, Set<String> fields) {
    List<String> lines = new ArrayList<>();
    for (Entry entry : trace.entries()) {
      String changes =
          entry.changes().stream()
              .filter(
                  c ->
                      c.node().equals(server.name())
                          && fields.contains(c.field())
                          && !c.before().isEmpty())
              .map(c -> c.field() + ": " + c.before() + " -> " + c.after())
              .collect(Collectors.joining("; "));
      if (!changes.isEmpty()) {
        String step = Text.clip(StepText.phrase(entry.step(), ""), 44);
        lines.add(
            String.format(
                Locale.ROOT,
                "  %4d  %7s  %-44s  %s\n",
                entry.number(),
                Text.moment(entry.nanos()),
                step,
                changes));
      }
    }
    return "\nHow "
        + server.name()
        + " got there:\n"
        + String.join("", lines.subList(Math.max(0, lines.size() - MOMENTS), lines.size()));
  }
}
