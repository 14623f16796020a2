package dev.orrery.internal.util.wire;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/** Reads the fields of one of Kafka's messages, in the layout of its version. */
final class KafkaFields {
  private static final Map<Integer, String> ERRORS =
      Map.ofEntries(
          Map.entry(-1, "UNKNOWN_SERVER_ERROR"),
          Map.entry(1, "OFFSET_OUT_OF_RANGE"),
          Map.entry(2, "CORRUPT_MESSAGE"),
          Map.entry(3, "UNKNOWN_TOPIC_OR_PARTITION"),
          Map.entry(5, "LEADER_NOT_AVAILABLE"),
          Map.entry(6, "NOT_LEADER_OR_FOLLOWER"),
          Map.entry(7, "REQUEST_TIMED_OUT"),
          Map.entry(19, "NOT_ENOUGH_REPLICAS"),
          Map.entry(20, "NOT_ENOUGH_REPLICAS_AFTER_APPEND"),
          Map.entry(41, "NOT_CONTROLLER"),
          Map.entry(45, "OUT_OF_ORDER_SEQUENCE_NUMBER"),
          Map.entry(46, "DUPLICATE_SEQUENCE_NUMBER"),
          Map.entry(47, "INVALID_PRODUCER_EPOCH"),
          Map.entry(56, "KAFKA_STORAGE_ERROR"),
          Map.entry(70, "FETCH_SESSION_ID_NOT_FOUND"),
          Map.entry(71, "INVALID_FETCH_SESSION_EPOCH"),
          Map.entry(74, "FENCED_LEADER_EPOCH"),
          Map.entry(75, "UNKNOWN_LEADER_EPOCH"),
          Map.entry(77, "STALE_BROKER_EPOCH"),
          Map.entry(100, "UNKNOWN_TOPIC_ID"),
          Map.entry(106, "FETCH_SESSION_TOPIC_ID_ERROR"));

  private static final UUID METADATA_TOPIC = new UUID(0, 1);
  private static final int CONTROL_BATCH = 0x20;
  private static final int COMPRESSION = 0x7;

  /** The bytes of a batch between its attributes and its count of records. */
  private static final int BATCH_HEADER = 34;

  final ByteBuffer bytes;
  private final int version;
  private final boolean flexible;
  private final Map<UUID, String> topics;

  /**
   * Starts at the end of a header's fixed fields.
   *
   * @param flexible whether lengths are compact and structures end with tagged fields
   * @param topics the names that have been learnt for ids
   */
  KafkaFields(ByteBuffer bytes, int version, boolean flexible, Map<UUID, String> topics) {
    this.topics = topics;
    this.bytes = bytes;
    this.version = version;
    this.flexible = flexible;
    tags();
  }

  boolean since(int first) {
    return version >= first;
  }

  /** Passes a field of so many bytes, if this version has it. */
  void skip(int length, int since) {
    Bytes.take(bytes, since(since) ? length : 0);
  }

  String string() {
    long length = flexible ? Bytes.varint(bytes) - 1 : bytes.getShort();
    return Bytes.string(Bytes.take(bytes, Math.max(0, length)));
  }

  void skipString(int since) {
    if (since(since)) {
      string();
    }
  }

  /** Passes the end of a structure, and returns the words for it. */
  String ended(String words) {
    tags();
    return words;
  }

  void learnId(String topic) {
    topics.put(new UUID(bytes.getLong(), bytes.getLong()), topic);
  }

  /** The length of an array. A null one is taken as empty. */
  long count() {
    return Math.max(0, flexible ? Bytes.varint(bytes) - 1 : bytes.getInt());
  }

  List<String> array(Supplier<String> element) {
    List<String> elements = new ArrayList<>();
    for (long i = count(); i > 0; i--) {
      elements.add(element.get());
    }
    return elements;
  }

  /** The tagged fields at the end of a structure. */
  Map<Long, ByteBuffer> tags() {
    Map<Long, ByteBuffer> tags = new HashMap<>();
    for (long i = flexible ? Bytes.varint(bytes) : 0; i > 0; i--) {
      tags.put(Bytes.varint(bytes), Bytes.take(bytes, Bytes.varint(bytes)));
    }
    return tags;
  }

  /** The name of an error; empty if there is none. */
  String error() {
    int code = bytes.getShort();
    return code == 0 ? "" : ERRORS.getOrDefault(code, "error " + code);
  }

  /** What goes before a partition's number. From some version on there is only the topic's id. */
  String topic(int idsSince) {
    if (!since(idsSince)) {
      return string() + "-";
    }
    UUID id = new UUID(bytes.getLong(), bytes.getLong());
    String name = id.equals(METADATA_TOPIC) ? "__cluster_metadata" : topics.get(id);
    return name == null ? "partition " : name + "-";
  }

  /** Batches of records, by their values where those can be read. */
  String records() {
    ByteBuffer batches = Bytes.take(bytes, count());
    List<String> values = new ArrayList<>();
    while (batches.remaining() > Long.BYTES + Integer.BYTES) {
      batches.getLong();
      int length = batches.getInt();
      if (length > batches.remaining()) {
        // A broker cuts the last batch off where the fetch is full.
        break;
      }
      addValues(Bytes.take(batches, length), values);
    }
    return values.isEmpty() ? "no records" : "[" + Bytes.some(values, ", ") + "]";
  }

  private static void addValues(ByteBuffer batch, List<String> values) {
    batch.getInt();
    Bytes.expect(batch.get() == 2);
    batch.getInt();
    int attributes = batch.getShort();
    Bytes.take(batch, BATCH_HEADER);
    int count = batch.getInt();
    if ((attributes & (CONTROL_BATCH | COMPRESSION)) != 0) {
      values.add((attributes & CONTROL_BATCH) != 0 ? "a marker" : count + " compressed");
      return;
    }
    for (int i = 0; i < count; i++) {
      ByteBuffer record = sized(batch);
      record.get();
      Bytes.varint(record);
      Bytes.varint(record);
      sized(record);
      ByteBuffer value = sized(record);
      values.add(Bytes.text(value).isPresent() ? Bytes.show(value) : Bytes.size(value.limit()));
    }
  }

  /** Bytes after a length in zigzag form. */
  private static ByteBuffer sized(ByteBuffer bytes) {
    long zigzag = Bytes.varint(bytes);
    return Bytes.take(bytes, (zigzag & 1) == 0 ? zigzag >>> 1 : 0);
  }
}
