package dev.orrery.internal.spi;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The TCP ports that hosts listen on and dial in one run. It finds hosts that never reach each
 * other, whose properties hold only because nothing happens.
 */
public final class PortAudit {
  private static final String CONTACT = "contact between hosts";
  private static final int MOST_LISTED = 8;

  /** Faults can keep hosts apart in a few runs by chance. */
  private static final int RUNS_UNDER_FAULTS = 20;

  private static final Comparator<Endpoint> ORDER =
      Comparator.comparing(Endpoint::host)
          .thenComparingInt(Endpoint::port)
          .thenComparing(Endpoint::loopback);

  /** A port of a host, on its loopback address or on the one that other hosts can reach. */
  public record Endpoint(String host, boolean loopback, int port) {
    @Override
    public String toString() {
      return loopback ? "localhost:" + port + " on " + host : host + ":" + port;
    }
  }

  private final SortedSet<Endpoint> listened = new TreeSet<>(ORDER);

  /** Each endpoint that was dialled, and by whom. */
  private final SortedMap<Endpoint, SortedSet<String>> dialled = new TreeMap<>(ORDER);

  private final HttpAudit http = new HttpAudit();
  private boolean contact;

  /** The audit of what is said on the connections. */
  public HttpAudit http() {
    return http;
  }

  /** Notes that a host has begun to listen. */
  public void listens(Endpoint endpoint) {
    listened.add(endpoint);
  }

  /** Notes that a host has begun to connect. */
  public void dials(String host, Endpoint endpoint) {
    dialled.computeIfAbsent(endpoint, any -> new TreeSet<>()).add(host);
  }

  /** Notes that a connection between two hosts was established, or that a datagram arrived. */
  public void madeContact() {
    contact = true;
  }

  /** Says what the run, which has ended, has met and missed. */
  public void report(Requirements requirements, boolean disturbed) {
    listened.forEach(endpoint -> requirements.meet(listenerAt(endpoint)));
    if (contact) {
      requirements.meet(CONTACT);
    }
    for (Map.Entry<Endpoint, SortedSet<String>> entry : dialled.entrySet()) {
      Endpoint target = entry.getKey();
      for (String host : entry.getValue()) {
        if (!listened.contains(target)) {
          requirements.suspect(
              listenerAt(target), host + " dials " + target + ", where nobody ever listens");
        }
        if (!contact && isMeantForAnother(host, target)) {
          requirements.miss(CONTACT, noContact(host, target, disturbed));
        }
      }
    }
  }

  /**
   * A library may well probe {@code localhost}, but hardly on the port of another host's server.
   */
  private boolean isMeantForAnother(String host, Endpoint target) {
    return !target.host.equals(host)
        || (!listened.contains(target)
            && listened.stream()
                .anyMatch(other -> !other.host.equals(host) && other.port == target.port));
  }

  /** A scenario may keep a server down or cut off on purpose, but does not move it. */
  private Requirements.Gap noContact(String host, Endpoint target, boolean disturbed) {
    boolean misaddressed =
        !listened.contains(target)
            && listened.stream()
                .anyMatch(other -> other.host.equals(target.host) || target.host.equals(host));
    String advice =
        listened.contains(target)
            ? "See that it stays up, and tries again until the other can be reached"
            : "Correct the address, or see why nobody listens there";
    return new Requirements.Gap(
        "no host ever connects to another: "
            + host
            + " dials "
            + target
            + ", and "
            + listeners()
            + ". "
            + advice,
        misaddressed ? 0 : disturbed ? RUNS_UNDER_FAULTS : 1);
  }

  private String listeners() {
    List<String> names =
        listened.stream()
            .filter(
                one -> !one.loopback || !listened.contains(new Endpoint(one.host, false, one.port)))
            .map(Endpoint::toString)
            .toList();
    return names.isEmpty()
        ? "no host listens on any port"
        : "hosts listen on "
            + String.join(", ", names.subList(0, Math.min(names.size(), MOST_LISTED)))
            + (names.size() > MOST_LISTED ? " and more" : "");
  }

  private static String listenerAt(Endpoint endpoint) {
    return "listener at " + endpoint;
  }
}
