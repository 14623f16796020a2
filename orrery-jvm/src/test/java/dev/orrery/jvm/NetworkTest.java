package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.publish;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.Link;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Script;
import dev.orrery.ThisHost;
import dev.orrery.World;
import dev.orrery.junit.Scenario;
import dev.orrery.junit.Simulate;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** Sockets between hosts, under the world's faults. Every address here is a simulated host's. */
@SuppressWarnings({"AddressSelection", "try"})
class NetworkTest {
  @Scenario
  void aCrashNeverLeavesAConnectUnanswered(World world) {
    NodeRef<Host> server = world.host("server", FirstHostTest::serve);
    NodeRef<Host> client = world.host("client", FirstHostTest::ask);
    Script script = world.script();
    script.startAll();
    script.crashAfter(server, 0);
    script.runUntil(
        "the client hears of it", () -> client.state().has("answer", -1), Duration.ofSeconds(1));
  }

  private static final int PORT = 7;

  private static void echo() throws IOException {
    try (ServerSocket server = new ServerSocket(PORT)) {
      while (true) {
        Socket socket = server.accept();
        Thread.startVirtualThread(
            () -> {
              try (socket) {
                socket.getInputStream().transferTo(socket.getOutputStream());
              } catch (IOException e) {
                System.out.println(e);
              }
            });
      }
    }
  }

  /** Connects, and then sends a byte or reads one as it is told, publishing what came of each. */
  private static void obey() throws InterruptedException {
    Socket socket = new Socket();
    while (true) {
      String order = ThisHost.get().receive(String.class);
      try {
        switch (order) {
          case "connect" -> {
            socket = new Socket();
            socket.connect(new InetSocketAddress("server", PORT), 2_000);
          }
          case "write" -> socket.getOutputStream().write(5);
          default -> order += " " + socket.getInputStream().read();
        }
        publish("last", order);
      } catch (IOException e) {
        publish("last", e.getMessage());
      }
    }
  }

  private record Pair(NodeRef<Host> server, NodeRef<Host> client, Script script) {
    static Pair start(World world) {
      Pair pair =
          new Pair(
              world.host("server", NetworkTest::echo),
              world.host("client", NetworkTest::obey),
              world.script());
      pair.script.startAll();
      pair.script.runFor(ofSeconds(1));
      pair.order("connect", "connect");
      return pair;
    }

    void order(String order, String outcome) {
      script.call(client, order, (host, _) -> host.tell(order));
      expect(outcome);
    }

    void expect(String outcome) {
      script.runFor(ofSeconds(3));
      script.expect("outcome", Optional.of(outcome), client.state().value("last", String.class));
    }
  }

  @Scenario
  void aPartitionStallsAStreamAndTimesAConnectOut(World world) {
    Pair pair = Pair.start(world);
    pair.script.isolate(pair.server);
    pair.order("write", "write");
    pair.order("read", "write");
    pair.script.healAll();
    pair.expect("read 5");
    pair.script.isolate(pair.server);
    pair.order("connect", "Connect timed out");
  }

  @Scenario
  void aCrashClosesConnectionsAndRefusesNewOnes(World world) {
    Pair pair = Pair.start(world);
    pair.script.crash(pair.server);
    pair.order("read", "read -1");
    pair.order("connect", "Connection refused");
  }

  @Scenario
  void aPowerLossLeavesAConnectionHalfOpen(World world) {
    Pair pair = Pair.start(world);
    pair.script.powerLoss(pair.server);
    pair.script.start(pair.server);
    pair.expect("connect");
    pair.order("write", "write");
    pair.order("read", "Connection reset");
  }

  @Scenario
  void aMachineThatIsOffSaysNothingUntilItIsBack(World world) {
    Pair pair = Pair.start(world);
    pair.script.powerLoss(pair.server);
    pair.order("write", "write");
    pair.order("read", "write");
    pair.script.start(pair.server);
    pair.expect("Connection reset");
    pair.script.powerLoss(pair.server);
    pair.order("connect", "Connect timed out");
  }

  @Scenario
  void theKernelOfAPausedProcessAcceptsAndBuffers(World world) {
    Pair pair = Pair.start(world);
    pair.script.pause(pair.server);
    pair.order("connect", "connect");
    pair.order("write", "write");
    pair.order("read", "write");
    pair.script.resume(pair.server);
    pair.expect("read 5");
  }

