package dev.orrery.examples.raft.ccf;

import static java.time.Duration.ofMillis;

import dev.orrery.BadInputException;
import dev.orrery.NodeId;
import dev.orrery.examples.raft.Settings;
import dev.orrery.examples.raft.script.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Translates the lines of one file, in order, into calls of a {@link Cluster}. */
final class Commands {
  private static final int MOST_NODES = 32;

  /** No file of CCF's depends on the jitter, and without it a tick's effect is easy to foresee. */
  private Settings nextSettings = Settings.CCF.withJitter(Duration.ZERO);

  private final NavigableMap<NodeId, Settings> nodes = new TreeMap<>();
  private final Map<String, Function<Line, Consumer<Cluster>>> table = new HashMap<>();
  private long shuffleState;

  Commands(long shuffleSeed) {
    shuffleState = shuffleSeed;
    defineMembership();
    defineLogAndTime();
    defineNetwork();
    defineAssertions();
    definePrinting();
  }

  /** What a line does. Whatever is wrong with the line itself is reported now. */
  Consumer<Cluster> translate(Line line) {
    Function<Line, Consumer<Cluster>> command = table.get(line.command());
    if (command == null) {
      String name = line.payload(0).toString();
      name = name.length() > 60 ? name.substring(0, 60) + "..." : name;
      var unknown = BadInputException.unknown("command", name, new TreeSet<>(table.keySet()));
      throw line.error(String.valueOf(unknown.getMessage()));
    }
    return command.apply(line);
  }

  /** The nodes that the lines so far create. */
  Map<NodeId, Settings> nodes() {
    return nodes;
  }

  private void defineMembership() {
    table.put("pre_vote_enabled", line -> preVoteEnabled(line.taking(1)));
    table.put(
        "start_node",
        line -> unlinked(fresh(line.taking(1), List.of())).andThen(c -> c.startNode(line.node(1))));
    table.put("create_new_node", line -> unlinked(fresh(line.taking(1), List.of())));
    table.put("nodes", line -> unlinked(fresh(line.takingAtLeast(1), ids(line, 1, Line::node))));
    table.put("trust_node", line -> swap(line.taking(2), ids(line, 2, Line::node), List.of()));
    table.put(
        "trust_nodes", line -> swap(line.takingAtLeast(2), ids(line, 2, Line::node), List.of()));
    table.put(
        "swap_node", line -> swap(line.taking(3), List.of(line.node(3)), List.of(known(line, 2))));
    table.put("swap_nodes", line -> swapGroups(line.takingAtLeast(3)));
    table.put("replicate_new_configuration", line -> configure(line.takingAtLeast(2)));
    table.put(
        "cleanup_nodes",
        line -> {
          NodeId[] retired = array(ids(line.takingAtLeast(2), 2, this::known));
          return onLeader(line, (c, leader) -> c.cleanupNodes(leader, retired));
        });
    withNode("nominate_successor", Cluster::nominateSuccessor);
  }

  private void defineLogAndTime() {
    table.put(
        "replicate",
        line -> onLeader(line.taking(2), (c, leader) -> c.replicate(leader, line.payload(2))));
    table.put("emit_signature", line -> onLeader(line.taking(1), Cluster::emitSignature));
    withNodeAndNumber("periodic_one", (node, ms) -> c -> c.tick(node, ofMillis(ms)));
    table.put(
        "periodic_all",
        line -> {
          Duration time = ofMillis(line.taking(1).number(1));
          return c -> c.tickAll(time);
        });
    plain("loop_until_sync", Cluster::loopUntilSync);
  }

