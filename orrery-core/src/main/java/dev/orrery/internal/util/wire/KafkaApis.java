package dev.orrery.internal.util.wire;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The content of the Kafka messages that tell where records go, how far they have been read, and
 * who leads.
 */
final class KafkaApis {
  /** How to read one kind of request, and its answer. */
  record Api(
      int flexibleSince,
      Function<KafkaFields, String> request,
      Function<KafkaFields, String> answer) {}

  static final Map<String, Api> BY_NAME =
      Map.ofEntries(
          api("Produce", 9, KafkaApis::produce, KafkaApis::produced),
          api("Fetch", 12, KafkaApis::fetch, KafkaApis::fetched),
          api("Metadata", 9, in -> "", KafkaApis::metadata),
          api("OffsetCommit", 8, KafkaApis::commit, in -> ""),
          api("TxnOffsetCommit", 3, KafkaApis::commitInTransaction, in -> ""),
          api("OffsetFetch", 6, in -> "", KafkaApis::committed),
          api("EndTxn", 3, KafkaApis::endTransaction, KafkaApis::errorAfterThrottle),
          api("OffsetForLeaderEpoch", 4, in -> "", KafkaApis::epochEnd),
          api("Vote", 0, KafkaApis::vote, KafkaApis::voted),
          api("BeginQuorumEpoch", 1, KafkaApis::beginEpoch, KafkaFields::error),
          api("AlterPartition", 0, KafkaApis::alterPartition, in -> ""),
          api("BrokerHeartbeat", 0, in -> "", KafkaApis::heartbeat));

  private static final int UUID = 16;
  private static final int NEVER = Integer.MAX_VALUE;

  private KafkaApis() {}

  private static Map.Entry<String, Api> api(
      String name,
      int flexibleSince,
      Function<KafkaFields, String> request,
      Function<KafkaFields, String> answer) {
    return Map.entry(name, new Api(flexibleSince, request, answer));
  }

  private static String produce(KafkaFields in) {
    in.skipString(3);
    int acks = in.bytes.getShort();
    in.skip(Integer.BYTES, 0);
    return partitions(in, 13, () -> in.ended(in.records())) + ", acks=" + (acks < 0 ? "all" : acks);
  }

  private static String produced(KafkaFields in) {
    return partitions(
        in,
        13,
        () -> {
          String placed = unless(in.error(), "at offset " + in.bytes.getLong());
          in.skip(Long.BYTES, 2);
          in.skip(Long.BYTES, 5);
          for (long errors = in.since(8) ? in.count() : 0; errors > 0; errors--) {
            in.skip(Integer.BYTES, 0);
            in.ended(in.string());
          }
          in.skipString(8);
          return in.ended(placed);
        });
  }

  private static String fetch(KafkaFields in) {
    // The replica's id, until it became a tagged field; then the limits and the session.
    in.skip(in.since(15) ? 0 : Integer.BYTES, 0);
    in.skip(2 * Integer.BYTES, 0);
    in.skip(Integer.BYTES, 3);
    in.skip(Byte.BYTES, 4);
    in.skip(2 * Integer.BYTES, 7);
    return partitions(
        in,
        13,
        () -> {
          in.skip(Integer.BYTES, 9);
          long offset = in.bytes.getLong();
          in.skip(Integer.BYTES, 12);
          in.skip(Long.BYTES, 5);
          in.skip(Integer.BYTES, 0);
          return in.ended("from offset " + offset);
        });
  }

  /** The id of the replica that sends a Fetch; empty if a consumer does. */
  static String replica(KafkaFields in) {
    int id = in.since(15) ? taggedReplica(in) : in.bytes.getInt();
    return id < 0 ? "" : Integer.toString(id);
  }

  private static int taggedReplica(KafkaFields in) {
    if (!fetch(in).isEmpty()) {
      in.tags();
    }
    for (long forgotten = in.count(); forgotten > 0; forgotten--) {
      in.skip(UUID, 0);
      Bytes.take(in.bytes, in.count() * Integer.BYTES);
      in.tags();
    }
    in.string();
    ByteBuffer state = in.tags().get(1L);
    return state == null ? -1 : state.getInt();
  }

  private static String fetched(KafkaFields in) {
    in.skip(Integer.BYTES, 1);
    String error = in.since(7) ? in.error() : "";
    in.skip(Integer.BYTES, 7);
    return unless(error, partitions(in, 13, () -> fetchedPartition(in)));
  }

  private static String fetchedPartition(KafkaFields in) {
    String error = in.error();
    long highWatermark = in.bytes.getLong();
    in.skip(Long.BYTES, 4);
    in.skip(Long.BYTES, 5);
    for (long aborted = in.since(4) ? in.count() : 0; aborted > 0; aborted--) {
      in.skip(2 * Long.BYTES, 0);
      in.tags();
    }
    in.skip(Integer.BYTES, 11);
    String records = in.records();
    ByteBuffer diverging = in.tags().get(0L);
    return diverging != null
        ? "logs diverge: epoch " + diverging.getInt() + " ends at offset " + diverging.getLong()
        : unless(error, records + ", high watermark " + highWatermark);
  }

  private static String metadata(KafkaFields in) {
    Bytes.expect(in.since(2));
    in.skip(Integer.BYTES, 3);
    for (long brokers = in.count(); brokers > 0; brokers--) {
      in.skip(Integer.BYTES, 0);
      in.string();
      in.skip(Integer.BYTES, 0);
      in.ended(in.string());
    }
    in.string();
    in.skip(Integer.BYTES, 0);
    return Bytes.some(in.array(() -> topicMetadata(in)), "; ");
  }

