package dev.orrery.internal.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Choices;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Disks outside any world, and their files as text. */
final class Disks {
  private Disks() {}

  static Storage storage() {
    return new Storage(
        new Storage.Gate() {
          @Override
          public void crashPoint(Supplier<String> place) {}

          @Override
          public Choices choices() {
            return bound -> bound - 1;
          }

          @Override
          public long trueTime() {
            return 0;
          }
        });
  }

  static Map<String, String> after(Image image, Choices choices) {
    Image copy = image.copy();
    copy.losePower(choices);
    return files(copy);
  }

  static Map<String, String> after(Image image, List<Long> draws) {
    Iterator<Long> rest = draws.iterator();
    return after(image, bound -> rest.next());
  }

  static Map<String, String> files(Image image) {
    Map<String, byte[]> files = new TreeMap<>();
    for (FileNode file : image.files()) {
      byte[] bytes = new byte[(int) file.length()];
      file.peek(0, bytes, 0, bytes.length);
      assertThat(files.put(image.describe(file), bytes)).as("a second name").isNull();
    }
    return texts(files);
  }

  static Map<String, String> texts(Map<String, byte[]> files) {
    Map<String, String> texts = new TreeMap<>();
    files.forEach((name, bytes) -> texts.put(name, new String(bytes, StandardCharsets.ISO_8859_1)));
    return texts;
  }
}
