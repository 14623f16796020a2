package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.publish;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.ThisHost;
import dev.orrery.World;
import dev.orrery.internal.result.Steps;
import dev.orrery.junit.InHostJvm;
import dev.orrery.junit.Scenario;
import dev.orrery.run.Replay;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.security.Security;
import java.util.Optional;
import javax.naming.NamingException;
import javax.naming.directory.DirContext;
import javax.naming.directory.InitialDirContext;
import org.junit.jupiter.api.Test;

/** Look-ups that fail or hang, hosts that move, and the JDK's cache of names between them. */
@SuppressWarnings("AddressSelection")
class NameFaultsTest {
  private static final int PORT = 7;

  private enum Bug {
    NONE,
    GIVES_UP_ON_AN_UNKNOWN_HOST,
    RESOLVES_ONCE,
    CACHES_FOR_EVER
  }

  private static void greet() throws IOException {
    try (ServerSocket server = new ServerSocket(PORT)) {
      while (true) {
        server.accept().close();
      }
    }
  }

  private static void keepCalling(Bug bug) throws InterruptedException {
    if (bug == Bug.CACHES_FOR_EVER) {
      Security.setProperty("networkaddress.cache.ttl", "-1");
    }
    InetSocketAddress first = new InetSocketAddress("server", PORT);
    while (true) {
      try (Socket socket = new Socket()) {
        socket.connect(
            bug == Bug.RESOLVES_ONCE ? first : new InetSocketAddress("server", PORT), 1_000);
        publish("reached", true);
      } catch (IOException e) {
        publish("reached", false);
        if (e instanceof UnknownHostException && bug == Bug.GIVES_UP_ON_AN_UNKNOWN_HOST) {
          Runs.idle();
        }
      }
      Thread.sleep(1_000);
    }
  }

  /** The healed phase is shorter than the cache's memory, which must not count against anybody. */
  private static SystemDefinition caller(Bug bug) {
    return world -> {
      NodeRef<Host> server = world.host("server", NameFaultsTest::greet);
      NodeRef<Host> client = world.host("client", () -> keepCalling(bug));
      world.allow(
          Fault.partition(),
          Fault.restart().on(server),
          Fault.nameFailure().on(client),
          Fault.addressChange().on(server));
      world.phases(ofSeconds(40), ofSeconds(6));
      world.eventually("the server is reached", () -> client.state().has("reached", true));
    };
  }

  private static void assertFoundBy(Class<? extends Step> fault, Bug bug) {
    Result result = Runs.breaks(caller(bug), 200);
    assertThat(result.trace().entries().stream().map(Entry::step).filter(Steps::isFault))
        .singleElement()
        .isInstanceOf(fault);
    Result again = Replay.strict(Subject.of("test", caller(bug)), result.trace());
    assertThat(again.property()).isEqualTo("the server is reached");
    assertThat(again.hash()).isEqualTo(result.hash());
  }

  @Test
  @InHostJvm
  void aNameFailureFindsAClientThatGivesUp() {
    assertFoundBy(Step.NameFault.class, Bug.GIVES_UP_ON_AN_UNKNOWN_HOST);
  }

  @Test
  @InHostJvm
  void anAddressChangeFindsAClientThatKeepsAnAddress() {
    assertFoundBy(Step.ChangeAddress.class, Bug.RESOLVES_ONCE);
    assertFoundBy(Step.ChangeAddress.class, Bug.CACHES_FOR_EVER);
  }

  @Test
  @InHostJvm
  void aClientThatKeepsLookingTheNameUpPasses() {
    assertThat(Runs.passes(caller(Bug.NONE), 200).text()).doesNotContain("ever looked up");
  }

  @Test
  @InHostJvm
  void aNameFailureThatTheCacheHidesIsNoticed() {
    SystemDefinition brief =
        world -> {
          world.host("server", NameFaultsTest::greet);
          NodeRef<Host> client = world.host("client", () -> keepCalling(Bug.NONE));
          world.allow(Fault.nameFailure());
          world.phases(ofSeconds(5), ofSeconds(5));
          world.eventually("the server is reached", () -> client.state().has("reached", true));
        };
    assertThat(Runs.passes(brief, 10).text()).contains("no name is ever looked up while");
  }

