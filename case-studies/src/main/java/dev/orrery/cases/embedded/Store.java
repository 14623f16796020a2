package dev.orrery.cases.embedded;

import java.util.Map;

/** A map that changes by transactions. */
interface Store {
  Map<Integer, String> read() throws Exception;

  /** Makes these changes all at once, and durably. An empty value removes its key. */
  void commit(Map<Integer, String> changes) throws Exception;

  /** Does what the store does now and then, such as a checkpoint. */
  void maintain() throws Exception;

  void close() throws Exception;
}
