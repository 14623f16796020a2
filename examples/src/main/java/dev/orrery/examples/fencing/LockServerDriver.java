package dev.orrery.examples.fencing;

import dev.orrery.check.itf.ItfDriver;
import java.util.Set;
import java.util.function.Function;

/** Maps the actions and variables of a Quint spec of the lock to a {@link LockServer}. */
public final class LockServerDriver {
  private LockServerDriver() {}

  /** The driver of servers that a factory makes from the spec's clients. */
  public static ItfDriver<LockServer> of(Function<Set<String>, LockServer> servers) {
    return ItfDriver.starting(initial -> servers.apply(Set.of("a", "b")))
        .action("request", (server, step) -> server.request(step.pick("c", String.class)))
        .action("grant", (server, step) -> server.grant(step.pick("c", String.class)))
        .action("release", (server, step) -> server.release())
        .variable("holder", LockServer::holder)
        .variable("token", LockServer::token)
        .variable("waiting", LockServer::waiting)
        .variable("grants", LockServer::grantCounts)
        .variable("log", LockServer::grants)
        .variable("last", LockServer::lastReply);
  }
}
