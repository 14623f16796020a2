package dev.orrery.suites.conform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/** JSON-RPC over HTTP. No proxy or redirect can take a request anywhere but to the server. */
final class HttpConnection implements Protocol.Connection {
  private final URL url;
  private final JsonRpc rpc = new JsonRpc();
  private volatile @Nullable HttpURLConnection pending;

  HttpConnection(InetSocketAddress server, String path) throws IOException {
    url = URI.create("http://" + server.getHostString() + ":" + server.getPort() + path).toURL();
  }

  @Override
  public Reply call(String operation, JsonNode parameters) throws IOException {
    byte[] request = rpc.request(operation, parameters).getBytes(UTF_8);
    HttpURLConnection http = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    pending = http;
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Content-Type", "application/json");
    http.setRequestProperty("Accept", "application/json");
    // Without this the JDK may quietly send the request a second time.
    http.setFixedLengthStreamingMode(request.length);
    http.setDoOutput(true);
    try (OutputStream out = http.getOutputStream()) {
      out.write(request);
    }
    int status = http.getResponseCode();
    String body = read(status < 400 ? http.getInputStream() : http.getErrorStream());
    pending = null;
    try {
      // Servers differ on the status that goes with a refusal, so the body decides.
      return rpc.reply(body).orElseThrow(() -> new ProtocolException("the body holds no answer"));
    } catch (ProtocolException e) {
      throw new ProtocolException("HTTP status " + status + ", and " + e.getMessage());
    }
  }

  private static String read(@Nullable InputStream body) throws IOException {
    try (body) {
      byte[] bytes = body == null ? new byte[0] : body.readNBytes(JsonRpc.LONGEST + 1);
      if (bytes.length > JsonRpc.LONGEST) {
        throw new ProtocolException(JsonRpc.TOO_LONG);
      }
      return new String(bytes, UTF_8);
    }
  }

  @Override
  public void close() {
    HttpURLConnection http = pending;
    if (http != null) {
      http.disconnect();
    }
  }
}
