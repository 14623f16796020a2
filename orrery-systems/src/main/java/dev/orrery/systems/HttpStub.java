package dev.orrery.systems;

import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.World;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * An HTTP server that stands in for another service, and records the calls that it gets.
 *
 * <pre>{@code
 * HttpStub payments = HttpStub.in(world, "payments", request -> Response.of(201));
 * }</pre>
 */
public final class HttpStub implements Part {
  static final int PORT = 8080;

  /**
   * Answers the stub's requests. It runs in the stub's host, and so may capture only immutable
   * values; what it must remember until the host goes down goes in static fields. As in a real
   * server, requests that overlap are answered on several threads.
   */
  @FunctionalInterface
  public interface Responder extends Program.Main {
    /** The answer. It may sleep first, and it drops the connection by an {@code IOException}. */
    Response answer(Request request) throws Exception;

    @Override
    @SuppressWarnings("FunctionalInterfaceMethodChanged") // serving is what a responder's host does
    default void run() throws Exception {
      new StubServer(this).start();
    }
  }

  /** A request, and its place among all that the stub has had in any of its lives. */
  record Received(int start, int number, Request request) {
    private boolean isAfter(Log log) {
      return start > log.start || (start == log.start && number > log.number);
    }
  }

  private record Log(int start, int number, List<Request> requests) {
    Log plus(Received call) {
      List<Request> all = Stream.concat(requests.stream(), Stream.of(call.request)).toList();
      return new Log(call.start, call.number, all);
    }
  }

  private final NodeRef<Host> host;
  private final Supplier<Log> log;

  private HttpStub(World world, NodeRef<Host> host) {
    this.host = host;
    this.log =
        world.remember(
            new Log(0, 0, List.of()),
            known ->
                host.state()
                    .value(StubServer.CALL, Received.class)
                    .filter(call -> call.isAfter(known))
                    .map(known::plus)
                    .orElse(known));
  }

  /** Declares a stub that answers every request with status 200 and no body. */
  public static HttpStub in(World world, String name) {
    return in(world, name, request -> Response.of(200));
  }

  /** Declares a stub, on a host of this name. */
  public static HttpStub in(World world, String name, Responder responder) {
    NodeRef<Host> host = world.host(name, Program.of(responder));
    world.awaitReady(name + " is ready", () -> host.state().has(StubServer.READY, true));
    return new HttpStub(world, host);
  }

  /** Its URL, without a slash at the end. */
  public String url() {
    return "http://" + address();
  }

  /**
   * The requests that have reached it so far in the run, in order and through restarts, whether or
   * not their answers arrived. For properties and scripts.
   */
  public List<Request> calls() {
    return log.get().requests;
  }

  @Override
  public NodeGroup<Host> hosts() {
    return host;
  }

  @Override
  public int port() {
    return PORT;
  }
}
