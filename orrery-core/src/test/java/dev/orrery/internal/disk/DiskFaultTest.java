package dev.orrery.internal.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.trace.Step.DiskFault.Trouble;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DiskFaultTest {
  private final Storage storage = Disks.storage();
  private final NamedFiles disk = new NamedFiles(storage, false);

  private List<Map<String, String>> outcomes() {
    return PowerLosses.of(storage.image(), 100, 1).outcomes().stream()
        .map(draws -> Disks.after(storage.image(), draws))
        .toList();
  }

  private void save(String name, String text) {
    disk.write(name, text.getBytes(UTF_8));
    disk.sync(name);
    disk.syncDirectory("");
  }

  @Test
  void aFileIsSafeOnlyOnceItAndEveryDirectoryAboveItAreSynced() {
    byte[] content = "x".getBytes(UTF_8);
    disk.write("d/f", content);
    assertThat(disk.holds("d/f", content)).isTrue();
    assertThat(outcomes()).contains(Map.of(), Map.of("d/f", ""), Map.of("d/f", "\0"));
    disk.sync("d/f");
    disk.syncDirectory("d");
    assertThat(outcomes()).containsExactly(Map.of(), Map.of("d/f", "x"));
    assertThat(disk.holdsDurably("d/f", content)).isFalse();
    disk.syncDirectory("");
    assertThat(outcomes()).containsExactly(Map.of("d/f", "x"));
    assertThat(disk.holdsDurably("d/f", content)).isTrue();
  }

  @Test
  void replacingByRenameIsAtomicOnlyIfTheNewFileWasSynced() {
    save("f", "old");
    disk.write("new", "new".getBytes(UTF_8));
    disk.rename("new", "f");
    assertThat(outcomes().stream().map(files -> files.get("f"))).contains("old", "new", "");
    disk.sync("f");
    assertThat(outcomes().stream().map(files -> files.get("f"))).containsOnly("old", "new");
  }

  @Test
  void manyOutcomesAreSampledWithBothExtremes() {
    save("f", "");
    String text = "x".repeat(512 * 12);
    disk.append("f", text.getBytes(UTF_8));
    PowerLosses losses = PowerLosses.of(storage.image(), 10, 1);
    assertThat(losses.sampled()).isTrue();
    assertThat(losses.outcomes().stream().map(draws -> Disks.after(storage.image(), draws)))
        .hasSize(10)
        .doesNotHaveDuplicates()
        .startsWith(Map.of("f", ""), Map.of("f", text));
  }

  @Test
  void aSyncAfterAFailedOneDoesNotSaveTheWrites() {
    save("f", "old");
    disk.write("f", 0, "new".getBytes(UTF_8));
    storage.suffer(Trouble.SYNC_FAILURE, bound -> 0);
    assertThatThrownBy(() -> disk.sync("f")).isInstanceOf(UncheckedIOException.class);
    disk.sync("f");
    assertThat(disk.read("f")).asString(UTF_8).isEqualTo("new");
    assertThat(outcomes()).containsExactly(Map.of("f", "old"));
  }

  @Test
  void aFullDiskTakesPartOfAWriteAndStillOverwrites() {
    save("f", "old");
    storage.suffer(Trouble.FULL, bound -> 0);
    assertThatThrownBy(() -> disk.append("f", new byte[1000])).hasMessageContaining("No space");
    assertThatThrownBy(() -> disk.write("g", new byte[1])).hasMessageContaining("No space");
    assertThat(disk.read("f")).hasSize(512);
    disk.write("f", 0, new byte[512]);
    storage.suffer(Trouble.NOT_FULL, bound -> 0);
    disk.append("f", new byte[1000]);
    assertThat(disk.read("f")).hasSize(1512);
  }

  @Test
  void anErrorStrikesOneOperationAndSparesProperties() {
    save("f", "old");
    storage.suffer(Trouble.IO_ERROR, bound -> 0);
    assertThat(new NamedFiles(storage, true).read("f")).hasSize(3);
    assertThatThrownBy(() -> disk.read("f")).hasMessageContaining("Input/output error");
    assertThat(disk.read("f")).hasSize(3);
  }

  @Test
  void aFlippedBitIsSilentAndLasts() {
    save("f", "aaa");
    storage.suffer(Trouble.BIT_FLIP, bound -> bound == 1 ? 0 : 9);
    assertThat(disk.read("f")).asString(UTF_8).isEqualTo("aca");
    assertThat(outcomes()).containsExactly(Map.of("f", "aca"));
  }
}