  @Scenario
  void aOneWayCutStallsBothDirections(World world) {
    NodeRef<Host> server = world.host("server", NetworkTest::count);
    NodeRef<Host> client = world.host("client", NetworkTest::obey);
    Pair pair = new Pair(server, client, world.script());
    pair.script.startAll();
    pair.script.runFor(ofSeconds(1));
    pair.order("connect", "connect");
    pair.script.cutOneWay(server, client);
    pair.order("write", "write");
    pair.order("write", "write");
    pair.script.expect("the second waits", server.state().has("count", 1));
    pair.script.healAll();
    pair.script.runUntil("it arrives", () -> server.state().has("count", 2), ofSeconds(7));
  }

  @Scenario
  void aLongPartitionEndsAConnectionThatHasSomethingToSend(World world) {
    Pair pair = Pair.start(world);
    pair.script.isolate(pair.server);
    pair.order("write", "write");
    pair.order("read", "write");
    pair.script.runFor(Duration.ofMinutes(16));
    pair.expect("Connection timed out");
  }

  /** Publishes how many bytes its one client has sent, and whether that has closed. */
  private static void count() throws IOException {
    try (ServerSocket server = new ServerSocket(PORT);
        Socket socket = server.accept()) {
      byte[] buffer = new byte[1 << 16];
      int total = 0;
      for (int count = 0; count >= 0; count = socket.getInputStream().read(buffer)) {
        total += count;
        publish("count", total);
      }
      publish("closed", true);
    }
  }

  private static void sendMuchWhenTold() throws IOException, InterruptedException {
    Thread.sleep(500);
    try (Socket socket = new Socket("server", PORT)) {
      ThisHost.get().receive(String.class);
      socket.getOutputStream().write(new byte[500_000]);
    }
  }

  private static Pair sendIntoAPartitionAndExit(World world) {
    NodeRef<Host> server = world.host("server", NetworkTest::count);
    NodeRef<Host> client = world.host("client", NetworkTest::sendMuchWhenTold);
    Script script = world.script();
    script.startAll();
    script.runFor(ofSeconds(1));
    script.isolate(client);
    script.call(client, "send", (host, _) -> host.tell("now"));
    script.runFor(ofSeconds(5));
    script.expect("it has exited", client.exitStatus().isPresent());
    return new Pair(server, client, script);
  }

  @Scenario
  void aKernelSendsWhatItsDeadProcessWrote(World world) {
    Pair pair = sendIntoAPartitionAndExit(world);
    pair.script.healAll();
    pair.script.runUntil("the end", () -> pair.server.state().has("closed", true), ofSeconds(5));
    pair.script.expect("all has come", pair.server.state().has("count", 500_000));
  }

  @Scenario
  void aPowerLossTakesWhatWasNotYetDelivered(World world) {
    Pair pair = sendIntoAPartitionAndExit(world);
    pair.script.powerLoss(pair.client);
    pair.script.healAll();
    pair.script.runFor(Duration.ofHours(1));
    pair.script.expect("nothing has come", pair.server.state().has("count", 0));
  }

  /** Its back-off would otherwise outlast the healed phase. */
  @Simulate(runs = 40)
  void aLongPartitionTakesNothingFromTheHealedPhase(World world) {
    world.host("server", NetworkTest::echo);
    NodeRef<Host> client = world.host("client", NetworkTest::pingForEver);
    world.allow(Fault.partition().lasting(ofSeconds(15), ofSeconds(25)));
    world.phases(ofSeconds(30), ofSeconds(2));
    world.eventually("an echo comes back", () -> client.state().has("waiting", false));
  }

  private static void pingForEver() throws InterruptedException {
    while (true) {
      try (Socket socket = new Socket("server", PORT)) {
        for (int echo = 0; echo >= 0; Thread.sleep(400)) {
          publish("waiting", true);
          socket.getOutputStream().write(1);
          echo = socket.getInputStream().read();
          publish("waiting", false);
        }
      } catch (IOException e) {
        Thread.sleep(100);
      }
    }
  }

