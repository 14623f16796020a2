package dev.orrery.internal.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.internal.util.values.Rng;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Holds the disk to plain models, on random operations. */
class DiskModelTest {
  private static final List<String> NAMES = List.of("a", "b", "c", "d/a", "d/b", "e/f/a");

  private final Storage storage = Disks.storage();
  private final NamedFiles disk = new NamedFiles(storage, false);

  @Property(tries = 200, seed = "1")
  void withoutFaultsItIsAMapOfArrays(@ForAll long seed) {
    Rng random = new Rng(seed);
    storage.restore(new Image());
    Map<String, byte[]> model = new TreeMap<>();
    for (int i = 0; i < 40; i++) {
      changeBoth(model, random);
      assertThat(Disks.files(storage.image())).isEqualTo(Disks.texts(model));
    }
    assertThat(Disks.after(storage.image(), bound -> 1)).isEqualTo(Disks.texts(model));
    model.keySet().forEach(disk::sync);
    random.shuffled(List.of("", "d", "e", "e/f")).stream()
        .filter(disk::exists)
        .forEach(disk::syncDirectory);
    assertThat(Disks.after(storage.image(), random)).isEqualTo(Disks.texts(model));
  }

  private void changeBoth(Map<String, byte[]> model, Rng random) {
    String name = random.pick(NAMES);
    byte[] old = model.getOrDefault(name, new byte[0]);
    byte[] bytes = filled(random.nextInt(900), 1 + random.nextInt(100));
    int at = random.nextInt(1200);
    switch (random.nextInt(model.containsKey(name) ? 7 : 3)) {
      case 0 -> {
        disk.write(name, bytes);
        model.put(name, bytes);
      }
      case 1 -> {
        disk.append(name, bytes);
        model.put(name, written(old, old.length, bytes));
      }
      case 2 -> {
        disk.write(name, at, bytes);
        model.put(name, written(old, at, bytes));
      }
      case 3 -> {
        disk.truncate(name, at);
        model.put(name, Arrays.copyOf(old, Math.min(at, old.length)));
      }
      case 4 -> {
        String other = random.pick(NAMES);
        disk.rename(name, other);
        model.put(other, model.remove(name));
      }
      case 5 -> {
        disk.delete(name);
        model.remove(name);
      }
      default -> disk.sync(name);
    }
  }

  /**
   * The model: each sector stops at any one of its versions, and the length may have gone ahead.
   */
  @Property(tries = 60, seed = "2")
  void aPowerLossLeavesExactlyTheMixturesOfSectors(@ForAll long seed) {
    Rng random = new Rng(seed);
    storage.restore(new Image());
    byte[] synced = filled(random.nextInt(700), 9);
    disk.write("log", synced);
    disk.sync("log");
    disk.syncDirectory("");
    List<byte[]> bytes = new ArrayList<>();
    List<Integer> offsets = new ArrayList<>();
    for (int i = 1; i <= 3; i++) {
      bytes.add(filled(1 + random.nextInt(600), i));
      offsets.add(random.nextInt(900));
      disk.write("log", offsets.get(i - 1), bytes.get(i - 1));
    }
    Set<Map<String, String>> expected = new HashSet<>();
    for (int versions = 0; versions < 64; versions++) {
      byte[] left = synced;
      for (int i = 0; i < 3; i++) {
        for (int sector = 0; sector < 3; sector++) {
          int from = Math.max(offsets.get(i), sector * 512);
          int to = Math.min(offsets.get(i) + bytes.get(i).length, sector * 512 + 512);
          boolean saved = i < ((versions >> (2 * sector)) & 3) && from < to;
          left = saved ? written(left, from, filled(to - from, i + 1)) : left;
        }
      }
      expected.add(Disks.texts(Map.of("log", left)));
      expected.add(Disks.texts(Map.of("log", Arrays.copyOf(left, disk.read("log").length))));
    }
    PowerLosses losses = PowerLosses.of(storage.image(), 200, seed);
    assertThat(losses.sampled()).isFalse();
    assertThat(losses.outcomes().stream().map(draws -> Disks.after(storage.image(), draws)))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Property(tries = 300, seed = "3")
  void renamesNeverLoseOrDoubleASyncedFile(@ForAll long seed) {
    Rng random = new Rng(seed);
    storage.restore(new Image());
    disk.write("a", "precious".getBytes(UTF_8));
    disk.sync("a");
    disk.syncDirectory("");
    String place = "a";
    for (int i = 0; i < 10; i++) {
      String name = random.pick(NAMES);
      String directory = random.pick(List.of("", "d", "e", "e/f"));
      int operation = name.equals(place) ? 3 : random.nextInt(4);
      if (operation == 0) {
        disk.rename(place, name);
        place = name;
      } else if (operation == 1) {
        disk.write(name, new byte[0]);
      } else if (operation == 2) {
        disk.delete(name);
      } else if (disk.exists(directory) && directory.contains("/") && disk.list("e/f").isEmpty()) {
        disk.delete(directory);
      } else if (disk.exists(directory) && random.nextBoolean()) {
        disk.syncDirectory(directory);
      }
    }
    for (int i = 0; i < 30; i++) {
      assertThat(Disks.after(storage.image(), random).values()).containsOnlyOnce("precious");
    }
  }

  private static byte[] filled(int length, int value) {
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, (byte) value);
    return bytes;
  }

  private static byte[] written(byte[] old, int at, byte[] bytes) {
    if (bytes.length == 0) {
      return old;
    }
    byte[] all = Arrays.copyOf(old, Math.max(old.length, at + bytes.length));
    System.arraycopy(bytes, 0, all, at, bytes.length);
    return all;
  }
}