  private void defineNetwork() {
    withLink("connect", (a, b) -> c -> c.network().connect(a, b));
    withLink("reconnect", (a, b) -> c -> c.network().connect(a, b));
    withLink("disconnect", (a, b) -> c -> c.network().disconnect(a, b));
    withNode("disconnect_node", (c, node) -> c.network().disconnectNode(node));
    withNode("reconnect_node", (c, node) -> c.network().reconnectNode(node));
    withLink("dispatch_single", (a, b) -> c -> c.network().dispatchSingle(a, b));
    withNode("dispatch_one", (c, node) -> c.network().dispatchOne(node));
    plain("dispatch_all_once", c -> c.network().dispatchAllOnce());
    plain("dispatch_all", c -> c.network().dispatchAll());
    withLink("drop_pending_to", (a, b) -> c -> c.network().dropPendingTo(a, b));
    withNode("drop_pending", (c, node) -> c.network().dropPending(node));
    withNodeOrEach(
        "shuffle_one", "shuffle_all", (c, node) -> c.network().shuffle(node, this::draw));
  }

  private void defineAssertions() {
    withNodeAndNumber("assert_commit_idx", (node, i) -> c -> c.assertCommitIndex(node, i));
    withNodeAndNumber("assert_absent_config", (node, i) -> c -> c.assertNoConfiguration(node, i));
    table.put(
        "assert_config",
        line -> {
          NodeId node = known(line.takingAtLeast(2), 1);
          int index = line.number(2);
          NodeId[] members = array(ids(line, 3, Line::node));
          return c -> c.assertConfiguration(node, index, members);
        });
    table.put("assert_detail", line -> assertDetail(line.taking(3), true));
    table.put("assert_!detail", line -> assertDetail(line.taking(3), false));
    plain("assert_state_sync", Cluster::assertStateSync);
    withNode("assert_commit_safety", Cluster::assertCommitSafety);
  }

  private void definePrinting() {
    withNodeOrEach("state_one", "state_all", (c, n) -> c.script().note(n + " " + c.node(n).view()));
    withNodeOrEach(
        "summarise_log",
        "summarise_logs_all",
        (c, n) -> c.script().note(n + " " + c.node(n).log()));
    withLink(
        "summarise_messages",
        (a, b) ->
            c ->
                c.network().outbox(a).stream()
                    .filter(message -> message.to().equals(b))
                    .forEach(message -> c.script().note(a + " -> " + b + " " + message.payload())));
  }

  // The common forms of a command

  private void plain(String name, Consumer<Cluster> action) {
    table.put(
        name,
        line -> {
          line.taking(0);
          return action;
        });
  }

  private void withNode(String name, BiConsumer<Cluster, NodeId> action) {
    table.put(
        name,
        line -> {
          NodeId node = known(line.taking(1), 1);
          return c -> action.accept(c, node);
        });
  }

  private void withNodeOrEach(String one, String each, BiConsumer<Cluster, NodeId> action) {
    withNode(one, action);
    plain(each, c -> c.created().forEach(node -> action.accept(c, node)));
  }

  private void withLink(String name, BiFunction<NodeId, NodeId, Consumer<Cluster>> action) {
    table.put(name, line -> action.apply(known(line.taking(2), 1), known(line, 2)));
  }

  private void withNodeAndNumber(
      String name, BiFunction<NodeId, Integer, Consumer<Cluster>> action) {
    table.put(name, line -> action.apply(known(line.taking(2), 1), line.number(2)));
  }

  /** Acts on the leader of the term that the first argument gives. */
  private static Consumer<Cluster> onLeader(Line line, BiConsumer<Cluster, NodeId> action) {
    if (line.text(1).equals("latest")) {
      return c -> c.latestLeader().ifPresent(leader -> action.accept(c, leader));
    }
    int term = line.number(1);
    return c -> action.accept(c, c.leaderOf(term));
  }

  // Single commands

  private Consumer<Cluster> preVoteEnabled(Line line) {
    if (!line.text(1).matches("true|false")) {
      throw line.error("expected true or false, got '" + line.payload(1) + "'");
    }
    nextSettings = nextSettings.withPreVote(line.text(1).equals("true"));
    return _ -> {};
  }