  @Scenario
  void aDisconnectResetsBothEnds(World world) {
    Pair pair = Pair.start(world);
    pair.script.disconnect(pair.server, pair.client);
    pair.order("read", "Connection reset");
    pair.script.expect(
        "the server's end",
        List.of("java.net.SocketException: Connection reset"),
        pair.server.state().output());
    pair.order("connect", "connect");
  }

  @Simulate(runs = 60)
  void streamsLoseNothingInTheMiddle(World world) {
    NodeRef<Host> server = world.host("server", NetworkTest::echo);
    NodeRef<Host> client = world.host("client", NetworkTest::checkEchoes);
    // A datagram shows that the link's loss is in force.
    world.host(
        "beacon",
        () -> {
          try (DatagramSocket socket = new DatagramSocket()) {
            socket.send(new DatagramPacket(new byte[1], 1, InetAddress.getByName("server"), PORT));
          }
        });
    world.network(Link.unordered().loss(0.5).duplication(0.5));
    world.allow(
        Fault.partition(),
        Fault.clog(),
        // A paused server can crash with input unread. If that reset is lost, a client with no
        // time-out waits for ever, on Linux too.
        Fault.pause().on(client),
        Fault.disconnect(),
        Fault.restart().on(server));
    world.phases(ofSeconds(3), ofSeconds(6));
    world.sometimes("a read is partial");
    world.sometimes("a connection breaks");
    world.reachWithin(60);
    world.eventually("echoes come back", () -> client.state().has("working", true));
  }

  private static void checkEchoes() throws InterruptedException {
    while (true) {
      try (Socket socket = new Socket("server", PORT)) {
        while (true) {
          String sent = UUID.randomUUID().toString();
          socket.getOutputStream().write(sent.getBytes(UTF_8));
          for (String got = ""; !got.equals(sent); ) {
            byte[] buffer = new byte[100];
            int count = socket.getInputStream().read(buffer);
            if (count < 0) {
              throw new IOException("closed");
            }
            got += new String(buffer, 0, count, UTF_8);
            ThisHost.get().always("a prefix comes back", sent.startsWith(got));
            ThisHost.get().sometimes("a read is partial", !got.equals(sent));
          }
          publish("working", true);
          Thread.sleep(100);
        }
      } catch (IOException e) {
        ThisHost.get().sometimes("a connection breaks", true);
        publish("working", false);
        Thread.sleep(100);
      }
    }
  }

  @Simulate(runs = 5)
  void multicastReachesEveryMember(World world) {
    NodeGroup<Host> hosts = world.hosts("h", 3, Program.of(NetworkTest::greetTheGroup));
    world.eventually(
        "all hear all", () -> hosts.all(host -> host.has("heard", Set.of("h-1", "h-2", "h-3"))));
  }

  private static void greetTheGroup() throws Exception {
    InetSocketAddress group = new InetSocketAddress("239.1.1.1", PORT);
    try (MulticastSocket socket = new MulticastSocket(PORT)) {
      socket.joinGroup(group, NetworkInterface.getByName("eth0"));
      Thread.sleep(1_000);
      socket.send(new DatagramPacket(new byte[1], 1, group));
      for (Set<String> heard = new TreeSet<>(); ; publish("heard", heard)) {
        DatagramPacket packet = new DatagramPacket(new byte[1], 1);
        socket.receive(packet);
        heard.add(packet.getAddress().getHostName());
      }
    }
  }

  private static void flood() {
    try (Socket socket = new Socket("server", PORT)) {
      while (true) {
        socket.getOutputStream().write(new byte[1 << 16]);
      }
    } catch (IOException e) {
      publish("last", e.getMessage());
    }
  }

  @Scenario
  void aWriterWithNoRoomLearnsThatItsPeerHasRebooted(World world) {
    NodeRef<Host> server = world.host("server", NetworkTest::echo);
    NodeRef<Host> client = world.host("client", NetworkTest::flood);
    Script script = world.script();
    script.startAll();
    script.runFor(ofSeconds(20));
    script.expect("while it waits", Optional.empty(), client.state().value("last", String.class));
    script.powerLoss(server);
    script.start(server);
    script.runUntil(
        "it is reset", () -> client.state().has("last", "Connection reset by peer"), ofSeconds(10));
  }
}
