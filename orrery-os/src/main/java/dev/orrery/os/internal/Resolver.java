package dev.orrery.os.internal;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Name lookup. It knows {@code localhost} and the world's hosts, in any case of letters, and no
 * other name. It answers at once and never fails, and a host's address never changes.
 */
public final class Resolver {
  private static final String LOCALHOST = "localhost";

  private final List<String> hosts;
  private final int ownAddress;

  Resolver(List<String> hosts, int ownIndex) {
    this.hosts = List.copyOf(hosts);
    this.ownAddress = Ipv4.ofHost(ownIndex);
  }

  /** The address at which other hosts reach this one. */
  public int ownAddress() {
    return ownAddress;
  }

  /** The address of a name, if it has one. */
  public OptionalInt addressOf(String name) {
    for (int i = 0; i < hosts.size(); i++) {
      if (hosts.get(i).equalsIgnoreCase(name)) {
        return OptionalInt.of(Ipv4.ofHost(i));
      }
    }
    return name.equalsIgnoreCase(LOCALHOST) ? OptionalInt.of(Ipv4.LOOPBACK) : OptionalInt.empty();
  }

  /** The name of an address, if it has one. */
  public Optional<String> nameOf(int address) {
    if (isHost(address)) {
      return Optional.of(hosts.get((int) Ipv4.hostIndex(address)));
    }
    return address == Ipv4.LOOPBACK ? Optional.of(LOCALHOST) : Optional.empty();
  }

  boolean isHost(int address) {
    return Ipv4.hostIndex(address) < hosts.size();
  }

  int hostCount() {
    return hosts.size();
  }
}
