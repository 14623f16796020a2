package dev.orrery.jvm.internal.runtime;

import dev.orrery.Choices;
import dev.orrery.NodeId;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.internal.spi.PortAudit.Endpoint;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.os.internal.Ipv4;
import dev.orrery.os.internal.Packet;
import dev.orrery.os.internal.Platform;
import dev.orrery.os.internal.SocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The adapter between a host's kernel and the world, in both directions. */
final class HostPlatform implements Platform {
  private final HostProcess process;
  private final ParticipantContext context;
  private final List<NodeId> hosts;
  private final Choices random;

  /** Where packets go once the process has died, and its context sends no more. */
  private @Nullable BiConsumer<NodeId, Object> sendAfterDeath;

  HostPlatform(HostProcess process, ParticipantContext context, Choices random) {
    this.process = process;
    this.context = context;
    this.hosts = context.hosts();
    this.random = random;
  }

  void receive(NodeId from, Object message) {
    if (!(message instanceof Packet packet)) {
      throw new RefusedException(
          from + " sent a message to the host " + process.name() + ", which takes only packets");
    }
    if (packet instanceof Packet.Accept || packet instanceof Packet.Datagram) {
      context.ports().madeContact();
    }
    process.kernel.receive(hosts.indexOf(from), packet);
  }

  void resetConnectionsWith(NodeId peer) {
    process.kernel.resetConnectionsWith(hosts.indexOf(peer));
  }

  /** Has the kernel close what a dead process had open. */
  void closeConnections(BiConsumer<NodeId, Object> send) {
    sendAfterDeath = send;
    process.os.exit();
  }

  @Override
  public List<String> hostNames() {
    return hosts.stream().map(NodeId::name).toList();
  }

  @Override
  public int hostIndex() {
    return hosts.indexOf(context.self());
  }

  @Override
  public void send(int host, Packet packet) {
    NodeId to = hosts.get(host);
    if (sendAfterDeath != null) {
      sendAfterDeath.accept(to, packet);
    } else if (packet instanceof Packet.Datagram) {
      context.send(to, packet);
    } else if (packet instanceof Packet.Accept || packet instanceof Packet.Reset) {
      context.answer(to, packet);
    } else {
      context.sendOrdered(to, packet);
    }
  }

  @Override
  public void listens(SocketAddress local) {
    context.ports().listens(endpoint(local));
    if (local.ip() == Ipv4.ANY) {
      context.ports().listens(new Endpoint(process.name(), true, local.port()));
    }
  }

  @Override
  public void dials(SocketAddress remote) {
    context.ports().dials(process.name(), endpoint(remote));
  }

  private Endpoint endpoint(SocketAddress address) {
    boolean loopback = Ipv4.isLoopback(address.ip());
    String host =
        loopback || address.ip() == Ipv4.ANY
            ? process.name()
            : process.kernel.resolver().nameOf(address.ip()).orElseThrow();
    return new Endpoint(host, loopback, address.port());
  }

  @Override
  public long nanoTime() {
    return process.scheduler.now();
  }

  @Override
  public Instant wallClock() {
    return context.wallClock();
  }

  @Override
  public Storage disk() {
    return context.storage();
  }

  @Override
  public Choices random() {
    return random;
  }

  @Override
  public void haltIfCrashed() {
    process.stopIfCrashed();
  }
}
