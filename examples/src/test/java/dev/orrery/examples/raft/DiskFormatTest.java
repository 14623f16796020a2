package dev.orrery.examples.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.NodeId;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DiskFormatTest {
  @Provide
  Arbitrary<List<LogEntry>> logs() {
    Arbitrary<List<NodeId>> nodes =
        Arbitraries.strings().ofMinLength(1).ofMaxLength(3).map(NodeId::new).list().ofMaxSize(3);
    Arbitrary<byte[]> bytes = Arbitraries.bytes().array(byte[].class).ofMaxSize(12);
    return Combinators.combine(
            Arbitraries.integers().between(0, 3), Arbitraries.integers(), bytes, nodes)
        .<LogEntry>as(
            (kind, term, payload, ids) ->
                switch (kind) {
                  case 0 -> new LogEntry.Data(term, Payload.of(payload));
                  case 1 -> new LogEntry.Signature(term);
                  case 2 -> new LogEntry.Reconfiguration(term, ids);
                  default -> new LogEntry.Cleanup(term, ids);
                })
        .list()
        .ofMaxSize(6);
  }

  @Property(seed = "1", tries = 100)
  void aLogCutOrDamagedAnywhereKeepsTheWholeEntriesBefore(@ForAll("logs") List<LogEntry> entries) {
    byte[] file = DiskFormat.encode(entries);
    assertThat(DiskFormat.decodeLog(file).entries()).isEqualTo(entries);

    int whole = 0;
    for (int at = 0; at < file.length; at++) {
      if (DiskFormat.encode(entries.subList(0, whole + 1)).length == at) {
        whole++;
      }
      byte[] damaged = file.clone();
      damaged[at] ^= 0x10;
      assertThat(DiskFormat.decodeLog(Arrays.copyOf(file, at)).entries())
          .isEqualTo(entries.subList(0, whole));
      assertThat(DiskFormat.decodeLog(damaged).entries()).isEqualTo(entries.subList(0, whole));
    }
  }
}