  private Consumer<Cluster> swapGroups(Line line) {
    List<NodeId> in = new ArrayList<>();
    List<NodeId> out = new ArrayList<>();
    String group = "";
    for (int i = 2; i <= line.arguments(); i++) {
      if (line.text(i).matches("in|out")) {
        group = line.text(i);
      } else if (group.equals("in")) {
        in.add(line.node(i));
      } else if (group.equals("out")) {
        out.add(known(line, i));
      } else {
        throw line.error("expected 'in' or 'out', got '" + line.payload(i) + "'");
      }
    }
    return swap(line, in, out);
  }

  /** The new configuration holds every node ever created, less those that go out now. */
  private Consumer<Cluster> swap(Line line, List<NodeId> in, List<NodeId> out) {
    in.forEach(node -> declare(line, node, List.of()));
    List<NodeId> members = nodes.keySet().stream().filter(node -> !out.contains(node)).toList();
    if (members.isEmpty()) {
      throw line.error("the new configuration would be empty");
    }
    Consumer<Cluster> create = c -> in.forEach(c::createNode);
    return create
        .andThen(c -> in.forEach(c.network()::reconnectNode))
        .andThen(onLeader(line, (c, leader) -> c.reconfigure(leader, array(members))));
  }

  private Consumer<Cluster> configure(Line line) {
    List<NodeId> members = ids(line, 2, Line::node);
    List<NodeId> missing = members.stream().filter(node -> !nodes.containsKey(node)).toList();
    missing.forEach(node -> declare(line, node, List.of()));
    return unlinked(missing)
        .andThen(onLeader(line, (c, leader) -> c.reconfigure(leader, array(members))));
  }

  private Consumer<Cluster> assertDetail(Line line, boolean equal) {
    NodeId node = known(line, 1);
    Detail detail = Detail.named(line, 2);
    String expected = line.payload(3).toString();
    return c -> {
      Optional<String> actual = detail.of(c.node(node).view());
      c.expect(node + " has a " + detail.key(), actual.isPresent());
      String what = "the " + detail.key() + " of " + node;
      if (equal) {
        c.expect(what, expected, actual.orElseThrow());
      } else {
        c.expect(what + " is not " + expected, !actual.orElseThrow().equals(expected));
      }
    };
  }

  // Nodes

  /** Declares the nodes that a line's arguments name, none of which may exist. */
  private List<NodeId> fresh(Line line, List<NodeId> founders) {
    for (int i = 1; i <= line.arguments(); i++) {
      if (nodes.containsKey(line.node(i))) {
        throw line.error("node " + line.text(i) + " exists already");
      }
      declare(line, line.node(i), founders);
    }
    return ids(line, 1, Line::node);
  }

  private void declare(Line line, NodeId node, List<NodeId> founders) {
    nodes.putIfAbsent(node, nextSettings.withFounders(founders));
    if (nodes.size() > MOST_NODES) {
      throw line.error("more than " + MOST_NODES + " nodes");
    }
  }

  private NodeId known(Line line, int argument) {
    if (!nodes.containsKey(line.node(argument))) {
      throw line.error("unknown node '" + line.text(argument) + "'");
    }
    return line.node(argument);
  }

  private static Consumer<Cluster> unlinked(List<NodeId> created) {
    return c -> {
      created.forEach(c::createNode);
      created.forEach(c.network()::disconnectNode);
    };
  }

  private static List<NodeId> ids(Line line, int from, BiFunction<Line, Integer, NodeId> read) {
    return IntStream.rangeClosed(from, line.arguments())
        .mapToObj(i -> read.apply(line, i))
        .toList();
  }

  private static NodeId[] array(List<NodeId> ids) {
    return ids.toArray(NodeId[]::new);
  }

  /** A linear congruential generator, spelt out so that a shuffle is the same on every JDK. */
  private long draw(long bound) {
    shuffleState = shuffleState * 6364136223846793005L + 1442695040888963407L;
    return (shuffleState >>> 33) % bound;
  }
}
