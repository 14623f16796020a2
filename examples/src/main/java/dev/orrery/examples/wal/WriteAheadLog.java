package dev.orrery.examples.wal;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A client appends records to a store, which acknowledges each once it is in the log. */
public final class WriteAheadLog implements SystemDefinition {
  sealed interface Request {}

  record Append(int index) implements Request {}

  record Stored(int index) implements Request {}

  /** The record with an index. Every second one or so crosses the end of a sector. */
  private static String record(int index) {
    return ("record " + index + ". ").repeat(30);
  }

  static final class Store implements Node<Request> {
    private record View(int records) {}

    private final Log log;
    private final List<String> records = new ArrayList<>();

    Store(Log log) {
      this.log = log;
    }

    @Override
    public void onStart(Context<Request> context) {
      records.addAll(log.recover(context.disk()));
    }

    @Override
    public void onMessage(Context<Request> context, NodeId from, Request message) {
      if (message instanceof Append(int index) && index <= records.size()) {
        if (index == records.size()) {
          log.append(context.disk(), record(index));
          records.add(record(index));
        }
        context.send(from, new Stored(index));
      }
    }

    boolean isIntact() {
      return IntStream.range(0, records.size()).allMatch(i -> records.get(i).equals(record(i)));
    }

    @Override
    public Record view() {
      return new View(records.size());
    }
  }

  static final class Client implements Node<Request> {
    private final NodeId store;
    private final int total;
    private int acknowledged;

    Client(NodeId store, int total) {
      this.store = store;
      this.total = total;
    }

    @Override
    public void onStart(Context<Request> context) {
      sendNext(context);
    }

    @Override
    public void onTimer(Context<Request> context, String timer) {
      sendNext(context);
    }

    @Override
    public void onMessage(Context<Request> context, NodeId from, Request message) {
      if (message instanceof Stored(int index) && index == acknowledged) {
        acknowledged++;
        context.setTimer("send", ofMillis(20));
      }
    }

    private void sendNext(Context<Request> context) {
      if (acknowledged < total) {
        context.send(store, new Append(acknowledged));
        context.setTimer("send", ofMillis(250));
      }
    }
  }

  @Override
  public void define(World world) {
    String[] bugs =
        Stream.of(Log.Bug.values())
            .map(bug -> bug.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toArray(String[]::new);
    String bug = world.option("bug", "a mistake to plant in the log", bugs);
    Log log = new Log(Log.Bug.valueOf(bug.toUpperCase(Locale.ROOT).replace('-', '_')));
    int total = world.parameter("records", 4, 1, 1000, "how many records the client appends");

    NodeRef<Store> store = world.node("store", () -> new Store(log));
    NodeRef<Client> client = world.node("client", () -> new Client(store.id(), total));
    world.allow(Fault.restart().on(store), Fault.powerLoss().on(store));
    world.phases(ofMillis(500 + 50L * total), ofSeconds(10L + total));

    world.always(
        "an acknowledged record is never lost",
        () -> store.all(node -> node.records.size() >= client.state().acknowledged));
    world.always("the log holds only what was appended", () -> store.all(Store::isIntact));
    world.eventually("every record is acknowledged", () -> client.state().acknowledged == total);
  }
}
