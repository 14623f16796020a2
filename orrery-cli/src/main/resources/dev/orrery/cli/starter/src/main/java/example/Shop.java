package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Takes orders over HTTP, and stores them in a database. It knows nothing of Orrery. */
public final class Shop {
  public static final String SCHEMA = "create table orders(item varchar(20) unique)";

  private static final String DUPLICATE_KEY = "23505";

  private final String url;
  private final String user;

  private Shop(String url, String user) {
    this.url = url;
    this.user = user;
  }

  /** Takes the database's JDBC URL and its user. */
  public static void main(String[] args) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(8080), 0);
    server.createContext("/orders", new Shop(args[0], args[1])::handle);
    server.start();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String item = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      exchange.sendResponseHeaders(store(item), -1);
    }
  }

  private int store(String item) {
    try (Connection db = DriverManager.getConnection(url, user, "");
        PreparedStatement insert = db.prepareStatement("insert into orders values (?)")) {
      insert.setString(1, item);
      insert.executeUpdate();
      System.out.println("stored " + item);
      return 201;
    } catch (SQLException e) {
      System.out.println("did not store " + item + ": SQL state " + e.getSQLState());
      // A client that got no answer sends its order again.
      return DUPLICATE_KEY.equals(e.getSQLState()) ? 200 : 503;
    }
  }
}
