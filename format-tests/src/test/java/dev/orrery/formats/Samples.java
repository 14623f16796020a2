package dev.orrery.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.orrery.BadInputException;
import dev.orrery.NodeId;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.check.cut.Cuts;
import dev.orrery.check.history.HistoryFile;
import dev.orrery.check.history.Linearizability;
import dev.orrery.check.internal.export.ShiVizLog;
import dev.orrery.check.internal.export.TlcLog;
import dev.orrery.check.itf.ItfTrace;
import dev.orrery.check.trace.EventLog;
import dev.orrery.codec.Codec;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import dev.orrery.examples.paxos.Paxos;
import dev.orrery.examples.snapshot.Ledger;
import dev.orrery.internal.campaign.CampaignReader;
import dev.orrery.internal.result.JavaExport;
import dev.orrery.internal.result.Note;
import dev.orrery.internal.util.wire.Pcap;
import dev.orrery.live.FrameReader;
import dev.orrery.protocols.Packet;
import dev.orrery.protocols.Reliable;
import dev.orrery.protocols.SnapshotStore;
import dev.orrery.report.Report;
import dev.orrery.run.Replay;
import dev.orrery.run.Shards;
import dev.orrery.run.Transcript;
import dev.orrery.suites.evaluate.Bundles;
import dev.orrery.trace.Trace;
import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Every sample. A reader goes on to use what it has parsed, since that is where a bad value hurts.
 */
final class Samples {
  /** A message with a field of each family of types that a codec reads. */
  record Parcel(
      String text,
      BigDecimal price,
      BigInteger big,
      double ratio,
      Duration after,
      Instant at,
      UUID id,
      TimeUnit unit,
      Map<NodeId, List<Long>> counts,
      SortedSet<String> tags,
      @Nullable Parcel next) {}

  private static final String MANIFEST = "MANIFEST.sha256";
  private static final Codec<Packet<Parcel>> PACKETS = Reliable.codec(Codec.of(Parcel.class));
  private static final SnapshotStore<Ledger.Vault, Ledger.Transfer> SNAPSHOTS =
      new SnapshotStore<>(Ledger.VAULTS, Ledger.TRANSFERS);

