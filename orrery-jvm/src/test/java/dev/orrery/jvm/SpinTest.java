package dev.orrery.jvm;

import static dev.orrery.jvm.Runs.check;
import static dev.orrery.jvm.Runs.passes;
import static dev.orrery.jvm.Runs.publish;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Result;
import dev.orrery.World;
import dev.orrery.junit.InHostJvm;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;

/** A host that serves many small requests, with or without a thread that spins beside it. */
@InHostJvm
class SpinTest {
  private static final int REQUESTS = 2_000;

  /** A whole slice holds about 4,500 turns. */
  private static final long MOST_TURNS = 1_000L * REQUESTS;

  private static volatile long turns;

  private static void serve(boolean spins) throws IOException {
    if (spins) {
      Thread.ofPlatform().name("poller").daemon().start(SpinTest::poll);
    }
    try (ServerSocket server = new ServerSocket(80);
        Socket socket = server.accept()) {
      while (socket.getInputStream().read() >= 0) {
        socket.getOutputStream().write(1);
      }
    }
    check("a request does not cost a slice", turns < MOST_TURNS);
    check("the spinner still runs", !spins || turns > REQUESTS);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // one thread writes it
  private static void poll() {
    while (System.nanoTime() != 0) {
      turns++;
    }
  }

  @SuppressWarnings("AddressSelection") // a host has one address
  private static void ask() throws IOException {
    try (Socket socket = new Socket("server", 80)) {
      for (int i = 0; i < REQUESTS; i++) {
        socket.getOutputStream().write(1);
        check("it answers", socket.getInputStream().read() == 1);
      }
    }
    publish("done", true);
  }

  private static void define(World world, boolean spins) {
    world.host("server", () -> serve(spins));
    NodeRef<Host> client = world.host("client", SpinTest::ask);
    world.phases(ofSeconds(0), ofSeconds(20));
    world.eventually("no answer waits for the spinner", () -> client.state().has("done", true));
  }

  @Test
  void aSpinIsNoticedAndRationed() {
    Result result = passes(world -> define(world, true), 2);
    assertThat(result.text())
        .contains("server has a thread that spins", "\"poller\"", "SpinTest.poll");
  }

  @Test
  void aHostThatOnlyServesIsNotNoticed() {
    assertThat(passes(world -> define(world, false), 2).text()).doesNotContain("spins");
  }
}
