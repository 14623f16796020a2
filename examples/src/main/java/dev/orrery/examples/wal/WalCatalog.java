package dev.orrery.examples.wal;

import dev.orrery.run.Catalog;
import java.util.List;

/** Lists the write-ahead log. */
public final class WalCatalog implements Catalog {
  /** For the service loader. */
  public WalCatalog() {}

  @Override
  public List<Item> systems() {
    return List.of(
        new Item("wal", "A write-ahead log, to be run with --crash-sweep", new WriteAheadLog()));
  }
}
