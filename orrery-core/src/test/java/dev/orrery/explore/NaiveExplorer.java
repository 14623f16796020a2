package dev.orrery.explore;

import dev.orrery.explore.TableSystem.Reaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Explores a {@link TableSystem} from its tables, with whole states in hash maps and none of the
 * engine's code.
 */
final class NaiveExplorer {
  private record Peer(boolean up, int value, boolean timer) {}

  private record Mail(int from, int to, int message) {}

  private record State(
      List<Peer> peers, List<Mail> mail, int losses, int duplicates, int restarts) {
    List<Integer> values() {
      return peers.stream().map(Peer::value).toList();
    }
  }

  /**
   * @param task what is owed a turn, or "fault", or "unfair"
   */
  private record Edge(String task, State target) {}

  private static final int MESSAGE = Integer.MAX_VALUE;
  private static final Peer DOWN = new Peer(false, 0, false);

  private final TableSystem table;
  private final Map<State, List<Edge>> graph = new HashMap<>();
  private final Set<State> outOfBounds = new HashSet<>();
  private final Set<String> broken = new HashSet<>();
  private boolean works;
  private State source = new State(List.of(), List.of(), 0, 0, 0);

  /** The kinds of input that can come in some state, and those that are followed up in some. */
  private final Set<Integer> possible = new HashSet<>();

  private final Set<Integer> searched = new HashSet<>();

  static boolean hasAtMost(int states, TableSystem table) {
    return new NaiveExplorer(table, states).states() <= states;
  }

  NaiveExplorer(TableSystem table) {
    this(table, Integer.MAX_VALUE);
  }

  private NaiveExplorer(TableSystem table, int mostStates) {
    this.table = table;
    List<State> starts =
        List.of(new State(Collections.nCopies(table.nodes(), DOWN), List.of(), 0, 0, 0));
    for (int i = 0; i < table.nodes(); i++) {
      int node = i;
      starts =
          starts.stream()
              .flatMap(
                  state -> react("", state, node, TableSystem.START).stream().map(Edge::target))
              .toList();
    }
    Deque<State> queue = new ArrayDeque<>(starts);
    while (!queue.isEmpty() && graph.size() <= mostStates) {
      State state = queue.poll();
      if (!graph.containsKey(state)) {
        graph.put(state, judged(state));
        graph.get(state).forEach(edge -> queue.add(edge.target));
      }
    }
    if (table.goal().compareTo(TableSystem.Goal.EVENTUALLY) >= 0 && canStarve()) {
      broken.add("live");
    }
  }

  int states() {
    return graph.size();
  }

  int cutOff() {
    return outOfBounds.size();
  }

  /** Whether handlers ran and changed something, and each rule and property had work to do. */
  boolean testsSomething() {
    Set<State> states = graph.keySet();
    boolean timed = states.stream().anyMatch(state -> state.peers.stream().anyMatch(Peer::timer));
    boolean live =
        states.stream().anyMatch(state -> table.cause(state.values()))
            && states.stream().anyMatch(state -> table.effect(state.values()));
    return works
        && searched.containsAll(possible)
        && states.size() > 1
        && (timed || !table.quietTimers())
        && (live || table.goal().compareTo(TableSystem.Goal.EVENTUALLY) < 0);
  }

  /** Each combination of values that the watched nodes can have. */
  Set<List<Integer>> observations() {
    return graph.keySet().stream()
        .map(state -> table.watched().stream().map(state.values()::get).toList())
        .collect(Collectors.toSet());
  }

  Set<String> broken() {
    return broken;
  }

  private List<Edge> judged(State state) {
    if (!table.isSafe(state.values())) {
      broken.add("safe");
    }
    if (!isWithin(state)) {
      outOfBounds.add(state);
    }
    source = state;
    List<Edge> edges = new ArrayList<>();
    IntStream.range(0, state.mail.size()).forEach(i -> addMail(state, i, edges));
    IntStream.range(0, table.nodes()).forEach(node -> addLocal(state, node, edges));
    if (!isWithin(state)) {
      return List.of();
    }
    if (edges.stream().allMatch(edge -> edge.task.equals("fault"))
        && !table.mayStop(state.values())) {
      broken.add("no deadlock");
    }
    return edges;
  }

  private void addMail(State state, int index, List<Edge> edges) {
    Mail mail = state.mail.get(index);
    if (table.fifo()
        && state.mail.subList(0, index).stream()
            .anyMatch(other -> other.from == mail.from && other.to == mail.to)) {
      return;
    }
    List<Mail> rest = new ArrayList<>(state.mail);
    rest.remove(index);
    State without = new State(state.peers, rest, state.losses, state.duplicates, state.restarts);
    if (!state.peers.get(mail.to).up) {
      edges.add(new Edge(mail.toString(), without));
      return;
    }
    edges.addAll(react(mail.toString(), without, mail.to, mail.message));
    if (state.losses < table.losses()) {
      edges.add(
          new Edge(
              "fault",
              new State(state.peers, rest, state.losses + 1, state.duplicates, state.restarts)));
    }
    if (state.duplicates < table.duplicates()) {
      edges.addAll(
          react(
              "fault",
              new State(
                  state.peers, state.mail, state.losses, state.duplicates + 1, state.restarts),
              mail.to,
              mail.message));
    }
  }

