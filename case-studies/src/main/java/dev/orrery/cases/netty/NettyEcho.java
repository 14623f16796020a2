package dev.orrery.cases.netty;

import static java.time.Duration.ofSeconds;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.Program;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.cases.support.Progress;

/** A Netty server that echoes frames, and clients that check each echo and reconnect. */
public final class NettyEcho implements SystemDefinition {
  static final String INTACT = "echoes arrive intact and in order";
  static final String RECONNECTS = "a client reconnects";
  static final String BACKS_UP = "a client meets back-pressure";

  @Override
  public void define(World world) {
    String version = world.parameter("version", "4.2.21.Final", "the Netty release, 4.2 or later");
    world.host("server", netty(EchoServer.class, version));
    NodeGroup<Host> clients = world.hosts("client", 2, netty(EchoClient.class, version));

    world.allow(
        Fault.partition(),
        Fault.clog(),
        Fault.disconnect(),
        Fault.pause(),
        Fault.restart(),
        Fault.stop(),
        Fault.powerLoss());
    world.phases(ofSeconds(10), ofSeconds(8));
    world.eventually("every client gets echoes", () -> Progress.within(ofSeconds(1), clients));
    world.sometimes(RECONNECTS);
    world.sometimes(BACKS_UP);
  }

  private static Program netty(Class<?> main, String version) {
    return Program.of(main).dependencies("io.netty:netty-codec-base:" + version);
  }
}
