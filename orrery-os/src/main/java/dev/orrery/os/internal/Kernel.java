package dev.orrery.os.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The kernel of one machine, from a boot until the machine stops. Its processes share its ports and
 * its files, and it goes on answering packets when they have exited.
 *
 * <p>It acts only when it is called: by a process, or by the runtime when a packet arrives or
 * {@link #nextTimeout} comes. To cut the power, drop it and boot another.
 */
public final class Kernel {
  /** The time of a timeout that never comes. */
  public static final long NEVER = Long.MAX_VALUE;

  final WaitQueue waitQueue = new WaitQueue();
  final FileSystem fileSystem;
  final IpStack ipStack;

  /** The Unix domain sockets that are bound and open, by the inode numbers of their files. */
  final Map<Long, UnixSocket> unixSockets = new HashMap<>();

  private final Platform platform;
  private final MountOptions options;
  private final Resolver resolver;

  /** Boots a kernel that has no processes. */
  public Kernel(Platform platform, PersistentState state, MountOptions options) {
    this.platform = platform;
    this.options = options;
    this.resolver = new Resolver(platform);
    this.fileSystem = new FileSystem(platform, state, options);
    this.ipStack = new IpStack(platform, state, resolver, waitQueue, fileSystem::writeBackMappings);
  }

  /**
   * Lays out a new disk, with {@code /tmp}, {@code /dev}, {@code /etc}, some more folders, and
   * copies of real files and folders at the given paths. No crash strikes this, and it is durable.
   */
  public void formatDisk(List<String> folders, Map<String, Path> copies) throws IOException {
    DiskFormatter.format(platform.disk(), options, resolver.configuration(), folders, copies);
  }

  /**
   * Starts a process.
   *
   * @param firstDescriptor the lowest number for a descriptor that it opens; 3 on Linux
   */
  public OsProcess spawn(int firstDescriptor, Console out, Console err, Memory memory) {
    return new OsProcess(this, new DescriptorTable(waitQueue, firstDescriptor, out, err), memory);
  }

  /** The names and addresses of hosts. */
  public Resolver resolver() {
    return resolver;
  }

  /** Whether a packet is for this machine's address, and not for one that its host has left. */
  public boolean isAddressee(Packet packet) {
    return ipStack.isAddressee(packet);
  }

  /** Learns that a packet between it and a host was lost, or that it cannot be acknowledged. */
  public void unacknowledged(int host, Packet packet) {
    ipStack.unacknowledged(host, packet);
  }

  /** Makes every retransmission that waits out a back-off due now. */
  public void endBackOffs() {
    ipStack.tcp.endBackOffs();
  }

  /** Takes a packet from the host with an index. */
  public void receive(int host, Packet packet) {
    ipStack.receive(host, packet);
    waitQueue.wakeReady();
  }

  /** Resets every connection with another host, as a failing switch or firewall may. */
  public void resetConnectionsWith(int host) {
    ipStack.tcp.connectionsWith(host, resolver).forEach(TcpConnection::reset);
    waitQueue.wakeReady();
  }

  /** Whether it has a TCP connection with a host. */
  public boolean isConnectedTo(int host) {
    return !ipStack.tcp.connectionsWith(host, resolver).isEmpty();
  }

  /** When {@link #runTimeouts} is next due on the monotonic clock, or {@link #NEVER}. */
  public long nextTimeout() {
    return ipStack.tcp.nextTimeout();
  }

  /** Does what has come due, such as giving up an attempt to connect. */
  public void runTimeouts() {
    ipStack.tcp.runTimeouts();
    waitQueue.wakeReady();
  }

  /** Whether any packet could still wake a thread. */
  public boolean isReachable() {
    return ipStack.isReachable();
  }

  /**
   * Saves what has been stored in mapped memory, which outlives a crash as any write does. The
   * kernel cannot see a store, so the runtime calls this whenever its program has run.
   */
  public void writeBackMappings() {
    fileSystem.writeBackMappings();
  }
}
