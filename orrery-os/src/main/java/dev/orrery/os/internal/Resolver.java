package dev.orrery.os.internal;

import dev.orrery.trace.Step.NameFault.LookUps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The names and addresses of the world's hosts, in any case of letters, and {@code localhost}.
 *
 * <p>A host that moves leaves its address behind for good: with n hosts, host i has the address
 * numbered i, then i + n, and so on. The resolver has no cache, as the C library's has none.
 */
public final class Resolver {
  /** How long the C library waits for a name server that is silent. */
  public static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** How often it asks. */
  public static final int ATTEMPTS = 2;

  private static final String LOCALHOST = "localhost";

  private final Platform platform;
  private final List<String> hosts;
  private final String ownName;
  private final int ownAddress;

  Resolver(Platform platform) {
    this.platform = platform;
    this.hosts = List.copyOf(platform.hostNames());
    this.ownName = hosts.get(platform.hostIndex());
    this.ownAddress = addressOf(platform.hostIndex());
  }

  /** The address at which other hosts reach this one. */
  public int ownAddress() {
    return ownAddress;
  }

  /** What would become of a look-up of a name now. The machine's own need no server. */
  public LookUps fateOf(String name) {
    return name.equalsIgnoreCase(LOCALHOST) || name.equalsIgnoreCase(ownName)
        ? LookUps.WORK
        : platform.lookUps();
  }

  /** The same for the look-up of an address. */
  public LookUps fateOf(int address) {
    return address == Ipv4.LOOPBACK || address == ownAddress ? LookUps.WORK : platform.lookUps();
  }

  /** The present address of a name, if it has one. */
  public OptionalInt addressOf(String name) {
    for (int i = 0; i < hosts.size(); i++) {
      if (hosts.get(i).equalsIgnoreCase(name)) {
        return OptionalInt.of(addressOf(i));
      }
    }
    return name.equalsIgnoreCase(LOCALHOST) ? OptionalInt.of(Ipv4.LOOPBACK) : OptionalInt.empty();
  }

  /** The name that has an address at present, if any does. */
  public Optional<String> nameOf(int address) {
    if (isHost(address) && addressOf(hostAt(address)) == address) {
      return Optional.of(hosts.get(hostAt(address)));
    }
    return address == Ipv4.LOOPBACK ? Optional.of(LOCALHOST) : Optional.empty();
  }

  /** The texts of the files in {@code /etc} that concern names, by the files' names. */
  SortedMap<String, String> configuration() {
    return new TreeMap<>(
        Map.of(
            "hostname", ownName + "\n",
            "hosts", Ipv4.text(Ipv4.LOOPBACK) + " " + LOCALHOST + "\n",
            "resolv.conf", "nameserver " + Ipv4.text(Ipv4.NAME_SERVER) + "\n"));
  }

  /** The index of the host that has, or once had, an address. */
  int hostAt(int address) {
    return (int) (Ipv4.numberOf(address) % hosts.size());
  }

  int addressOf(int host) {
    return Ipv4.numbered(host + hosts.size() * platform.addressChanges(host));
  }

  /** Whether a host has, or once had, an address. */
  boolean isHost(int address) {
    long changes = Ipv4.numberOf(address) / hosts.size();
    return changes == 0 || changes <= platform.addressChanges(hostAt(address));
  }

  /** Whether an address is the one that its host began with. */
  boolean isOriginal(int address) {
    return Ipv4.numberOf(address) < hosts.size();
  }

  int hostCount() {
    return hosts.size();
  }
}