  private static String topicMetadata(KafkaFields in) {
    String error = in.error();
    String topic = in.string();
    if (in.since(10)) {
      in.learnId(topic);
    }
    in.skip(Byte.BYTES, 0);
    List<String> partitions =
        in.array(
            () -> {
              in.error();
              String leader = topic + "-" + in.bytes.getInt() + " is led by " + in.bytes.getInt();
              in.skip(Integer.BYTES, 7);
              brokers(in, false);
              List<String> inSync = brokers(in, false);
              if (in.since(5)) {
                brokers(in, false);
              }
              return in.ended(leader + ", in sync " + inSync);
            });
    in.skip(Integer.BYTES, 8);
    return in.ended(error.isEmpty() ? Bytes.some(partitions, "; ") : topic + " " + error);
  }

  private static String commit(KafkaFields in) {
    Bytes.expect(in.since(2));
    in.string();
    in.skip(Integer.BYTES, 0);
    in.string();
    in.skipString(7);
    in.skip(in.since(5) ? 0 : Long.BYTES, 0);
    return partitions(in, 10, () -> in.ended(offset(in, 6)));
  }

  private static String commitInTransaction(KafkaFields in) {
    in.string();
    in.string();
    in.skip(Long.BYTES + Short.BYTES, 0);
    in.skip(Integer.BYTES, 3);
    in.skipString(3);
    in.skipString(3);
    return partitions(in, 6, () -> in.ended(offset(in, 2)));
  }

  /** Since version 8 it can be of several groups, of which the first is shown. */
  private static String committed(KafkaFields in) {
    in.skip(Integer.BYTES, 3);
    Bytes.expect(!in.since(8) || in.count() > 0);
    in.skipString(8);
    return partitions(
        in,
        10,
        () -> {
          String offset = offset(in, 5);
          return in.ended(unless(in.error(), offset));
        });
  }

  /** A group's offset, with the leader's epoch and the user's remark that follow it. */
  private static String offset(KafkaFields in, int epochSince) {
    long offset = in.bytes.getLong();
    in.skip(Integer.BYTES, epochSince);
    in.string();
    return offset < 0 ? "has no committed offset" : "offset " + offset;
  }

  private static String endTransaction(KafkaFields in) {
    in.string();
    in.skip(Long.BYTES + Short.BYTES, 0);
    return in.bytes.get() != 0 ? "commit" : "abort";
  }

  private static String errorAfterThrottle(KafkaFields in) {
    in.skip(Integer.BYTES, 0);
    return in.error();
  }

  private static String epochEnd(KafkaFields in) {
    in.skip(Integer.BYTES, 2);
    Bytes.expect(in.since(1) && in.count() > 0);
    String topic = in.string();
    Bytes.expect(in.count() > 0);
    String error = in.error();
    String partition = topic + "-" + in.bytes.getInt() + " ";
    return partition
        + unless(error, "epoch " + in.bytes.getInt() + " ends at offset " + in.bytes.getLong());
  }

  private static String vote(KafkaFields in) {
    in.string();
    in.skip(Integer.BYTES, 1);
    return partitions(
        in, NEVER, () -> "epoch " + in.bytes.getInt() + ", candidate " + in.bytes.getInt());
  }

  private static String voted(KafkaFields in) {
    String error = in.error();
    Supplier<String> decision =
        () -> {
          String refused = in.error();
          in.skip(2 * Integer.BYTES, 0);
          return unless(refused, in.bytes.get() != 0 ? "granted" : "refused");
        };
    return unless(error, partitions(in, NEVER, decision));
  }

  private static String beginEpoch(KafkaFields in) {
    in.string();
    in.skip(Integer.BYTES, 1);
    return partitions(
        in,
        NEVER,
        () -> {
          in.skip(UUID, 1);
          return "is led by " + in.bytes.getInt() + " in epoch " + in.bytes.getInt();
        });
  }

  private static String alterPartition(KafkaFields in) {
    in.skip(Integer.BYTES + Long.BYTES, 0);
    return partitions(
        in,
        2,
        () -> {
          String change = "epoch " + in.bytes.getInt() + ", in sync " + brokers(in, in.since(3));
          in.skip(Byte.BYTES, 1);
          in.skip(Integer.BYTES, 0);
          return in.ended(change);
        });
  }

  private static String heartbeat(KafkaFields in) {
    String error = errorAfterThrottle(in);
    in.skip(Byte.BYTES, 0);
    return unless(error, in.bytes.get() != 0 ? "fenced" : "");
  }

  private static List<String> brokers(KafkaFields in, boolean withEpochs) {
    return in.array(
        () -> {
          String id = Integer.toString(in.bytes.getInt());
          if (withEpochs) {
            in.skip(Long.BYTES, 0);
            in.tags();
          }
          return id;
        });
  }

  /**
   * Reads an array of topics, each with an array of partitions that start with a number.
   *
   * @param content reads the rest of a partition; of the last, it may leave some
   */
  private static String partitions(KafkaFields in, int idsSince, Supplier<String> content) {
    List<String> all = new ArrayList<>();
    for (long topics = in.count(); topics > 0; topics--) {
      String topic = in.topic(idsSince);
      all.addAll(in.array(() -> topic + in.bytes.getInt() + " " + content.get()));
      if (topics > 1) {
        in.tags();
      }
    }
    return Bytes.some(all, "; ");
  }

  private static String unless(String error, String content) {
    return error.isEmpty() ? content : error;
  }
}
