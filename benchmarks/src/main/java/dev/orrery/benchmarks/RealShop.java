package dev.orrery.benchmarks;

import com.sun.net.httpserver.HttpServer;
import dev.orrery.cases.shop.SpringShop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The bundled {@code spring-shop} on real processes and the loopback address, with no faults. It
 * ends as soon as every order is charged.
 */
final class RealShop {
  private static final String LOOPBACK = "127.0.0.1";
  private static final int PATIENCE_SECONDS = 240;

  private final RealProcesses processes;
  private final Path folder;
  private final Set<String> charged = ConcurrentHashMap.newKeySet();
  private final HttpClient http = HttpClient.newHttpClient();

  RealShop(List<Path> jars) throws IOException {
    String service = SpringShop.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    processes = new RealProcesses(jars, List.of(service));
    folder = processes.folder;
  }

  /** How long the test takes by the wall clock. */
  double seconds() throws Exception {
    long start = System.nanoTime();
    HttpServer payments = startPayments();
    try (processes) {
      String database = startDatabase();
      List<String> shops = List.of(startShop(database, payments), startShop(database, payments));
      for (String shop : shops) {
        await(() -> succeeds(HttpRequest.newBuilder(URI.create(shop + "/actuator/health"))));
      }
      for (int order = 1; order <= SpringShop.ORDERS; order++) {
        HttpRequest.Builder request =
            HttpRequest.newBuilder(URI.create(shops.get(order % 2) + "/orders/order-" + order))
                .header("Content-Type", "application/json")
                .PUT(HttpRequest.BodyPublishers.ofString("{\"cents\":100}"));
        await(() -> succeeds(request));
        Thread.sleep(1_000);
      }
      await(() -> charged.size() == SpringShop.ORDERS);
      return Hosts.secondsSince(start);
    } finally {
      payments.stop(0);
    }
  }

  private HttpServer startPayments() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          charged.add(exchange.getRequestURI().getPath());
          exchange.sendResponseHeaders(201, -1);
          exchange.close();
        });
    server.start();
    return server;
  }

  /** Returns its URL. */
  private String startDatabase() throws IOException, InterruptedException {
    Path schema =
        Files.writeString(folder.resolve("schema.sql"), String.join(";", SpringShop.SCHEMA));
    String file = "jdbc:h2:" + folder.resolve("shop");
    if (processes
            .java(
                "org.h2.tools.RunScript", "-url", file, "-user", "sa", "-script", schema.toString())
            .waitFor()
        != 0) {
      throw new IllegalStateException("cannot make the real database's tables");
    }
    String port = Integer.toString(RealProcesses.freePort());
    processes.java(
        "-Dh2.bindAddress=" + LOOPBACK,
        "org.h2.tools.Server",
        "-tcp",
        "-tcpPort",
        port,
        "-baseDir",
        folder.toString());
    return "jdbc:h2:tcp://" + LOOPBACK + ":" + port + "/shop";
  }

  /** Returns its URL. */
  private String startShop(String database, HttpServer payments) throws IOException {
    String port = Integer.toString(RealProcesses.freePort());
    processes.java(
        SpringShop.MAIN,
        "--server.address=" + LOOPBACK,
        "--server.port=" + port,
        "--spring.datasource.url=" + database,
        "--spring.datasource.username=sa",
        "--payments.url=http://" + LOOPBACK + ":" + payments.getAddress().getPort());
    return "http://" + LOOPBACK + ":" + port;
  }

  private boolean succeeds(HttpRequest.Builder request) throws InterruptedException {
    try {
      HttpRequest timed = request.timeout(Duration.ofSeconds(10)).build();
      return http.send(timed, HttpResponse.BodyHandlers.discarding()).statusCode() / 100 == 2;
    } catch (IOException e) {
      return false;
    }
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      if (Hosts.secondsSince(start) > PATIENCE_SECONDS) {
        throw new IllegalStateException("the real test makes no progress");
      }
      Thread.sleep(100);
    }
  }
}
