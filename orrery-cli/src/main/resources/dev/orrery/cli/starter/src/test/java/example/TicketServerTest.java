package example;

import dev.orrery.Fault;
import dev.orrery.Program;
import dev.orrery.ThisHost;
import dev.orrery.World;
import dev.orrery.junit.Simulate;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.condition.EnabledOnJre;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnJre(versions = 25, disabledReason = "hosts need JDK 25")
@EnabledOnOs(value = OS.LINUX, disabledReason = "hosts need Linux")
class TicketServerTest {
  @Simulate(runs = 100)
  void noTicketIsGivenTwice(World world) {
    world.host("server", TicketServer.class);
    var clients = world.hosts("client", 3, Program.of(TicketServerTest::takeTicket));
    world.allow(Fault.partition(), Fault.pause());

    // A client exits once it has its ticket, and what it published stays.
    Supplier<List<Integer>> tickets =
        () ->
            clients.members().stream()
                .flatMap(client -> client.state().value("ticket", Integer.class).stream())
                .toList();
    world.always("tickets differ", () -> Set.copyOf(tickets.get()).size() == tickets.get().size());
    world.eventually("everyone has a ticket", () -> tickets.get().size() == 3);
  }

  /** Runs inside a simulated host, so the name, the socket and the sleep are simulated too. */
  private static void takeTicket() throws InterruptedException {
    while (true) {
      try (Socket socket = new Socket("server", TicketServer.PORT)) {
        socket.setSoTimeout(2_000);
        ThisHost.get().publish("ticket", new DataInputStream(socket.getInputStream()).readInt());
        return;
      } catch (IOException e) {
        Thread.sleep(500);
      }
    }
  }
}
