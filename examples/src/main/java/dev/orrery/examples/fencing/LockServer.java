package dev.orrery.examples.fencing;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Grants one lock to waiting clients, each time with a higher fencing token. */
public class LockServer {
  /** Who has the lock. */
  public sealed interface Holder {}

  /** Nobody does. */
  public record Free() implements Holder {}

  /** This client does. */
  public record Held(String client) implements Holder {}

  /** One grant of the lock. */
  public record Grant(String client, long token) {}

  /** The latest answer to a client. */
  public record Reply(String client, boolean granted) {}

  private final Set<String> clients;
  private final Set<String> waiting = new LinkedHashSet<>();
  private final List<Grant> grants = new ArrayList<>();
  private Holder holder = new Free();
  private Reply lastReply = new Reply("", false);

  /** A server for these clients. */
  public LockServer(Set<String> clients) {
    this.clients = Set.copyOf(clients);
  }

  /** Puts a client in line for the lock. */
  public void request(String client) {
    if (!clients.contains(client) || holder.equals(new Held(client))) {
      throw new IllegalStateException(client + " may not ask for the lock");
    }
    waiting.add(client);
    lastReply = new Reply(client, false);
  }

  /** Gives the free lock to a waiting client. */
  public void grant(String client) {
    if (holder instanceof Held || !waiting.remove(client)) {
      throw new IllegalStateException("the lock cannot go to " + client);
    }
    holder = new Held(client);
    grants.add(new Grant(client, token() + 1));
    lastReply = new Reply(client, true);
  }

  /** Frees the lock. */
  public void release() {
    holder = new Free();
  }

  /** Who has the lock. */
  public Holder holder() {
    return holder;
  }

  /** The highest token given out, or 0. */
  public long token() {
    return grants.isEmpty() ? 0 : grants.getLast().token();
  }

  /** The clients in line. */
  public Set<String> waiting() {
    return Set.copyOf(waiting);
  }

  /** Every grant so far, oldest first. */
  public List<Grant> grants() {
    return List.copyOf(grants);
  }

  /** How often each client has had the lock. */
  public Map<String, Integer> grantCounts() {
    Map<String, Integer> counts = new TreeMap<>();
    clients.forEach(client -> counts.put(client, 0));
    grants.forEach(grant -> counts.merge(grant.client(), 1, Integer::sum));
    return counts;
  }

  /** The latest answer to a client. */
  public Reply lastReply() {
    return lastReply;
  }
}
