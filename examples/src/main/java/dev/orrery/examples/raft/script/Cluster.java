package dev.orrery.examples.raft.script;

import static java.util.Objects.requireNonNull;

import dev.orrery.Addresses;
import dev.orrery.Context;
import dev.orrery.Messages;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.Script;
import dev.orrery.World;
import dev.orrery.examples.raft.Configuration;
import dev.orrery.examples.raft.LogEntry;
import dev.orrery.examples.raft.Payload;
import dev.orrery.examples.raft.RaftMessage;
import dev.orrery.examples.raft.RaftMessage.Append;
import dev.orrery.examples.raft.RaftMessage.PreVoteReply;
import dev.orrery.examples.raft.RaftMessage.PreVoteRequest;
import dev.orrery.examples.raft.RaftMessage.VoteReply;
import dev.orrery.examples.raft.RaftMessage.VoteRequest;
import dev.orrery.examples.raft.RaftNode;
import dev.orrery.examples.raft.Retirement;
import dev.orrery.examples.raft.Role;
import dev.orrery.examples.raft.Rules;
import dev.orrery.examples.raft.Safety;
import dev.orrery.examples.raft.Settings;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A scripted Raft cluster, with every {@link Safety} property checked after each step. What it has
 * no word for, its {@link #script()} does.
 */
public final class Cluster {
  public static final NodeId N0 = new NodeId("n0");
  public static final NodeId N1 = new NodeId("n1");
  public static final NodeId N2 = new NodeId("n2");
  public static final NodeId N3 = new NodeId("n3");
  public static final NodeId N4 = new NodeId("n4");

  private static final int SYNC_ATTEMPTS = 20;

  private final NodeGroup<RaftNode> nodes;
  private final Script script;
  private final NavigableSet<NodeId> created = new TreeSet<>();
  private final Network network;
  private String place = "";

  /** Declares nodes with these settings, and takes control. None has been created yet. */
  public Cluster(World world, Map<NodeId, Settings> settings) {
    Rules rules = Rules.chosenIn(world);
    List<String> names = settings.keySet().stream().sorted().map(NodeId::name).toList();
    nodes =
        world.nodes(
            names, id -> new RaftNode(id, requireNonNull(settings.get(id)).withRules(rules)));
    Safety.declare(world, nodes);
    script = world.script();
    network = new Network(script, created);
  }

  /** Running nodes {@code n0} and up, in term 0, of which the first few are the members. */
  public static Cluster leaderless(World world, int members, int spares, Settings settings) {
    List<NodeId> ids =
        IntStream.range(0, members + spares).mapToObj(i -> new NodeId("n" + i)).toList();
    Settings shared = settings.withFounders(ids.subList(0, members));
    Cluster cluster =
        new Cluster(world, ids.stream().collect(Collectors.toMap(id -> id, _ -> shared)));
    ids.forEach(cluster::createNode);
    return cluster;
  }

  /** The same with CCF's settings and no spare nodes. */
  public static Cluster leaderless(World world, int members) {
    return leaderless(world, members, 0, Settings.CCF);
  }

  /**
   * Members that {@code n0} leads in term 1, all of which have committed a signature at index 1.
   */
  public static Cluster led(World world, int members, int spares, Settings settings) {
    Cluster cluster = leaderless(world, members, spares, settings);
    NodeId[] others = cluster.created.stream().limit(members).skip(1).toArray(NodeId[]::new);
    cluster.elect(N0, others);
    cluster.emitSignature(N0);
    cluster.catchUp(N0, others);
    cluster.script.note("n0 leads term 1, and every member has committed index 1");
    return cluster;
  }

  /** The same with CCF's settings and no spare nodes. */
  public static Cluster led(World world, int members) {
    return led(world, members, 0, Settings.CCF);
  }

  /** The general driver. */
  public Script script() {
    return script;
  }

  /** The links and outboxes. */
  public Network network() {
    return network;
  }

  /** A node's state, to be read only. */
  public RaftNode node(NodeId id) {
    return nodes.get(id).state();
  }

  /** The nodes created so far, in ascending order. */
  public List<NodeId> created() {
    return List.copyOf(created);
  }

  // Nodes and membership

  /** Starts a node for the first time, linked to all others. It waits to be added. */
  public void createNode(NodeId node) {
    if (created.add(node)) {
      script.start(node);
    }
  }

  /** Creates the first node, as the leader of term 2 with its own configuration at index 1. */
  public void startNode(NodeId node) {
    createNode(node);
    call(node, "found", RaftNode::found);
  }

  /** Has a leader append a configuration of exactly these members. */
  public void reconfigure(NodeId leader, NodeId... members) {
    List<NodeId> ids = List.of(members);
    ask(leader, "reconfigure " + ids, (node, context) -> node.reconfigure(context, ids));
  }

  /** Has a leader append an entry that releases retired nodes. */
  public void cleanupNodes(NodeId leader, NodeId... retired) {
    List<NodeId> ids = List.of(retired);
    ask(leader, "clean up " + ids, (node, context) -> node.cleanUp(context, ids));
  }

  /** Has a node nominate a successor, if it leads. */
  public void nominateSuccessor(NodeId node) {
    call(node, "nominate", RaftNode::nominateSuccessor);
  }

  /** Of the nodes that believe they lead, the one with the highest term and then the highest id. */
  public Optional<NodeId> latestLeader() {
    return leaders()
        .max(Comparator.comparingInt((NodeId id) -> node(id).term()).thenComparing(id -> id));
  }

  /** The node that believes it leads this term. There must be one. */
  public NodeId leaderOf(int term) {
    Optional<NodeId> leader = leaders().filter(id -> node(id).term() == term).findFirst();
    expect("some node leads term " + term, leader.isPresent());
    return leader.orElseThrow();
  }

  private Stream<NodeId> leaders() {
    return created.stream().filter(id -> node(id).isLeader());
  }

  // The log

  /** Has a leader append a write. It sends nothing yet. */
  public void replicate(NodeId leader, Payload payload) {
    ask(leader, "write '" + payload + "'", (node, context) -> node.write(context, payload));
  }

  /** Has a leader append a text. It sends nothing yet. */
  public void replicate(NodeId leader, String text) {
    replicate(leader, Payload.of(text));
  }

  /** Has a leader append a signature. It sends nothing yet. */
  public void emitSignature(NodeId leader) {
    ask(leader, "sign", RaftNode::sign);
  }

  // Time

  /**
   * Lets time pass on one node in a single jump. A leader then checks its quorum, as CCF's does.
   */
  public void tick(NodeId node, Duration time) {
    script.advance(node, time);
    if (node(node).isCutOff()) {
      call(node, "check quorum", RaftNode::checkQuorum);
    }
  }

  /** Ticks each node. */
  public void tickAll(Duration time) {
    created.forEach(node -> tick(node, time));
  }

  /** Runs out a node's election timer. */
  public void timeOut(NodeId node) {
    script.fire(node, RaftNode.ELECTION);
  }

  /** Has a leader send what it has not yet sent. */
  public void heartbeat(NodeId leader) {
    script.fire(leader, RaftNode.HEARTBEAT);
  }

  // Whole exchanges

  /** Times a node out, and lets these nodes alone answer its pre-vote. Its vote requests wait. */
  public void preVote(NodeId candidate, NodeId... voters) {
    timeOut(candidate);
    exchange(candidate, PreVoteRequest.class, PreVoteReply.class, voters);
    script.dropAll(Messages.any().from(candidate).ofType(PreVoteRequest.class));
  }

  /** Lets these nodes answer a candidate's vote requests. */
  public void vote(NodeId candidate, NodeId... voters) {
    exchange(candidate, VoteRequest.class, VoteReply.class, voters);
  }

  /** Holds an election that only these nodes hear of, and that the candidate must win. */
  public void elect(NodeId candidate, NodeId... voters) {
    preVote(candidate, voters);
    if (node(candidate).role() == Role.FOLLOWER) {
      // The replies told it of a higher term.
      preVote(candidate, voters);
    }
    vote(candidate, voters);
    script.dropAll(Messages.any().from(candidate).ofType(VoteRequest.class));
    assertRole(candidate, Role.LEADER);
  }

  /**
   * Sends heartbeats until they change nothing: these nodes then hold the leader's log and know its
   * commit index. What it sends to others is lost.
   */
  public void catchUp(NodeId leader, NodeId... followers) {
    Addresses group = Addresses.of(leader, Addresses.of(followers));
    for (int i = 0; i < SYNC_ATTEMPTS && node(leader).isLeader(); i++) {
      heartbeat(leader);
      script.deliverUntilQuiet(Messages.link(group, group));
      script.dropAll(Messages.any().from(leader).ofType(Append.class));
      if (areInSync(group.ids())) {
        return;
      }
    }
    expect(List.of(followers) + " catch up with " + leader, areInSync(group.ids()));
  }

  /** Heals the links of all active nodes, signs, and replicates until those nodes agree. */
  public void loopUntilSync() {
    expect("some node leads", latestLeader().isPresent());
    NodeId leader = latestLeader().orElseThrow();
    List<NodeId> active =
        created.stream()
            .filter(id -> node(id).membership().retirement() == Retirement.ACTIVE)
            .toList();
    emitSignature(leader);
    active.forEach(network::reconnectNode);
    for (int i = 0; i < SYNC_ATTEMPTS; i++) {
      tick(leader, Settings.CCF.heartbeat());
      network.dispatchAll();
      if (areInSync(active)) {
        return;
      }
    }
    expect(active + " come to agree on term, log and commit index", false);
  }

  private void exchange(NodeId asker, Class<?> request, Class<?> reply, NodeId... others) {
    script.deliverAll(Messages.link(asker, Addresses.of(others)).ofType(request));
    script.deliverAll(Messages.link(Addresses.of(others), asker).ofType(reply));
  }

  // Assertions

  /** Names the place in some other file that the following failures are to be blamed on. */
  public void at(String place) {
    this.place = place + ": ";
  }

  /** Fails unless a condition holds. */
  public void expect(String what, boolean holds) {
    script.expect(place + what, holds);
  }

  /** Fails unless two values are equal. */
  public <T> void expect(String what, T expected, T actual) {
    script.expect(place + what, expected, actual);
  }

  /** Fails unless a node has this role. */
  public void assertRole(NodeId node, Role role) {
    expect("the role of " + node, role, node(node).role());
  }

  /** Fails unless a node is in this term. */
  public void assertTerm(NodeId node, int term) {
    expect("the term of " + node, term, node(node).term());
  }

  /** Fails unless a node has this commit index. */
  public void assertCommitIndex(NodeId node, int index) {
    expect("the commit index of " + node, index, node(node).commit());
  }

  /** Fails unless a node's log reads like this: {@code 1:sig 1:'text' 2:sig}. */
  public void assertLog(NodeId node, String entries) {
    Stream<String> actual = node(node).log().entries().stream().map(LogEntry::toString);
    expect("the log of " + node, entries, actual.collect(Collectors.joining(" ")));
  }

  /** Fails unless a node has got this far in leaving. */
  public void assertRetirement(NodeId node, Retirement phase) {
    expect("the retirement of " + node, phase, node(node).membership().retirement());
  }

  /** Fails unless a node has an active configuration at this index, with exactly these members. */
  public void assertConfiguration(NodeId node, int index, NodeId... members) {
    var expected = new Configuration(index, Stream.of(members).distinct().sorted().toList());
    List<Configuration> active = node(node).membership().active();
    expect(node + " has configuration " + expected + " among " + active, active.contains(expected));
  }

  /** Fails if a node has an active configuration at this index. */
  public void assertNoConfiguration(NodeId node, int index) {
    List<Configuration> active = node(node).membership().active();
    expect(
        node + " has no configuration at index " + index + " among " + active,
        active.stream().noneMatch(configuration -> configuration.index() == index));
  }

  /** Fails unless all created nodes have the same term, log and commit index. */
  public void assertStateSync() {
    expect("all nodes agree on term, log and commit index", areInSync(created()));
  }

  /** Fails unless a quorum holds all that a node has committed. */
  public void assertCommitSafety(NodeId node) {
    expect(
        "a quorum holds what " + node + " has committed",
        Safety.COMMITTED_ON_QUORUM.holdsFor(nodes.get(node), nodes));
  }

  private boolean areInSync(List<NodeId> ids) {
    return ids.stream()
            .map(this::node)
            .map(n -> List.of(n.term(), n.log(), n.commit()))
            .distinct()
            .count()
        <= 1;
  }

  private void ask(NodeId leader, String label, BiConsumer<RaftNode, Context<RaftMessage>> body) {
    assertRole(leader, Role.LEADER);
    call(leader, label, body);
  }

  private void call(NodeId node, String label, BiConsumer<RaftNode, Context<RaftMessage>> body) {
    script.call(nodes.get(node), label, body);
  }
}
