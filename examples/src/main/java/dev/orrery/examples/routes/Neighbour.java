package dev.orrery.examples.routes;

import dev.orrery.Context;
import dev.orrery.examples.routes.RouteMessage.Claims;
import dev.orrery.examples.routes.RouteMessage.Dead;
import dev.orrery.examples.routes.RouteMessage.Drain;
import dev.orrery.examples.routes.RouteMessage.End;
import dev.orrery.examples.routes.RouteMessage.Hold;
import dev.orrery.examples.routes.RouteMessage.Offer;
import dev.orrery.examples.routes.RouteMessage.Standing;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One of a relay's connections: what it has heard over it, and what it has said. */
final class Neighbour {
  final int number;
  private int generation;
  private boolean open = true;

  private Standing heard = new End();
  private Claims claims = Claims.NONE;

  private Standing told = new End();
  private int toldRevision;
  private final Set<Integer> toldDrains = new TreeSet<>();

  Neighbour(int number) {
    this.number = number;
  }

  int generation() {
    return generation;
  }

  boolean isOpen() {
    return open;
  }

  /** Its stored offer, which may be dead. */
  @Nullable Offer offer() {
    return heard instanceof Offer offer ? offer : null;
  }

  boolean hasOffered(Predicate<Route> which) {
    return heard instanceof Offer offer && which.test(offer.path());
  }

  boolean holds() {
    return heard instanceof Hold;
  }

  Claims claims() {
    return claims;
  }

  void hear(Standing standing) {
    heard = standing;
    if (standing instanceof End) {
      claims = Claims.NONE;
    }
  }

  void hear(Claims newer) {
    claims = newer;
  }

  void close() {
    open = false;
    hear(new End());
    told = new End();
    toldRevision = 0;
    toldDrains.clear();
  }

  void reopen() {
    open = true;
    generation++;
  }

  /** Passes on a dead hop if our last offer contains it, with the offer that replaces that one. */
  void tellDead(Context<RouteMessage> context, Hop hop, Standing standing) {
    if (told instanceof Offer last && last.path().contains(hop)) {
      Offer moved = standing instanceof Offer offer ? offer : null;
      context.send(Topology.id(number), new Dead(hop, moved));
      told = moved == null ? new Hold() : moved;
    }
  }

  /** Says where we stand, unless it knows. One that was never offered a route has none to hold. */
  void tell(Context<RouteMessage> context, Standing standing) {
    if (standing.equals(told) || (standing instanceof Hold && told instanceof End)) {
      return;
    }
    context.send(Topology.id(number), standing);
    told = standing;
    if (standing instanceof End) {
      toldRevision = 0;
    }
  }

  /** Sends our claims, unless it has them from us or we have them from it. */
  void tell(Context<RouteMessage> context, Claims ours) {
    if (ours.revision() > toldRevision && ours.isNewerThan(claims)) {
      context.send(Topology.id(number), ours);
      toldRevision = ours.revision();
    }
  }

  /** Passes on a drain once, if our last offer crosses that node. */
  void tellDrain(Context<RouteMessage> context, int node) {
    if (told instanceof Offer last && last.path().names(node) && toldDrains.add(node)) {
      context.send(Topology.id(number), new Drain(node));
    }
  }
}