  static final List<Sample> ALL =
      List.of(
          new Sample(
              "v1/trace", Samples::replayed, "17 steps, VIOLATED at most one value is chosen"),
          new Sample("v1/trace-of-clients", Samples::exported, "35 steps, 0 events, [DONE]"),
          new Sample(
              "v1/trace-of-hosts",
              Samples::noted,
              "25 steps, 4 delays, 4 lines of output, breaks an order is charged once"),
          history(
              "v1/history",
              "history.jsonl",
              "cas-register",
              "orrery: [DONE, DONE, UNKNOWN, FAILED, DONE], PASSED"),
          new Sample("v1/events", Samples::events, "50 events, cuts PASSED"),
          new Sample(
              "v1/snapshot",
              Samples::snapshot,
              "bank-1.1.2: 1990 in vaults, 10 in flight",
              Samples::withChecksum),
          new Sample("v1/bundle", Samples::bundle, "records violated", Samples::withManifest),
          new Sample(
              "v1/frame",
              Samples::frame,
              "a sent Data[life=1, forLife=2, number=3, probe=false, message=Parcel[text=hello,"
                  + " price=1.25, big=12345678901234567890, ratio=0.5, after=PT1.5S,"
                  + " at=2026-01-01T00:00:00Z, id=00000000-0000-0000-0000-000000000001,"
                  + " unit=SECONDS, counts={a=[1, 2]}, tags=[x], next=null]]"),
          new Sample(
              "v1/campaign",
              folder -> CampaignReader.read(folder.resolve("paxos.campaign")),
              "paxos: 100 runs, 1 causes"),
          new Sample("v1/shards", Samples::merged, "PASSED, 150 runs, hash b048777e135ae025"),
          history(
              "foreign/jepsen-edn",
              "history.edn",
              "cas-register",
              "jepsen-edn: [DONE, DONE, UNKNOWN, FAILED, DONE], PASSED"),
          history(
              "foreign/jepsen-json",
              "history.json",
              "multi-register",
              "jepsen-json: [DONE, DONE, DONE], VIOLATED"),
          history(
              "foreign/porcupine-log",
              "history.log",
              "cas-register",
              "porcupine-log: [DONE, DONE, UNKNOWN, DONE, DONE], PASSED"),
          history(
              "foreign/porcupine-kv",
              "history.txt",
              "kv",
              "porcupine-kv: [DONE, DONE, DONE, DONE], PASSED"),
          new Sample("foreign/itf", Samples::itf, "2 states of [lock, queue, tokens]"),
          Sample.ofEachFile(
              "v1/traces-with-schedules",
              Samples::reported,
              """
              packets.jsonl: 26 steps, 14 packets, breaks an order is charged once
              threads.jsonl: 1 steps, 0 packets, breaks both deposits count
              """),
          Sample.ofEachFile(
              "foreign/transactions",
              Histories::check,
              """
              list-append.edn: jepsen-edn, 5 operations, PASSED
              rw-register.jsonl: orrery, 5 operations, VIOLATED
              """),
          Sample.ofEachFile(
              "foreign/workloads",
              Histories::check,
              """
              bank.edn: jepsen-edn, 4 operations, PASSED
              counter-bounds.edn: jepsen-edn, 5 operations, PASSED
              log.edn: jepsen-edn, 4 operations, PASSED
              log.jsonl: orrery, 7 operations, PASSED
              log.queue.jsonl: orrery, 5 operations, PASSED
              set-contents.edn: jepsen-edn, 4 operations, VIOLATED
              unique-ids.jsonl: orrery, 4 operations, VIOLATED
              """),
          Sample.ofEachFile(
              "foreign/logged-histories",
              Histories::check,
              """
              cas-register.txt: jepsen-log, 4 operations, PASSED
              kv.jsonl: orrery, 3 operations, PASSED
              queue.jsonl: jepsen-json, 2 operations, PASSED
              register.log: jepsen-log, 2 operations, PASSED
              """),
          Sample.ofEachFile(
              "wire/tcp",
              Traffic::connection,
              """
              election: 2 packets, the last LEADING, votes for 3 with zxid 0x10
              grpc: 9 packets, the last stream 3: reset, CANCEL
              http: 6 packets, the last 200 OK 2 bytes
              json-lines: 2 packets, the last {}
              kafka: 6 packets, the last Fetch answer: t-0 ["orders"], high watermark 7
              postgres: 12 packets, the last part of an exchange
              redis: 4 packets, the last ERR no
              zab: 5 packets, the last ACK 0x6
              zookeeper: 7 packets, the last delete answer: NoNode
              """),
          Sample.ofEachFile(
              "wire/dns",
              Traffic::dnsQuery,
              """
              address: code 0, 1 answers
              name: code 0, 1 answers
              unknown: code 3, 0 answers
              """),
          Sample.ofEachFile(
              "wire/server-sent-events",
              Traffic::eventStream,
              """
              stream: {"id":1,|"result":{}}, last
              """),
          Sample.ofEachFile(
              "wire/maelstrom",
              Traffic::maelstromNode,
              """
              broadcast: keeps to the protocol
              echo: keeps to the protocol
              g-set: keeps to the protocol
              kafka: keeps to the protocol
              lin-kv: keeps to the protocol
              pn-counter: keeps to the protocol
              txn-list-append: keeps to the protocol
              unique-ids: keeps to the protocol
              """));

  private Samples() {}

  private static String replayed(Path folder) {
    Trace trace = TraceFile.read(folder.resolve("trace.jsonl"));
    JavaExport.source(trace, "Counterexample");
    Result result = Replay.strict(Subject.of("paxos", Paxos::define), trace);
    if (result.verdict() == Verdict.ERROR) {
      throw new AssertionError(result.text());
    }
    return "%d steps, %s %s".formatted(trace.entries().size(), result.verdict(), result.property());
  }

