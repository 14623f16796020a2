package dev.orrery.examples.routes;

import static java.util.Objects.requireNonNull;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.examples.routes.RouteMessage.Claims;
import dev.orrery.examples.routes.RouteMessage.Dead;
import dev.orrery.examples.routes.RouteMessage.Drain;
import dev.orrery.examples.routes.RouteMessage.End;
import dev.orrery.examples.routes.RouteMessage.Hold;
import dev.orrery.examples.routes.RouteMessage.Offer;
import dev.orrery.examples.routes.RouteMessage.Standing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A relay. After every event it chooses its route again, and tells its neighbours what changed. */
final class Relay implements Node<RouteMessage> {
  private static final int NOBODY = -1;

  /** What traces show. */
  record View(String route, List<String> claims, List<String> dead, List<Integer> doubts) {}

  final int number;
  private final Topology topology;
  private final Bug bug;

  /** In the order of their numbers. */
  private final List<Neighbour> neighbours = new ArrayList<>();

  private final Suspicions suspicions = new Suspicions();
  private final Set<Integer> draining = new TreeSet<>();
  private Standing standing = new End();
  private int nextHop = NOBODY;
  private Claims claims = Claims.NONE;

  Relay(int number, Topology topology, Bug bug) {
    this.number = number;
    this.topology = topology;
    this.bug = bug;
    topology.neighbours(number).forEach(other -> neighbours.add(new Neighbour(other)));
  }

  @Override
  public void onMessage(Context<RouteMessage> context, NodeId from, RouteMessage message) {
    Neighbour sender = neighbour(Topology.number(from));
    switch (message) {
      case Standing theirs -> sender.hear(theirs);
      case Claims theirs -> sender.hear(theirs);
      case Drain(int node) -> hearDrain(context, sender, node);
      case Dead dead -> {
        sender.hear(dead.moved() == null ? new Hold() : dead.moved());
        learn(context, dead.hop());
      }
    }
    react(context, message instanceof Dead dead ? dead.hop() : null);
  }

  @Override
  public void onDisconnect(Context<RouteMessage> context, NodeId peer) {
    Neighbour lost = neighbour(Topology.number(peer));
    Hop hop = hopFrom(lost);
    if (lost.hasOffered(path -> !isLoop(path))) {
      learn(context, hop);
    }
    lost.close();
    react(context, hop);
  }

  @Override
  public void onConnect(Context<RouteMessage> context, NodeId peer) {
    neighbour(Topology.number(peer)).reopen();
    react(context, null);
  }

  @Override
  public void onTimer(Context<RouteMessage> context, String timer) {
    suspicions.onTimer(context, timer);
    react(context, null);
  }

  /** Announces that this relay is going away. It serves on for those that have no other path. */
  void drain(Context<RouteMessage> context) {
    draining.add(number);
    react(context, null);
  }

  private void hearDrain(Context<RouteMessage> context, Neighbour sender, int node) {
    if (sender.hasOffered(path -> path.names(node)) && draining.add(node)) {
      suspicions.doubt(context, node);
    }
  }

  private void learn(Context<RouteMessage> context, Hop hop) {
    if (suspicions.remember(context, hop)
        && hop.from() != number
        && hop.from() != Topology.PUBLISHER) {
      suspicions.doubt(context, hop.from());
    }
  }

  private void react(Context<RouteMessage> context, @Nullable Hop dead) {
    if (bug != Bug.NEVER_FORGET) {
      suspicions.forget(
          hop -> neighbours.stream().anyMatch(n -> n.hasOffered(path -> path.contains(hop))));
    }
    choose();
    if (bug == Bug.SILENT_LOSS && !(standing instanceof Offer)) {
      return;
    }
    for (Neighbour neighbour : neighbours) {
      if (neighbour.isOpen() && neighbour.number != Topology.PUBLISHER) {
        update(context, neighbour, dead);
      }
    }
  }

