package dev.orrery.examples.snapshot;

import dev.orrery.Context;
import dev.orrery.NodeId;
import dev.orrery.examples.snapshot.Ledger.Transfer;
import dev.orrery.examples.snapshot.Ledger.Vault;
import dev.orrery.live.LiveNode;
import dev.orrery.protocols.Packet;
import dev.orrery.protocols.Reliable;
import dev.orrery.protocols.Signal;
import dev.orrery.protocols.Snapshots;
import java.nio.file.Path;
import java.util.function.BiConsumer;

/** A bank inside its two layers, on a loopback UDP port. */
public record LiveBank(
    LiveNode<Packet<Signal<Transfer>>, Reliable<Signal<Transfer>, Snapshots<Vault, Transfer, Bank>>>
        node)
    implements AutoCloseable {
  /**
   * Binds one, with its disk in a folder of its name, and its log, if it keeps one, in {@code
   * logs}.
   */
  public static LiveBank bind(
      NodeId id,
      Reliable<Signal<Transfer>, Snapshots<Vault, Transfer, Bank>> layered,
      Path directory,
      boolean logs) {
    var builder =
        LiveNode.udp(id, layered, Reliable.codec(Snapshots.codec(Ledger.TRANSFERS)))
            .disk(directory.resolve(id.name()));
    return new LiveBank((logs ? builder.logs(directory.resolve("logs")) : builder).bind());
  }

  /** Has the bank do something, and waits until it has. */
  public void act(BiConsumer<Bank, Context<Transfer>> action) {
    node.call(Reliable.action(Snapshots.action(action))).join();
  }

  /** How many transfers it has received. */
  public long received() {
    return node.ask(layers -> layers.node().node().received()).join();
  }

  @Override
  public void close() {
    node.close();
  }
}
