package dev.orrery.systems;

import dev.orrery.BadInputException;
import dev.orrery.Call;
import dev.orrery.Operation;
import dev.orrery.ThisHost;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A client for a host's own code. It tries servers in turn until one answers, and records what it
 * does in the run's history. Several threads may share one, once it is set up.
 *
 * <pre>{@code
 * RetryingClient client = RetryingClient.of("shop:8080");
 * for (int i = 1; i <= 3; i++) {
 *   client.send(Request.post("/orders", "item " + i));
 *   Thread.sleep(5_000);
 * }
 * }</pre>
 */
public final class RetryingClient {
  /**
   * One try of an operation.
   *
   * @param <T> its result, which must be a value that can leave a host
   */
  @FunctionalInterface
  public interface Attempt<T extends @Nullable Object> {
    /**
     * Tries one server, given as {@code host:port}. An exception leaves it unknown whether the try
     * took effect, unless it is a {@link RejectedException}.
     */
    T make(String address)
        throws IOException,
            SQLException,
            ExecutionException,
            TimeoutException,
            InterruptedException;
  }

  /** Says that an attempt has not taken effect, and never will. */
  public static final class RejectedException extends IOException {
    /** Creates one with the reason. */
    public RejectedException(String reason) {
      super(reason);
    }
  }

  /** Says that the last attempt has failed. Earlier ones may have taken effect. */
  public static final class GaveUpException extends IOException {
    private GaveUpException(String reason, @Nullable Exception last) {
      super(reason, last);
    }
  }

  private final ThisHost host = ThisHost.get();
  private final List<String> addresses;
  private final AtomicInteger turn = new AtomicInteger();
  private Duration timeout = Duration.ofSeconds(2);
  private Duration pause = Duration.ofMillis(500);
  private int attempts = Integer.MAX_VALUE;
  private boolean exactlyOnce;
  private @Nullable HttpClient http;

  private RetryingClient(List<String> addresses) {
    if (addresses.isEmpty()) {
      throw new BadInputException("a client needs at least one address");
    }
    this.addresses = List.copyOf(addresses);
  }

  /** A client of some servers, each given as {@code host:port}. */
  public static RetryingClient of(String... addresses) {
    return of(List.of(addresses));
  }

  /** A client of some servers, each given as {@code host:port}. */
  public static RetryingClient of(List<String> addresses) {
    return new RetryingClient(addresses);
  }

  /** Sets how long an HTTP request may take; by default 2 s. */
  public RetryingClient timeout(Duration limit) {
    timeout = limit;
    return this;
  }

  /** Sets the time between attempts; by default 500 ms. */
  public RetryingClient pause(Duration between) {
    pause = between;
    return this;
  }

  /** Sets the most attempts at one operation. By default it never gives up. */
  public RetryingClient attempts(int most) {
    if (most < 1) {
      throw new BadInputException("a client needs at least one attempt, got " + most);
    }
    attempts = most;
    return this;
  }

  /**
   * Records all attempts at an operation as one, for servers that promise to apply a repeated
   * request once. By default each attempt is an operation of its own.
   */
  public RetryingClient exactlyOnce() {
    exactlyOnce = true;
    return this;
  }

  /**
   * Sends a request until a server answers with a status below 500. The history has it as a call of
   * its method, with its body, on its path.
   */
  public Response send(Request request) throws GaveUpException, InterruptedException {
    Call call = Call.of(request.method(), request.body()).on(request.path());
    return call(call, address -> exchange(address, request));
  }

  /** Makes attempts until one returns, and records them in the history as this call. */
  public <T extends @Nullable Object> T call(Call call, Attempt<T> attempt)
      throws GaveUpException, InterruptedException {
    Operation open = null;
    Exception last = null;
    boolean doubtful = false;
    try {
      for (int made = 0; made < attempts; made++) {
        if (made > 0) {
          Thread.sleep(pause.toMillis());
        }
        String address = addresses.get(Math.floorMod(turn.getAndIncrement(), addresses.size()));
        open = open == null ? host.invoke(call) : open;
        boolean doubtfulBefore = doubtful && exactlyOnce;
        doubtful = true;
        try {
          T result = attempt.make(address);
          host.complete(open, result);
          open = null;
          return result;
        } catch (IOException | SQLException | ExecutionException | TimeoutException e) {
          System.out.println(call.function() + " at " + address + " failed: " + e);
          doubtful = doubtfulBefore || !(e instanceof RejectedException);
          last = e;
        }
        if (!exactlyOnce) {
          end(open, doubtful);
          open = null;
        }
      }
      throw new GaveUpException(call.function() + " failed in " + attempts + " attempts", last);
    } finally {
      if (open != null) {
        end(open, doubtful);
      }
    }
  }

  private void end(Operation operation, boolean doubtful) {
    if (doubtful) {
      host.abandon(operation);
    } else {
      host.fail(operation);
    }
  }

  /**
   * Sends a request to one server, once, and records nothing. This is for an {@link Attempt}.
   *
   * @throws RejectedException if there was no connection
   * @throws IOException if there is no answer in time, or its status is 500 or more
   */
  public Response exchange(String address, Request request)
      throws IOException, InterruptedException {
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(URI.create("http://" + address + request.path()))
            .timeout(timeout)
            .method(request.method(), HttpRequest.BodyPublishers.ofString(request.body()));
    request.headers().forEach(builder::header);
    HttpResponse<String> answer;
    try {
      answer = http().send(builder.build(), HttpResponse.BodyHandlers.ofString());
    } catch (ConnectException e) {
      throw new RejectedException("no connection: " + e);
    }
    if (answer.statusCode() >= 500) {
      throw new IOException("status " + answer.statusCode());
    }
    return new Response(answer.statusCode(), Headers.joined(answer.headers().map()), answer.body());
  }

  private synchronized HttpClient http() {
    if (http == null) {
      http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }
    return http;
  }
}