  private static String exported(Path folder) {
    Path file = folder.resolve("trace.jsonl");
    Trace trace = TraceFile.read(file);
    Transcript.of(trace);
    try {
      ShiVizLog.write(trace, Writer.nullWriter());
      TlcLog.writeSteps(trace, Writer.nullWriter());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "%d steps, %d events, %s"
        .formatted(
            trace.entries().size(),
            EventLog.of(trace).size(),
            endings(HistoryFile.read(file).history()));
  }

  private static String noted(Path folder) {
    Trace trace = TraceFile.read(folder.resolve("trace.jsonl"));
    Transcript.of(trace);
    List<Note> notes = trace.entries().stream().flatMap(entry -> Note.of(entry).stream()).toList();
    return "%d steps, %d delays, %d lines of output, breaks %s"
        .formatted(
            trace.entries().size(),
            notes.stream().filter(Note.Delay.class::isInstance).count(),
            notes.stream().filter(Note.Output.class::isInstance).count(),
            trace.outcome().property());
  }

  private static String reported(Path file) {
    Trace trace = TraceFile.read(file);
    Transcript.of(trace);
    try {
      Pcap.write(trace, OutputStream.nullOutputStream());
      Report.of(trace).write(Path.of("target", "fuzz", "report.html"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "%d steps, %d packets, breaks %s"
        .formatted(
            trace.entries().size(),
            trace.entries().stream().flatMap(entry -> entry.sent().stream()).count(),
            trace.outcome().property());
  }

  private static Sample history(String name, String file, String model, String meaning) {
    return new Sample(
        name,
        folder -> {
          HistoryFile read = HistoryFile.read(folder.resolve(file));
          Finding finding = Linearizability.of(read.model(model)).check(read.history());
          return "%s: %s, %s".formatted(read.format(), endings(read.history()), finding.kind());
        },
        meaning);
  }

  private static List<History.Ending> endings(History history) {
    return history.entries().stream().map(History.Entry::ending).toList();
  }

  private static String events(Path folder) {
    List<Path> logs =
        Stream.of(1, 2, 3).map(bank -> folder.resolve("bank-" + bank + ".events.jsonl")).toList();
    return "%d events, cuts %s"
        .formatted(EventLog.read(logs).size(), Cuts.exact().check(folder).kind());
  }

  private static String snapshot(Path folder) {
    var snapshot = SNAPSHOTS.read(folder.resolve("1-2.jsonl"));
    return "%s: %d in vaults, %d in flight"
        .formatted(
            snapshot.id(),
            snapshot.states().stream().mapToLong(Ledger.Vault::balance).sum(),
            snapshot.inFlight().stream().mapToLong(Ledger.Transfer::amount).sum());
  }

  private static SortedMap<String, String> withChecksum(SortedMap<String, String> files) {
    files.replaceAll(
        (_, text) -> {
          CRC32C crc = new CRC32C();
          crc.update(text.substring(text.indexOf('\n') + 1).strip().getBytes(ISO_8859_1));
          return text.replaceFirst("\"[0-9a-f]{8}\"", "\"%08x\"".formatted(crc.getValue()));
        });
    return files;
  }

  private static String bundle(Path folder) {
    Result result = Bundles.check(folder);
    if (result.verdict() != Verdict.PASSED) {
      // A verdict is how a damaged bundle is refused. It shows the line that differs in full.
      throw new BadInputException("%s: %.200s".formatted(result.property(), result.reason()));
    }
    return "records " + result.figures().path("recorded").asText();
  }

  private static SortedMap<String, String> withManifest(SortedMap<String, String> files) {
    files.remove(MANIFEST);
    StringBuilder manifest = new StringBuilder();
    files.forEach(
        (name, text) -> manifest.append(sha256(text)).append("  ").append(name).append('\n'));
    files.put(MANIFEST, manifest.toString());
    return files;
  }

  private static String sha256(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(ISO_8859_1)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String frame(Path folder) {
    try {
      return FrameReader.read(Files.readAllBytes(folder.resolve("frame.bin")), PACKETS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String merged(Path folder) {
    Result result = Shards.merge(List.of(folder), _ -> {}).getLast();
    return "%s, %s runs, hash %s"
        .formatted(result.verdict(), result.figures().path("runs"), result.hash());
  }

  private static String itf(Path folder) {
    ItfTrace trace = ItfTrace.read(folder.resolve("lock.itf.json"));
    return trace.size() + " states of " + trace.variables();
  }
}
