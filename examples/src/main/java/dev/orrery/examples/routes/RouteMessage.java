package dev.orrery.examples.routes;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What neighbours say to each other. */
sealed interface RouteMessage {
  /** Where the sender stands. Each replaces the one before. */
  sealed interface Standing extends RouteMessage {}

  /** The sender's path, and whether a node on it is going away. */
  record Offer(Route path, boolean draining) implements Standing {}

  /** The sender lost its route. Its claims stay, unavailable. */
  record Hold() implements Standing {}

  /** The route is withdrawn, and the claims with it. */
  record End() implements Standing {}

  /** The names that the publisher broadcasts. Each change raises the revision. */
  record Claims(int revision, List<String> names) implements RouteMessage {
    static final Claims NONE = new Claims(0, List.of());

    boolean isNewerThan(Claims other) {
      return revision > other.revision;
    }
  }

  /** A connection on the sender's path closed. With no replacement, the sender holds. */
  record Dead(Hop hop, @Nullable Offer moved) implements RouteMessage {}

  /** A node on the sender's path is going away. */
  record Drain(int node) implements RouteMessage {}
}