  private void addLocal(State state, int node, List<Edge> edges) {
    Peer peer = state.peers.get(node);
    if (!peer.up) {
      List<Mail> kept =
          state.mail.stream().filter(mail -> !table.fifo() || mail.to != node).toList();
      edges.addAll(
          react(
              "start " + node,
              new State(state.peers, kept, state.losses, state.duplicates, state.restarts),
              node,
              TableSystem.START));
      return;
    }
    if (peer.timer && (!table.quietTimers() || state.mail.isEmpty())) {
      edges.addAll(
          react(
              "timer " + node,
              with(state, node, new Peer(true, peer.value, false), List.of(), 0),
              node,
              TableSystem.TIMER));
    }
    edges.addAll(
        react(table.fairAction() ? "act " + node : "unfair", state, node, TableSystem.ACTION));
    if (state.restarts < table.restarts()) {
      edges.add(new Edge("fault", with(state, node, DOWN, List.of(), 1)));
    }
  }

  private List<Edge> react(String task, State state, int node, int input) {
    Peer peer = state.peers.get(node);
    List<Edge> edges = new ArrayList<>();
    for (Reaction reaction : table.reactions(node, peer.value, input)) {
      works |= input != TableSystem.START && isWithin(source);
      boolean timer = reaction.timer() == 1 || (peer.timer && reaction.timer() != -1);
      edges.add(
          new Edge(
              task,
              with(state, node, new Peer(true, reaction.value(), timer), reaction.sends(), 0)));
      for (int sent = 1;
          sent <= reaction.sends().size() && state.restarts < table.restarts();
          sent++) {
        edges.add(new Edge("fault", with(state, node, DOWN, reaction.sends().subList(0, sent), 1)));
      }
    }
    if (input != TableSystem.START && !edges.isEmpty()) {
      int kind = input == TableSystem.TIMER || input == TableSystem.ACTION ? input : MESSAGE;
      possible.add(kind);
      if (isWithin(source) && edges.stream().anyMatch(edge -> isWithin(edge.target))) {
        searched.add(kind);
      }
    }
    return edges;
  }

  private boolean isWithin(State state) {
    return state.mail.size() <= table.mostInFlight();
  }

  private State with(State state, int node, Peer peer, List<TableSystem.Send> sends, int restarts) {
    List<Peer> peers = new ArrayList<>(state.peers);
    peers.set(node, peer);
    List<Mail> mail = new ArrayList<>(state.mail);
    sends.forEach(send -> mail.add(new Mail(node, send.to(), send.message())));
    mail.sort(
        Comparator.comparingInt(Mail::from)
            .thenComparingInt(Mail::to)
            .thenComparingInt(each -> table.fifo() ? 0 : each.message));
    return new State(peers, mail, state.losses, state.duplicates, state.restarts + restarts);
  }

  /**
   * Emerson and Lei's fixed point: keeps the states from which each task can always get its turn or
   * be excused.
   */
  private boolean canStarve() {
    Set<State> unserved =
        graph.keySet().stream()
            .filter(state -> !table.effect(state.values()))
            .collect(Collectors.toSet());
    Set<State> fair = new HashSet<>(unserved);
    fair.removeAll(outOfBounds);
    Set<String> tasks =
        graph.values().stream()
            .flatMap(List::stream)
            .map(Edge::task)
            .collect(Collectors.toCollection(HashSet::new));
    tasks.removeAll(List.of("fault", "unfair"));
    for (int before = -1; before != fair.size(); ) {
      before = fair.size();
      for (String task : tasks) {
        fair.retainAll(
            reaching(
                fair.stream().filter(state -> isServedOrExcused(task, state, fair)).toList(),
                fair,
                false));
      }
    }
    return reaching(fair, unserved, true).stream().anyMatch(state -> table.cause(state.values()));
  }

  private boolean isServedOrExcused(String task, State state, Set<State> inside) {
    List<Edge> turns = graph.get(state).stream().filter(edge -> edge.task.equals(task)).toList();
    return turns.isEmpty() || turns.stream().anyMatch(edge -> inside.contains(edge.target));
  }

  private Set<State> reaching(Collection<State> goals, Set<State> inside, boolean withFaults) {
    Set<State> found = new HashSet<>(goals);
    for (int before = -1; before != found.size(); ) {
      before = found.size();
      for (State state : inside) {
        if (!found.contains(state)
            && graph.get(state).stream()
                .anyMatch(
                    edge ->
                        (withFaults || !edge.task.equals("fault"))
                            && found.contains(edge.target))) {
          found.add(state);
        }
      }
    }
    return found;
  }
}
