package dev.orrery.protocols;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.NodeId;
import dev.orrery.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotStoreTest {
  private static final String BODY =
      "{\"id\":{\"initiator\":\"a\",\"life\":1,\"number\":1},\"parts\":{\"a\":{\"state\":{\"balls\":[{\"number\":7}]},\"inFlight\":{}}}}";

  @TempDir Path folder;

  private static String stored() {
    NodeId id = new NodeId("a");
    List<String> text = new ArrayList<>();
    Drive.assertScenarioPasses(
        world -> {
          var settings = SnapshotSettings.of(Topology.complete(List.of(id)), Juggler.STORE);
          var node = world.node("a", () -> new Snapshots<>(new Juggler(7, 1), settings));
          Script script = world.script();
          script.startAll();
          script.call(node, "snapshot", Snapshots.action(Juggler::takeSnapshot));
          text.add(
              new String(node.disk().read(SnapshotStore.fileOf(new SnapshotId(id, 1, 1))), UTF_8));
        });
    return text.get(0);
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("1-1.jsonl"), text);
  }

  @Test
  void theFormatIsAHeaderAndOneLineHoweverItsLinesEnd() throws IOException {
    String text = stored();
    assertThat(text)
        .startsWith("{\"format\":\"orrery-snapshot\",\"version\":1,\"crc32c\":\"")
        .endsWith("\n" + BODY + "\n");
    assertThat(Juggler.ballsIn(Juggler.STORE.read(file("\uFEFF" + text.replace("\n", "\r\n\r\n")))))
        .containsExactly(7);
  }

  @Test
  void aFileThatIsDamagedOrForeignIsRefused() throws IOException {
    String text = stored();
    Map<String, String> causes =
        Map.of(
            text.replace(":7}", ":8}"),
            "damaged",
            text.substring(0, text.length() - 5),
            "damaged",
            text.replace("\"version\":1", "\"version\":2"),
            "version 2",
            "",
            "not a snapshot",
            "hello",
            "not a snapshot");
    for (Map.Entry<String, String> bad : causes.entrySet()) {
      Path file = file(bad.getKey());
      assertThatThrownBy(() -> Juggler.STORE.read(file))
          .isInstanceOf(BadInputException.class)
          .hasMessageStartingWith(file + ":")
          .hasMessageContaining(bad.getValue());
    }
    Path good = file(text);
    assertThatThrownBy(() -> new SnapshotStore<>(Juggler.BALLS, Juggler.BALLS).read(good))
        .hasMessageContaining("holds other types");
  }
}