  private static void lookUpWhenTold() throws InterruptedException {
    while (true) {
      String name = ThisHost.get().receive(String.class);
      publish("found", "nothing yet");
      try {
        publish("found", InetAddress.getByName(name).getHostAddress());
      } catch (UnknownHostException e) {
        publish("found", e.getMessage());
      }
    }
  }

  private record Asker(NodeRef<Host> server, NodeRef<Host> client, Script script) {
    static Asker start(World world, Program client) {
      Asker asker =
          new Asker(
              world.host("server", NameFaultsTest::greet),
              world.host("client", client),
              world.script());
      asker.script.startAll();
      asker.script.runFor(ofSeconds(1));
      return asker;
    }

    void lookUp(String name, String found) {
      script.call(client, "look up", (host, _) -> host.tell(name));
      expectAfter(1, found);
    }

    void expectAfter(int seconds, String found) {
      script.runFor(ofSeconds(seconds));
      script.expect("found", Optional.of(found), client.state().value("found", String.class));
    }
  }

  @Scenario
  void theJdkKeepsAnAddressForThirtySecondsAndAFailureForTen(World world) {
    Asker asker = Asker.start(world, Program.of(NameFaultsTest::lookUpWhenTold));
    Script script = asker.script;
    asker.lookUp("server", "10.0.0.1");
    script.changeAddress(asker.server);
    script.failLookUps(asker.client);
    script.runFor(ofSeconds(28));
    asker.lookUp("server", "10.0.0.1");
    script.runFor(ofSeconds(1));
    asker.lookUp("server", "server: Temporary failure in name resolution");
    asker.lookUp("client", "10.0.0.2");
    script.mendLookUps(asker.client);
    asker.lookUp("server", "server");
    script.runFor(ofSeconds(8));
    asker.lookUp("server", "10.0.0.3");
  }

  /** Asks the JDK's own DNS client, which finds its server in {@code /etc/resolv.conf}. */
  @SuppressWarnings("BanJNDI") // it reads only records of the simulated DNS server, and no objects
  private static void queryWhenTold() throws Exception {
    DirContext dns = new InitialDirContext();
    while (true) {
      String name = ThisHost.get().receive(String.class);
      publish("found", "nothing yet");
      try {
        String[] types = {name.endsWith(".arpa") ? "PTR" : "A"};
        publish("found", dns.getAttributes("dns:/" + name, types).get(types[0]).get().toString());
      } catch (NamingException e) {
        publish("found", e.getClass().getSimpleName());
      }
    }
  }

  @Scenario
  void aResolverOfAProgramsOwnFindsANameServer(World world) {
    Asker asker = Asker.start(world, Program.of(NameFaultsTest::queryWhenTold));
    asker.lookUp("server", "10.0.0.1");
    asker.lookUp("1.0.0.10.in-addr.arpa", "server.");
    asker.lookUp("nobody", "NameNotFoundException");
    asker.script.changeAddress(asker.server);
    asker.lookUp("server", "10.0.0.3");
    asker.script.failLookUps(asker.client);
    asker.lookUp("server", "ServiceUnavailableException");
    asker.script.hangLookUps(asker.client);
    asker.lookUp("server", "nothing yet");
    asker.expectAfter(20, "CommunicationException");
  }

  @Scenario
  void aLookUpThatHangsIsTriedTwice(World world) {
    Program uncached =
        Program.of(NameFaultsTest::lookUpWhenTold).property("sun.net.inetaddr.ttl", "0");
    Asker asker = Asker.start(world, uncached);
    asker.script.hangLookUps(asker.client);
    asker.lookUp("server", "nothing yet");
    asker.script.mendLookUps(asker.client);
    asker.expectAfter(3, "nothing yet");
    asker.expectAfter(2, "10.0.0.1");

    asker.script.hangLookUps(asker.client);
    asker.lookUp("server", "nothing yet");
    asker.expectAfter(8, "nothing yet");
    asker.expectAfter(2, "server: Temporary failure in name resolution");
  }
}
