package dev.orrery.examples.routes;

import dev.orrery.Message;
import dev.orrery.World;
import dev.orrery.examples.routes.RouteMessage.Dead;
import dev.orrery.examples.routes.RouteMessage.Drain;
import dev.orrery.examples.routes.RouteMessage.Offer;
import java.util.function.Predicate;

/** The rules for when a timer may fire in a search that has no clock. */
enum Patience {
  /** As weak, and not while a queued path names a hop that the timer would let the relay forget. */
  PATIENT,
  /** Not while news about the timer's hop or node is queued. */
  WEAK,
  /** At any moment. */
  EARLY;

  void declare(Mesh mesh) {
    if (this != EARLY) {
      World world = mesh.world();
      world.timerRule(
          Suspicions.HOP_TIMER,
          (owner, timer, message) -> concerns(message, hop -> hop.timer().equals(timer)));
      world.timerRule(
          Suspicions.DOUBT_TIMER, (owner, timer, message) -> delaysLift(mesh, timer, message));
    }
  }

  private boolean delaysLift(Mesh mesh, String timer, Message message) {
    return message.payload() instanceof Drain(int node)
        ? Suspicions.doubtTimer(node).equals(timer)
        : concerns(
            message, hop -> mesh.isClosed(hop) && Suspicions.doubtTimer(hop.from()).equals(timer));
  }

  private boolean concerns(Message message, Predicate<Hop> timed) {
    return switch (message.payload()) {
      case Dead(Hop hop, Offer moved) ->
          timed.test(hop) || (this == PATIENT && moved != null && moved.path().any(timed));
      case Offer offer -> this == PATIENT && offer.path().any(timed);
      default -> false;
    };
  }
}
