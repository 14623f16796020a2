package dev.orrery.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.Addresses;
import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.World;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Ways to {@linkplain World#awaitReady wait until hosts are ready} that need no help from them.
 * Whatever is declared after one of these calls starts once the wait is over.
 *
 * <pre>{@code
 * var shop = world.host("shop", db.withDriver(program));
 * Wait.forPort(world, shop, 8080);
 * world.host("customer", ShopTest::placeThreeOrders);
 * }</pre>
 */
public final class Wait {
  private static final int TIMEOUT_MILLIS = 2_000;
  private static final int PAUSE_MILLIS = 100;

  /** One try of a probe, which throws if it is too early. */
  @FunctionalInterface
  private interface Attempt {
    void make() throws IOException, SQLException;
  }

  private Wait() {}

  /** Waits until each host has printed a line in which a regular expression is found. */
  public static void forOutput(World world, NodeGroup<Host> hosts, String regex) {
    Pattern pattern = Pattern.compile(regex);
    for (NodeRef<Host> host : hosts.members()) {
      world.awaitReady(
          host.id() + " prints " + regex,
          () -> host.state().output().stream().anyMatch(pattern.asPredicate()));
    }
  }

  /** Waits until each host accepts a connection on a port. */
  public static void forPort(World world, Addresses hosts, int port) {
    List<String> names = namesOf(hosts);
    forProbe(
        world,
        names.get(0) + "-probe-" + port,
        Program.of(
            () -> {
              for (String name : names) {
                repeatUntilItWorks(() -> connect(name, port));
              }
            }));
  }

  /** Waits until each host answers some text with a line in which a regular expression is found. */
  public static void forReply(World world, Addresses hosts, int port, String text, String regex) {
    List<String> names = namesOf(hosts);
    forProbe(
        world,
        names.get(0) + "-probe-reply-" + port,
        Program.of(
            () -> {
              for (String name : names) {
                repeatUntilItWorks(() -> ask(name, port, text, Pattern.compile(regex)));
              }
            }));
  }

  /** Waits until each host answers a {@code GET} of a path with a status from 200 to 299. */
  public static void forHttp(World world, Addresses hosts, int port, String path) {
    List<URI> uris =
        namesOf(hosts).stream()
            .map(name -> URI.create("http://" + name + ":" + port + path))
            .toList();
    forProbe(
        world,
        hosts.ids().get(0) + "-probe-http-" + port,
        Program.of(
            () -> {
              for (URI uri : uris) {
                repeatUntilItWorks(() -> get(uri));
              }
            }));
  }

  /**
   * Waits until a database accepts a connection, and then runs statements on it, such as those that
   * make its tables. One that fails is a violation.
   */
  public static void forDatabase(World world, JdbcDatabase database, List<String> setUp) {
    Program probe = database.withDriver(probeOf(database.login(), setUp));
    forProbe(world, database.ids().get(0) + "-probe", probe);
  }

  static Program probeOf(JdbcLogin login, List<String> setUp) {
    List<String> statements = List.copyOf(setUp);
    return Program.of(
        () -> {
          repeatUntilItWorks(() -> login.connect().close());
          login.execute(statements);
        });
  }

  /** Waits until a program, on a host of this name that faults spare, has exited with status 0. */
  public static void forProbe(World world, String name, Program probe) {
    NodeRef<Host> host = world.host(name, probe.with(Program.Option.SPARED_BY_FAULTS));
    world.awaitReady(name + " succeeds", () -> host.exitStatus().orElse(-1) == 0);
  }

  private static List<String> namesOf(Addresses hosts) {
    return hosts.ids().stream().map(NodeId::name).toList();
  }

  private static void repeatUntilItWorks(Attempt attempt) throws InterruptedException {
    String last = "";
    while (true) {
      try {
        attempt.make();
        return;
      } catch (IOException | SQLException e) {
        if (!e.toString().equals(last)) {
          last = e.toString();
          System.out.println("not ready: " + last);
        }
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  private static void connect(String host, int port) throws IOException {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(host, port), TIMEOUT_MILLIS);
    }
  }

  private static void ask(String host, int port, String text, Pattern wanted) throws IOException {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(host, port), TIMEOUT_MILLIS);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write(text.getBytes(UTF_8));
      var reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      String line = "";
      while (line != null && !wanted.matcher(line).find()) {
        line = reply.readLine();
      }
      if (line == null) {
        throw new IOException(host + ":" + port + " does not answer with " + wanted);
      }
    }
  }

  private static void get(URI uri) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    try {
      int status = connection.getResponseCode();
      if (status / 100 != 2) {
        throw new IOException(uri + " answers " + status);
      }
    } finally {
      connection.disconnect();
    }
  }
}
