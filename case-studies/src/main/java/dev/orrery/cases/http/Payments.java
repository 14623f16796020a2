package dev.orrery.cases.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import com.sun.net.httpserver.HttpServer;
import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.SystemDefinition;
import dev.orrery.ThisHost;
import dev.orrery.World;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A shop that retries a payment when the bank's answer is late, and so may charge twice. */
public final class Payments implements SystemDefinition {
  private static final int ORDERS = 3;
  private static final String RETRIES = "the shop retries";

  @Override
  public void define(World world) {
    boolean remembers =
        world
            .option("idempotent", "whether the bank ignores an order it has charged", "no", "yes")
            .equals("yes");
    world.host("bank", () -> bank(remembers));
    NodeRef<Host> shop = world.host("shop", Payments::shop);

    world.allow(Fault.partition(), Fault.clog(), Fault.disconnect(), Fault.pause());
    world.phases(ofSeconds(5), ofSeconds(10));
    world.eventually("every order is paid", () -> shop.state().has("paid", ORDERS));
    world.sometimes(RETRIES);
  }

  private static void bank(boolean remembers) throws IOException {
    List<String> charges = new ArrayList<>();
    HttpServer server = HttpServer.create(new InetSocketAddress(80), 0);
    server.createContext(
        "/charge",
        exchange -> {
          String order = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          if (!(remembers && charges.contains(order))) {
            System.out.println("charging " + order);
            charges.add(order);
          }
          ThisHost.get()
              .always("an order is charged once", Collections.frequency(charges, order) == 1);
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
  }

  private static void shop() throws InterruptedException {
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      for (int order = 1; order <= ORDERS; order++) {
        Thread.sleep(1_000);
        while (!charge(client, "order " + order)) {
          ThisHost.get().sometimes(RETRIES, true);
          Thread.sleep(200);
        }
        ThisHost.get().publish("paid", order);
      }
    }
  }

  private static boolean charge(HttpClient client, String order) throws InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://bank/charge"))
            .timeout(ofSeconds(1))
            .POST(HttpRequest.BodyPublishers.ofString(order))
            .build();
    try {
      return client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 204;
    } catch (IOException e) {
      System.out.println("will retry " + order + " after " + e);
      return false;
    }
  }
}
