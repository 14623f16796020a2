package dev.orrery.examples.routes;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.examples.routes.RouteMessage.Claims;
import dev.orrery.examples.routes.RouteMessage.Offer;
import java.util.List;

/** Node 0, where every path starts. It owns the claims, and nobody sends it anything. */
final class Publisher implements Node<RouteMessage> {
  /** Successive revisions start and end names in turn. */
  private static final List<List<String>> NAMES =
      List.of(List.of(), List.of("audio"), List.of("audio", "video"), List.of("video"));

  private final Topology topology;
  private Claims claims = Claims.NONE;

  Publisher(Topology topology) {
    this.topology = topology;
  }

  Claims claims() {
    return claims;
  }

  @Override
  public void onStart(Context<RouteMessage> context) {
    topology
        .neighbours(Topology.PUBLISHER)
        .forEach(relay -> onConnect(context, Topology.id(relay)));
  }

  @Override
  public void onConnect(Context<RouteMessage> context, NodeId relay) {
    context.send(relay, new Offer(Route.ORIGIN, false));
    if (claims.isNewerThan(Claims.NONE)) {
      context.send(relay, claims);
    }
  }

  @Override
  public void onMessage(Context<RouteMessage> context, NodeId from, RouteMessage message) {
    throw new IllegalStateException(from + " sent the publisher " + message);
  }

  void changeClaims(Context<RouteMessage> context) {
    int revision = claims.revision() + 1;
    claims = new Claims(revision, NAMES.get(revision % NAMES.size()));
    topology
        .neighbours(Topology.PUBLISHER)
        .forEach(relay -> context.send(Topology.id(relay), claims));
  }
}
