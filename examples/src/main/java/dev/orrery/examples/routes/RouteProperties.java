package dev.orrery.examples.routes;

import dev.orrery.examples.routes.RouteMessage.End;
import dev.orrery.examples.routes.RouteMessage.Hold;
import dev.orrery.examples.routes.RouteMessage.Offer;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The five properties. Each is made only if it is wanted, since a history variable adds states. */
final class RouteProperties {
  static final List<String> NAMES =
      List.of("NoStaleReturn", "StaleIsChased", "Stable", "SimplePaths", "QuietIsSettled");

  private record Lesson(int relay, Hop dead) {}

  /**
   * What a reader at a relay sees, and enough to tell what kind of step came next. The revision
   * stands for the names, since only the publisher makes claims and relays pass them on whole.
   */
  private record Sight(int revision, boolean available, boolean held, int timers) {
    static Sight at(Relay relay) {
      return new Sight(
          relay.claims().revision(),
          relay.standing() instanceof Offer,
          relay.standing() instanceof Hold,
          relay.suspicions().runningTimers());
    }

    boolean mayBecome(Sight next) {
      boolean keptItsRoute = (available || held) && next.available;
      boolean timerFired = next.timers < timers;
      boolean released = held && !next.available && !next.held;
      return !(keptItsRoute || timerFired) || next.revision >= revision || released;
    }
  }

  private record Watch(List<Sight> sights, boolean stable) {}

  private final Mesh mesh;

  RouteProperties(Mesh mesh) {
    this.mesh = mesh;
  }

  BooleanSupplier condition(String name) {
    return switch (name) {
      case "NoStaleReturn" -> noStaleReturn();
      case "StaleIsChased" -> () -> mesh.relays().all(this::staleIsChased);
      case "Stable" -> stable();
      case "SimplePaths" -> () -> mesh.relays().all(RouteProperties::hasSimplePath);
      case "QuietIsSettled" -> () -> !mesh.isQuiet() || isSettled();
      default -> throw new IllegalArgumentException("no property is named " + name);
    };
  }

  private BooleanSupplier noStaleReturn() {
    Supplier<Set<Lesson>> learnt = mesh.world().remember(Set.of(), this::withNewLessons);
    return () -> learnt.get().stream().noneMatch(this::isUnlearnt);
  }

  /** A hop is remembered at least until its timer fires, so looking after each step misses none. */
  private Set<Lesson> withNewLessons(Set<Lesson> before) {
    Set<Lesson> lessons = before;
    for (Relay relay : mesh.relays().states()) {
      for (Hop hop : relay.suspicions().dead()) {
        Lesson lesson = new Lesson(relay.number, hop);
        if (!lessons.contains(lesson)) {
          lessons =
              Stream.concat(lessons.stream(), Stream.of(lesson))
                  .collect(Collectors.toUnmodifiableSet());
        }
      }
    }
    return lessons;
  }

  private boolean isUnlearnt(Lesson lesson) {
    Relay relay = mesh.relay(lesson.relay);
    for (Neighbour sender : relay.neighbours()) {
      if (sender.hasOffered(path -> path.contains(lesson.dead)) && relay.isUsable(sender)) {
        return true;
      }
    }
    return false;
  }

  private boolean staleIsChased(Relay relay) {
    for (Neighbour sender : relay.neighbours()) {
      if (sender.hasOffered(mesh::isStale)
          && relay.isUsable(sender)
          && !isChased(sender.number, relay.number)) {
        return false;
      }
    }
    return true;
  }

  /** Follows next hops upstream, looking for a queue that can carry the news down. */
  private boolean isChased(int sender, int receiver) {
    for (int hops = 0; hops <= mesh.relays().members().size(); hops++) {
      if (mesh.hasQueued(sender, receiver)) {
        return true;
      }
      if (!(mesh.relay(sender).standing() instanceof Offer own && mesh.isStale(own.path()))) {
        return false;
      }
      receiver = sender;
      sender = own.path().hops().getLast().from();
      if (sender == Topology.PUBLISHER) {
        return false;
      }
    }
    return false;
  }

  private BooleanSupplier stable() {
    Supplier<Watch> watch = mesh.world().remember(new Watch(List.of(), true), this::watch);
    return () -> watch.get().stable;
  }

  private Watch watch(Watch before) {
    List<Sight> now =
        mesh.relays().members().stream().map(relay -> Sight.at(relay.state())).toList();
    boolean stable = true;
    for (int i = 0; i < before.sights.size(); i++) {
      stable &= before.sights.get(i).mayBecome(now.get(i));
    }
    return new Watch(now, stable);
  }

  /** Every path that is sent or stored was once some relay's own. */
  private static boolean hasSimplePath(Relay relay) {
    return !(relay.standing() instanceof Offer own) || own.path().isSimple();
  }

  private boolean isSettled() {
    List<Integer> reachable = mesh.reachable();
    // A script starts the nodes one at a time, and nothing is owed before the publisher is up.
    return !mesh.publisher().isUp()
        || mesh.relays().all(relay -> isSettled(relay, reachable.contains(relay.number)));
  }

  private boolean isSettled(Relay relay, boolean reachable) {
    boolean showsTheTruth =
        reachable
            ? relay.standing() instanceof Offer own
                && !mesh.isStale(own.path())
                && relay.claims().equals(mesh.publisher().state().claims())
            : relay.standing() instanceof End && relay.claims().names().isEmpty();
    return showsTheTruth
        && relay.suspicions().dead().isEmpty()
        && relay.neighbours().stream().noneMatch(n -> n.holds() || n.hasOffered(mesh::isStale));
  }
}
