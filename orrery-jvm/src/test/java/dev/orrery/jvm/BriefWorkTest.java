package dev.orrery.jvm;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.ThisHost;
import dev.orrery.Verdict;
import dev.orrery.junit.InHostJvm;
import dev.orrery.run.Simulation;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/**
 * A test whose work is over in a moment must still meet faults, though its server's timers go on.
 */
@InHostJvm
@SuppressWarnings("AddressSelection")
class BriefWorkTest {
  private static void serve(boolean remembers) throws IOException {
    Thread.ofPlatform()
        .start(
            () -> {
              while (true) {
                LockSupport.parkNanos(ofSeconds(1).toNanos());
              }
            });
    List<Integer> orders = new ArrayList<>();
    try (ServerSocket server = new ServerSocket(80)) {
      while (true) {
        try (Socket socket = server.accept()) {
          int order = socket.getInputStream().read();
          if (order >= 0 && !(remembers && orders.contains(order))) {
            orders.add(order);
          }
          ThisHost.get().always("it is stored once", orders.size() <= 1);
          socket.getOutputStream().write(1);
        } catch (IOException e) {
          System.out.println(e);
        }
      }
    }
  }

  private static void order() throws InterruptedException {
    while (true) {
      try (Socket socket = new Socket("shop", 80)) {
        socket.setSoTimeout(1_000);
        socket.getOutputStream().write(7);
        if (socket.getInputStream().read() == 1) {
          return;
        }
      } catch (IOException e) {
        Thread.sleep(100);
      }
    }
  }

  private static Result search(boolean remembers, long seed) {
    Subject shop =
        Subject.of(
            "shop",
            world -> {
              world.host("shop", () -> serve(remembers));
              var customer = world.host("customer", BriefWorkTest::order);
              world.allow(Fault.partition());
              world.eventually("the order is placed", () -> customer.exitStatus().isPresent());
            });
    return Simulation.of(shop).seed(seed).runs(100).workers(1).withoutShrinking().run();
  }

  @Test
  void aSingleRequestIsSoonHit() {
    for (long seed = 1; seed <= 8; seed++) {
      assertThat(search(false, seed).property()).as("seed %d", seed).isEqualTo("it is stored once");
    }
  }

  @Test
  void aServerThatRemembersPasses() {
    assertThat(search(true, 1).verdict()).isEqualTo(Verdict.PASSED);
  }
}