  private void update(Context<RouteMessage> context, Neighbour neighbour, @Nullable Hop dead) {
    if (dead != null) {
      neighbour.tellDead(context, dead, standing);
    }
    neighbour.tell(context, standing);
    if (standing instanceof Offer) {
      neighbour.tell(context, claims);
      draining.forEach(node -> neighbour.tellDrain(context, node));
    }
  }

  private void choose() {
    // Among equals this keeps the first, which has the lowest number.
    Optional<Neighbour> best =
        neighbours.stream()
            .filter(this::isCandidate)
            .min(
                Comparator.comparing(this::isDraining)
                    .thenComparingInt(n -> topology.cost(pathThrough(n)))
                    .thenComparing(n -> n.number != nextHop));
    best.ifPresentOrElse(this::follow, this::holdOrEnd);
  }

  private void follow(Neighbour next) {
    boolean resets = bug == Bug.MOVE_RESETS_CLAIMS && next.number != nextHop;
    nextHop = next.number;
    standing = new Offer(pathThrough(next), isDraining(next) || draining.contains(number));
    for (Neighbour neighbour : neighbours) {
      claims = neighbour.claims().isNewerThan(claims) ? neighbour.claims() : claims;
    }
    claims = resets ? next.claims() : claims;
  }

  private void holdOrEnd() {
    // A next hop that offers what we cannot take is ours no longer. Were it kept, two relays that
    // had moved to each other would each hold for ever because the other does.
    if (nextHop != NOBODY && !neighbour(nextHop).holds()) {
      nextHop = NOBODY;
    }
    boolean onlyDoubtBlocks = neighbours.stream().anyMatch(this::isUsable);
    boolean unanswered =
        neighbours.stream().anyMatch(n -> n.hasOffered(path -> path.wasLearntFrom(number)));
    if (!(standing instanceof End) && (nextHop != NOBODY || onlyDoubtBlocks || unanswered)) {
      standing = new Hold();
    } else {
      standing = new End();
      claims = Claims.NONE;
    }
  }

  private boolean isCandidate(Neighbour neighbour) {
    return isUsable(neighbour)
        && (neighbour.number == nextHop || !neighbour.hasOffered(suspicions::isDoubtful));
  }

  /** A hop is remembered while a stored offer contains it, so an offer once dead stays dead. */
  boolean isUsable(Neighbour neighbour) {
    return neighbour.hasOffered(path -> !isLoop(path) && !suspicions.isDead(path));
  }

  private boolean isLoop(Route path) {
    return bug != Bug.NO_LOOP_CHECK && path.names(number);
  }

  private boolean isDraining(Neighbour neighbour) {
    Offer offer = requireNonNull(neighbour.offer());
    return offer.draining() || offer.path().any(hop -> draining.contains(hop.node()));
  }

  private Route pathThrough(Neighbour neighbour) {
    return requireNonNull(neighbour.offer()).path().plus(hopFrom(neighbour));
  }

  private Hop hopFrom(Neighbour neighbour) {
    return new Hop(number, neighbour.number, neighbour.generation());
  }

  Neighbour neighbour(int other) {
    for (Neighbour neighbour : neighbours) {
      if (neighbour.number == other) {
        return neighbour;
      }
    }
    throw new IllegalArgumentException(other + " is no neighbour of " + number);
  }

  List<Neighbour> neighbours() {
    return neighbours;
  }

  Suspicions suspicions() {
    return suspicions;
  }

  Standing standing() {
    return standing;
  }

  /** What a reader at this relay sees. They are unavailable while it holds. */
  Claims claims() {
    return claims;
  }

  @Override
  public View view() {
    String route =
        switch (standing) {
          case Offer offer -> offer.path() + (offer.draining() ? " draining" : "");
          case Hold _ -> "held";
          case End _ -> "none";
        };
    List<String> dead = suspicions.dead().stream().map(Hop::toString).sorted().toList();
    return new View(route, claims.names(), dead, suspicions.doubted());
  }
}
