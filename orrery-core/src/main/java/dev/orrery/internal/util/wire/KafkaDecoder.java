package dev.orrery.internal.util.wire;

import dev.orrery.trace.Decoder;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** Kafka's requests and answers by name, with the content of those that {@link KafkaApis} has. */
final class KafkaDecoder implements Decoder {
  private static final SignificanceRules RULES =
      new SignificanceRules(
          "(ApiVersions|Metadata|FindCoordinator|ListOffsets|\\w*Heartbeat|\\w*Telemetry\\w*|WriteTxnMarkers)\\b|Fetch("
              + " answer)?$|Fetch answer: [^\\[]*$",
          "\\w+ answer: .*(logs diverge|fenced$|\\b[A-Z]+_[A-Z_]+(;|$))|EndTxn: abort");

  private static final List<String> APIS =
      List.of(
          """
          Produce Fetch ListOffsets Metadata LeaderAndIsr StopReplica UpdateMetadata
          ControlledShutdown OffsetCommit OffsetFetch FindCoordinator JoinGroup Heartbeat LeaveGroup
          SyncGroup DescribeGroups ListGroups SaslHandshake ApiVersions CreateTopics DeleteTopics
          DeleteRecords InitProducerId OffsetForLeaderEpoch AddPartitionsToTxn AddOffsetsToTxn EndTxn
          WriteTxnMarkers TxnOffsetCommit DescribeAcls CreateAcls DeleteAcls DescribeConfigs
          AlterConfigs AlterReplicaLogDirs DescribeLogDirs SaslAuthenticate CreatePartitions
          CreateDelegationToken RenewDelegationToken ExpireDelegationToken DescribeDelegationToken
          DeleteGroups ElectLeaders IncrementalAlterConfigs AlterPartitionReassignments
          ListPartitionReassignments OffsetDelete DescribeClientQuotas AlterClientQuotas
          DescribeUserScramCredentials AlterUserScramCredentials Vote BeginQuorumEpoch EndQuorumEpoch
          DescribeQuorum AlterPartition UpdateFeatures Envelope FetchSnapshot DescribeCluster
          DescribeProducers BrokerRegistration BrokerHeartbeat UnregisterBroker DescribeTransactions
          ListTransactions AllocateProducerIds ConsumerGroupHeartbeat ConsumerGroupDescribe
          ControllerRegistration GetTelemetrySubscriptions PushTelemetry AssignReplicasToDirs
          ListConfigResources DescribeTopicPartitions
          """
              .split("\\s+"));

  private static final int HIGHEST_VERSION = 40;
  private static final int SHORTEST_HEADER = 10;

  private record Request(String name, int version) {}

  /** By correlation id. */
  private final Map<Integer, Request> open = new HashMap<>();

  private final Map<UUID, String> topics;
  private boolean recognised;

  /** Whether a replica fetches over this connection, as opposed to a consumer. */
  private boolean ofFollower;

  /** Creates one that shares with the run's others what it learns of the ids of topics. */
  KafkaDecoder(Map<UUID, String> topics) {
    this.topics = topics;
  }

  @Override
  public Significance significance(String words) {
    Significance significance = RULES.of(words);
    boolean replicates = ofFollower && words.startsWith("Fetch");
    return replicates && significance != Significance.SETBACK ? Significance.ROUTINE : significance;
  }

  @Override
  public String read(ByteBuffer bytes, boolean fromClient) {
    int length = bytes.getInt();
    Bytes.expect(fromClient ? length >= SHORTEST_HEADER : recognised && length >= Integer.BYTES);
    ByteBuffer message = Bytes.take(bytes, length);
    return fromClient ? request(message) : answer(message);
  }

  private String request(ByteBuffer message) {
    int key = message.getShort();
    int version = message.getShort();
    int correlation = message.getInt();
    int clientLength = message.getShort();
    Bytes.expect(version >= 0 && version <= HIGHEST_VERSION && clientLength <= message.remaining());
    String client = Bytes.text(Bytes.take(message, Math.max(0, clientLength))).orElse("");
    String name = key >= 0 && key < APIS.size() ? APIS.get(key) : "request " + key;
    Bytes.expect(
        recognised || name.equals("ApiVersions") || (APIS.contains(name) && !client.isBlank()));
    recognised = true;
    Request request = new Request(name, version);
    open.put(correlation, request);
    if (name.equals("Fetch") && !ofFollower) {
      ofFollower = !content(request, message.duplicate(), fetch -> KafkaApis::replica).isEmpty();
    }
    return name + content(request, message, KafkaApis.Api::request);
  }

  private String answer(ByteBuffer message) {
    Request request = open.remove(message.getInt());
    return request == null
        ? "an answer"
        : request.name + PacketText.ANSWER + content(request, message, KafkaApis.Api::answer);
  }

  private String content(
      Request request,
      ByteBuffer message,
      Function<KafkaApis.Api, Function<KafkaFields, String>> direction) {
    KafkaApis.Api api = KafkaApis.BY_NAME.get(request.name);
    if (api == null) {
      return "";
    }
    boolean flexible = request.version >= api.flexibleSince();
    String content =
        Bytes.detail(
            () ->
                direction
                    .apply(api)
                    .apply(new KafkaFields(message, request.version, flexible, topics)));
    return content.isEmpty() ? "" : ": " + content;
  }
}
