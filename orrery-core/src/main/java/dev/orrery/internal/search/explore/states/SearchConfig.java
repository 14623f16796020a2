package dev.orrery.internal.search.explore.states;

import dev.orrery.BadInputException;
import dev.orrery.evidence.Check;
import dev.orrery.internal.api.FaultId;
import dev.orrery.internal.api.StandardFault;
import dev.orrery.internal.engine.Declarations;
import dev.orrery.internal.engine.FaultRule;
import dev.orrery.internal.engine.LinkTiming;
import dev.orrery.internal.engine.NodeState;
import dev.orrery.internal.engine.Simulator;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.values.Text;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The constants of a search: its bounds, its channels and the layout of a state. */
public final class SearchConfig {
  /** A counter that is not kept, since nothing limits it. */
  static final int UNBOUNDED = -1;

  final int nodes;

  /** Where the global components, and then the messages, are in a state. */
  final int usageAt;

  final int evidenceAt;
  final int historyAt;
  final int messagesAt;

  /**
   * Whether anything can tell a lost message from a late one. If not, losses need no states of
   * their own, and a message that may be duplicated need never leave.
   */
  final boolean tracksLosses;

  final long tick;
  final long began;
  final long ends;
  final boolean hasAimedFaults;
  final boolean hasOrderedLinks;
  final Set<Check.Part> evidence = EnumSet.noneOf(Check.Part.class);

  /** The limit of each counter: the faults, the actions, losses and duplicates. */
  final int[] limits;

  /** For each node, the rules that can bring it down inside a handler. */
  private final int[][] crashRules;

  private final BitSet losingPower = new BitSet();
  private final Simulator start;
  private final Declarations world;
  private final Map<Integer, ChannelInfo> channels = new ConcurrentHashMap<>();

  /**
   * @param start a simulator at the state to search from, which must not move on
   */
  SearchConfig(Simulator start, boolean tracksLosses) {
    this.start = start;
    this.world = start.world;
    this.nodes = world.nodes.size();
    this.usageAt = nodes;
    this.evidenceAt = nodes + 1;
    this.historyAt = nodes + 2;
    this.messagesAt = nodes + 3;
    this.tick = world.bounds.tick();
    this.began = tick > 0 ? start.now() : 0;
    this.ends = began + world.bounds.horizon();
    this.tracksLosses =
        tracksLosses || tick > 0 || world.timerRules.exist() || world.bounds.finished() != null;
    this.hasAimedFaults = world.faults.stream().anyMatch(fault -> fault.after() != null);
    this.hasOrderedLinks = world.links.all().stream().anyMatch(wire -> wire.link().isFifo());
    this.limits = limits();
    this.crashRules = new int[nodes][];
    for (int node = 0; node < nodes; node++) {
      crashRules[node] =
          rules(node, StandardFault.RESTART, StandardFault.CRASH, StandardFault.POWER_LOSS);
      losingPower.set(node, rules(node, StandardFault.POWER_LOSS).length > 0);
    }
    world.properties.checks().values().forEach(check -> evidence.addAll(check.reads()));
    refuseWhatCannotBeSearched();
  }

  private int[] limits() {
    IntStream faults = world.faults.stream().mapToInt(SearchConfig::limitOf);
    IntStream actions = world.actions.stream().mapToInt(action -> action.limit());
    IntStream links =
        IntStream.of(
            world.bounds.mostLosses().orElse(Integer.MAX_VALUE),
            world.bounds.mostDuplicates().orElse(1));
    return IntStream.concat(IntStream.concat(faults, actions), links).toArray();
  }

  /** How often a fault may strike. One partition can take any number of messages. */
  public static int limitOf(FaultRule fault) {
    return fault.atMost().orElse(fault.kind() == StandardFault.PARTITION ? Integer.MAX_VALUE : 1);
  }

  private void refuseWhatCannotBeSearched() {
    if (world.startUp.exists() && world.allCan(Ability.BE_COPIED)) {
      throw new BadInputException(
          "an exhaustive search has no start-up phase for awaitReady; start the system in a"
              + " script");
    } else if (!world.allCan(Ability.BE_COPIED)) {
      throw new RefusedException(
          "hosts cannot be explored, since their threads cannot be copied; use simulate");
    } else if (nodes > ChannelInfo.MOST_NODES) {
      throw new RefusedException(
          "an exhaustive search takes at most " + Text.count(ChannelInfo.MOST_NODES, "node"));
    } else if (world.nodes.stream().anyMatch(NodeState::isCrashArmed)) {
      throw new RefusedException(
          "the script leaves a crash armed; let it strike before the search takes over");
    } else if (isTimed() && world.faults.stream().anyMatch(fault -> fault.longest() != null)) {
      throw new RefusedException(
          "an exhaustive search cannot keep a fault to the time given with lasting(); leave that"
              + " out, or use simulate");
    }
  }

  public boolean isTimed() {
    return tick > 0;
  }

  /** How long a fault can hold a message up, when there is a clock. */
  public long longestStall() {
    return channels.values().stream().anyMatch(ChannelInfo::stalls) ? ends : 0;
  }

  int faultCounter(int rule) {
    return counter(rule);
  }

  int actionCounter(int action) {
    return counter(world.faults.size() + action);
  }

  int lossCounter() {
    return counter(limits.length - 2);
  }

  int duplicateCounter(boolean ordered) {
    return duplicatesFreely(ordered) ? UNBOUNDED : limits.length - 1;
  }

  boolean duplicatesFreely(boolean ordered) {
    return !ordered && world.bounds.mostDuplicates().isEmpty();
  }

  private int counter(int index) {
    return limits[index] == Integer.MAX_VALUE ? UNBOUNDED : index;
  }

  int[] crashRules(int node) {
    return crashRules[node];
  }

  boolean losesPower(int node) {
    return losingPower.get(node);
  }

  /** The indexes of the rules of some kinds that can strike a node. */
  int[] rules(int node, FaultId... kinds) {
    return IntStream.of(rules(node))
        .filter(rule -> List.of(kinds).contains(world.faults.get(rule).kind()))
        .toArray();
  }

  /** The indexes of all the rules that can strike a node. */
  int[] rules(int node) {
    return IntStream.range(0, world.faults.size())
        .filter(rule -> limits[rule] > 0)
        .filter(rule -> world.faults.get(rule).covers(world.nodes.get(node)))
        .toArray();
  }

  ChannelInfo channel(int from, int to) {
    return channels.computeIfAbsent(ChannelInfo.indexOf(from, to), this::makeChannel);
  }

  private ChannelInfo makeChannel(int index) {
    NodeState from = world.nodes.get(ChannelInfo.senderOf(index));
    NodeState to = world.nodes.get(ChannelInfo.receiverOf(index));
    LinkTiming wire = world.links.between(from, to);
    boolean cut = start.network.isCut(from, to, false);
    boolean clogged = start.network.isCut(from, to, true);
    boolean fifo = wire.link().isFifo();
    boolean stalls =
        clogged
            || strikes(StandardFault.CLOG, from, to)
            || (fifo && (cut || strikes(StandardFault.PARTITION, from, to)));
    return new ChannelInfo(
        index, from.index, to.index, from.id(), to.id(), wire, cut, clogged, stalls);
  }

  private boolean strikes(StandardFault kind, NodeState from, NodeState to) {
    return from.index != to.index
        && rules(from.index, kind).length + rules(to.index, kind).length > 0;
  }
}
