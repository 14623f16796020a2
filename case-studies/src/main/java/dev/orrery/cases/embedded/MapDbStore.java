package dev.orrery.cases.embedded;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.mapdb.DB;
import org.mapdb.DBMaker;
import org.mapdb.Serializer;

/** MapDB with its write-ahead log. */
final class MapDbStore implements Store {
  private final DB database;
  private final Map<Integer, String> pairs;

  MapDbStore(Path folder) {
    database = DBMaker.fileDB(folder.resolve("db").toFile()).transactionEnable().make();
    pairs = database.treeMap("pairs", Serializer.INTEGER, Serializer.STRING).createOrOpen();
    database.commit();
  }

  @Override
  public Map<Integer, String> read() {
    return new TreeMap<>(pairs);
  }

  @Override
  public void commit(Map<Integer, String> changes) {
    changes.forEach((key, value) -> pairs.compute(key, (_, _) -> value.isEmpty() ? null : value));
    database.commit();
  }

  /** Each commit applies its log, and a store with a log is never compacted. */
  @Override
  public void maintain() {}

  @Override
  public void close() {
    database.close();
  }
}
