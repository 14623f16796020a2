package dev.orrery.jvm;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.ThisHost;
import dev.orrery.World;
import dev.orrery.junit.Simulate;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;

/** A server and a client on plain sockets. */
@SuppressWarnings("AddressSelection") // a host has one address
class FirstHostTest {
  @Simulate(runs = 100)
  void aClientGetsThrough(World world) {
    world.host("server", FirstHostTest::serve);
    NodeRef<Host> client = world.host("client", FirstHostTest::ask);
    world.allow(Fault.partition(), Fault.restart());
    world.eventually("the client has its answer", () -> client.state().has("answer", 42));
  }

  static void serve() throws IOException {
    try (ServerSocket server = new ServerSocket(7000)) {
      while (true) {
        try (Socket socket = server.accept()) {
          socket.getOutputStream().write(42);
        } catch (IOException e) {
          System.out.println("lost a client: " + e);
        }
      }
    }
  }

  static void ask() throws InterruptedException {
    while (true) {
      try (Socket socket = new Socket("server", 7000)) {
        socket.setSoTimeout(1_000);
        ThisHost.get().publish("answer", socket.getInputStream().read());
      } catch (IOException e) {
        System.out.println("will try again after " + e);
      }
      Thread.sleep(1_000);
    }
  }
}
