package dev.orrery.examples.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;

import dev.orrery.BadInputException;
import dev.orrery.Context;
import dev.orrery.NodeId;
import dev.orrery.examples.snapshot.Ledger.Transfer;
import dev.orrery.examples.snapshot.Ledger.Vault;
import dev.orrery.protocols.Reliable;
import dev.orrery.protocols.SnapshotSettings;
import dev.orrery.protocols.Snapshots;
import dev.orrery.protocols.Topology;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * One bank as a process on loopback UDP. It prints its port, and reads a line with the port at
 * which to reach each bank, in order. It then obeys the lines {@code busy}, {@code count} and
 * {@code audit} until its input ends, and prints a line when a snapshot that it started has ended.
 */
public final class BankProcess {
  private static final int LARGEST_TRANSFER = 3;
  private static final Reliable.Settings LINKS =
      new Reliable.Settings(8, 4096, ofMillis(20), ofMillis(500));
  private static final Map<String, BiConsumer<Bank, Context<Transfer>>> ORDERS =
      Map.of("busy", Bank::keepBusy, "count", Bank::count, "audit", Bank::audit);

  private BankProcess() {}

  /** Takes its number, the number of banks, a directory, and perhaps a snapshot to resume from. */
  public static void main(String[] args) throws IOException {
    try {
      if (args.length < 3 || args.length > 4) {
        throw new BadInputException("usage: BankProcess NUMBER BANKS DIRECTORY [SNAPSHOT-FILE]");
      }
      List<NodeId> ids = Bank.ids(number(args[1], 999));
      NodeId id = ids.get(number(args[0], ids.size()) - 1);
      SnapshotSettings<Vault, Transfer> settings = Bank.settings(Topology.complete(ids));
      if (args.length == 4) {
        settings = settings.resumingFrom(Bank.STORE.read(Path.of(args[3])));
      }
      Bank bank = new Bank(ids.size(), LARGEST_TRANSFER, 0, System.out::println);
      var layered = new Reliable<>(new Snapshots<>(bank, settings), LINKS);
      try (LiveBank live = LiveBank.bind(id, layered, Path.of(args[2]), true)) {
        serve(live, ids, new BufferedReader(new InputStreamReader(System.in, UTF_8)));
      }
    } catch (BadInputException | IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  private static void serve(LiveBank bank, List<NodeId> ids, BufferedReader input)
      throws IOException {
    System.out.println(bank.node().address().getPort());
    bank.node().start(addresses(ids, Objects.requireNonNullElse(input.readLine(), "")));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      BiConsumer<Bank, Context<Transfer>> order = ORDERS.get(line.strip());
      if (order != null) {
        bank.act(order);
      } else {
        System.err.println("say busy, count or audit");
      }
    }
  }

  private static Map<NodeId, InetSocketAddress> addresses(List<NodeId> ids, String line) {
    String[] ports = line.strip().split("\\s+", -1);
    if (ports.length != ids.size()) {
      throw new BadInputException("expected " + ids.size() + " ports, got '" + line + "'");
    }
    Map<NodeId, InetSocketAddress> addresses = new HashMap<>();
    for (int i = 0; i < ports.length; i++) {
      addresses.put(
          ids.get(i),
          new InetSocketAddress(InetAddress.getLoopbackAddress(), number(ports[i], 65_535)));
    }
    return addresses;
  }

  private static int number(String text, int most) {
    if (!text.matches("[1-9][0-9]{0,5}") || Integer.parseInt(text) > most) {
      throw new BadInputException("expected a number from 1 to " + most + ", got '" + text + "'");
    }
    return Integer.parseInt(text);
  }
}
