package dev.orrery.cases.support;

import dev.orrery.ThisHost;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import org.jgroups.protocols.FD_ALL3;
import org.jgroups.protocols.MERGE3;
import org.jgroups.protocols.TCP;
import org.jgroups.protocols.TCPPING;
import org.jgroups.protocols.UNICAST3;
import org.jgroups.protocols.VERIFY_SUSPECT2;
import org.jgroups.protocols.pbcast.GMS;
import org.jgroups.protocols.pbcast.NAKACK2;
import org.jgroups.protocols.pbcast.STABLE;
import org.jgroups.stack.Protocol;

/** The JGroups protocols that two case studies stand on. */
public final class Stacks {
  private static final int PORT = 7800;

  private Stacks() {}

  /** Reliable messages and membership over TCP among this host's group, with short time-outs. */
  public static List<Protocol> tcp() throws UnknownHostException {
    TCP transport = new TCP();
    transport.setBindAddress(InetAddress.getLocalHost()).setBindPort(PORT).setPortRange(0);
    transport.setSockConnTimeout(500);
    List<InetSocketAddress> members =
        ThisHost.get().group().stream().map(name -> new InetSocketAddress(name, PORT)).toList();
    return List.of(
        transport,
        new TCPPING().initialHosts(members).portRange(0),
        new MERGE3().setMinInterval(1_000).setMaxInterval(3_000),
        new FD_ALL3().setTimeout(4_000).setInterval(1_000),
        new VERIFY_SUSPECT2().setTimeout(500),
        new NAKACK2().useMcastXmit(false),
        new UNICAST3(),
        new STABLE(),
        new GMS().setJoinTimeout(1_000).printLocalAddress(false));
  }
}
