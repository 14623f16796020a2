package dev.orrery.os.internal;

import dev.orrery.Choices;
import dev.orrery.NodeId;
import dev.orrery.internal.disk.Storage;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.internal.spi.PortAudit.Endpoint;
import dev.orrery.trace.Step.NameFault.LookUps;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The world as a host's kernel sees it. {@link HostMachine} is the other direction. */
final class HostPlatform implements Platform {
  /** The process that is alive, if one is. */
  @Nullable Guest process;

  private final ParticipantContext context;
  private final List<NodeId> hosts;
  private final Choices random;

  HostPlatform(ParticipantContext context, Choices random) {
    this.context = context;
    this.hosts = context.hosts();
    this.random = random;
  }

  int indexOf(NodeId host) {
    return hosts.indexOf(host);
  }

  void received(Packet packet) {
    if (packet instanceof Packet.Addressed addressed) {
      received(addressed.packet());
    } else if (process != null
        && (packet instanceof Packet.Accept || packet instanceof Packet.Datagram)) {
      context.ports().madeContact();
    }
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
  public int addressChanges(int host) {
    return context.addressChanges(hosts.get(host));
  }

  @Override
  public LookUps lookUps() {
    return context.lookUps();
  }

  @Override
  public void send(int host, Packet packet) {
    if (packet instanceof Packet.Data data) {
      context
          .ports()
          .http()
          .sent(
              context.self().name(), data.from(), hosts.get(host).name(), data.to(), data.bytes());
    }
    context.transmit(hosts.get(host), packet);
  }

  @Override
  public boolean reaches(int host) {
    return context.reaches(hosts.get(host));
  }

  @Override
  public void passSend(boolean after, int host, Packet packet) {
    if (process != null) {
      context.passSend(after, hosts.get(host), packet);
      haltIfCrashed();
    }
  }

  @Override
  public void listens(SocketAddress local) {
    context.ports().listens(endpoint(context.self(), local));
    if (local.ip() == Ipv4.ANY) {
      context.ports().listens(new Endpoint(context.self().name(), true, local.port()));
    }
  }

  @Override
  public void dials(SocketAddress remote, int host) {
    context.ports().dials(context.self().name(), endpoint(hosts.get(host), remote));
  }

  private static Endpoint endpoint(NodeId host, SocketAddress address) {
    return new Endpoint(host.name(), Ipv4.isLoopback(address.ip()), address.port());
  }

  @Override
  public long nanoTime() {
    return context.nanoTime();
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
    if (process != null) {
      process.stopIfCrashed();
    }
  }
}
