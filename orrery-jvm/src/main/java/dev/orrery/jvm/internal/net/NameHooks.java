package dev.orrery.jvm.internal.net;

import static dev.orrery.jvm.internal.patch.Hook.Kind.BEFORE;

import dev.orrery.jvm.internal.patch.Hook;
import dev.orrery.jvm.internal.runtime.HostThread;
import dev.orrery.jvm.internal.runtime.Internals;
import dev.orrery.os.internal.Ipv4;
import dev.orrery.os.internal.Resolver;
import dev.orrery.trace.Step.NameFault.LookUps;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Name lookup, which knows the world's hosts and no others, and the two network interfaces. */
public final class NameHooks {
  private static final String ADDRESS = "java/net/InetAddress.";
  private static final String DEVICE = "java/net/NetworkInterface.";
  private static final String LOOPBACK = "lo";

  private NameHooks() {}

  /** What lies beneath the JDK's own cache of names, of which each process has one. */
  @Hook(ADDRESS + "getAddressesFromNameService")
  public static InetAddress[] lookUp(HostThread caller, String name) throws UnknownHostException {
    if (!getsAnswer(caller, () -> resolver(caller).fateOf(name))) {
      throw new UnknownHostException(name + ": Temporary failure in name resolution");
    }
    OptionalInt address = resolver(caller).addressOf(name);
    if (address.isEmpty()) {
      caller.process.context.notice("looked up '" + name + "', which is no host");
      throw new UnknownHostException(name + ": not a host in this simulation");
    }
    return new InetAddress[] {InetAddresses.named(name, address.getAsInt())};
  }

  @Hook(ADDRESS + "getLocalHost")
  public static InetAddress localHost(HostThread caller) {
    return InetAddresses.named(caller.process.name(), resolver(caller).ownAddress());
  }

  @Hook(ADDRESS + "getHostFromNameService")
  public static String nameOf(HostThread caller, InetAddress address) throws SocketException {
    if (address.getAddress().length != Integer.BYTES) {
      return address.getHostAddress();
    }
    int number = InetAddresses.toInt(address);
    return getsAnswer(caller, () -> resolver(caller).fateOf(number))
        ? resolver(caller).nameOf(number).orElseGet(address::getHostAddress)
        : address.getHostAddress();
  }

  /** Asks as the C library does, where neither an interrupt nor a socket's time-out ends a wait. */
  private static boolean getsAnswer(HostThread caller, Supplier<LookUps> fate) {
    for (int attempt = 0; attempt < Resolver.ATTEMPTS; attempt++) {
      if (fate.get() != LookUps.HANG) {
        return fate.get() == LookUps.WORK;
      }
      long deadline = caller.process.scheduler.after(Resolver.TIMEOUT.toNanos());
      caller.block(HostThread.Status.IN_SYSTEM_CALL, null, deadline);
    }
    return false;
  }

  /** A host has no domain. */
  @Hook("sun/net/dns/ResolverConfigurationImpl.fallbackDomain0")
  public static @Nullable String domain(HostThread caller) {
    return null;
  }

  @Hook(value = ADDRESS + "isReachable(L", kind = BEFORE)
  public static void ping(HostThread caller) {
    caller.process.refuse("java.net.InetAddress.isReachable");
  }

  @Hook(DEVICE + "getAll")
  public static NetworkInterface[] all(HostThread caller) {
    return new NetworkInterface[] {
      device("eth0", 2, resolver(caller).ownAddress(), Ipv4.PREFIX_BITS),
      device(LOOPBACK, 1, Ipv4.LOOPBACK, (short) 8)
    };
  }

  @Hook(DEVICE + "getByName0")
  public static @Nullable NetworkInterface byName(HostThread caller, String name) {
    return find(caller, device -> device.getName().equals(name));
  }

  @Hook(DEVICE + "getByIndex0")
  public static @Nullable NetworkInterface byIndex(HostThread caller, int index) {
    return find(caller, device -> device.getIndex() == index);
  }

  @Hook(DEVICE + "getByInetAddress0")
  public static @Nullable NetworkInterface byAddress(HostThread caller, InetAddress address) {
    return find(caller, device -> device.inetAddresses().anyMatch(address::equals));
  }

  @Hook(DEVICE + "boundInetAddress0")
  public static boolean isOwn(HostThread caller, InetAddress address) {
    return byAddress(caller, address) != null;
  }

  @Hook({DEVICE + "isUp0", DEVICE + "supportsMulticast0"})
  public static boolean isUp(HostThread caller) {
    return true;
  }

  @Hook(DEVICE + "isP2P0")
  public static boolean isPointToPoint(HostThread caller) {
    return false;
  }

  @Hook(DEVICE + "isLoopback0")
  public static boolean isLoopback(HostThread caller, String name) {
    return name.equals(LOOPBACK);
  }

  @Hook(DEVICE + "getMTU0")
  public static int largestFrame(HostThread caller, String name) {
    return name.equals(LOOPBACK) ? 65_536 : 1_500;
  }

  @Hook(DEVICE + "getMacAddr0")
  public static byte @Nullable [] hardwareAddress(HostThread caller, Object address, String name) {
    // The first byte marks an address that is administered locally.
    return name.equals(LOOPBACK)
        ? null
        : ByteBuffer.allocate(6)
            .putShort((short) 0x0200)
            .putInt(resolver(caller).ownAddress())
            .array();
  }

  private static Resolver resolver(HostThread caller) {
    return caller.process.kernel.resolver();
  }

  private static @Nullable NetworkInterface find(
      HostThread caller, Predicate<NetworkInterface> wanted) {
    return Stream.of(all(caller)).filter(wanted).findFirst().orElse(null);
  }

  private static NetworkInterface device(String name, int index, int address, short prefixBits) {
    InterfaceAddress binding = (InterfaceAddress) Internals.create("java.net.InterfaceAddress");
    Internals.set(binding, "address", InetAddresses.plain(address));
    Internals.set(
        binding,
        "broadcast",
        Ipv4.isLoopback(address) ? null : InetAddresses.plain(Ipv4.BROADCAST));
    Internals.UNSAFE.putShort(
        binding, Internals.offset(InterfaceAddress.class, "maskLength"), prefixBits);
    Object device =
        Internals.create(
            "java.net.NetworkInterface",
            name,
            index,
            new InetAddress[] {InetAddresses.plain(address)});
    Internals.set(device, "displayName", name);
    Internals.set(device, "bindings", new InterfaceAddress[] {binding});
    Internals.set(device, "childs", new NetworkInterface[0]);
    return (NetworkInterface) device;
  }
}
