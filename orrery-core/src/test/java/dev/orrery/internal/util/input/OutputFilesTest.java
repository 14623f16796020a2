package dev.orrery.internal.util.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFilesTest {
  @TempDir Path folder;

  private Path save(String text, boolean replace) throws IOException {
    return OutputFiles.save(
        folder, "a", ".txt", file -> replace, out -> out.write(text.getBytes(UTF_8)));
  }

  @Test
  void aFailedWriteKeepsTheOldFileAndLeavesNoOther() throws IOException {
    Path file = save("old", false);
    OutputFiles.Content fillsTheDisk =
        out -> {
          out.write(new byte[100_000]);
          throw new IOException("No space left on device");
        };
    assertThatThrownBy(() -> OutputFiles.write(file, fillsTheDisk)).hasMessageContaining("space");
    assertThatThrownBy(() -> OutputFiles.save(folder, "a", ".txt", old -> true, fillsTheDisk))
        .hasMessageContaining("space");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("a.txt");
  }

  @Test
  void aTakenNameIsReplacedOnlyIfItMayBe() throws IOException {
    assertThat(save("first", false)).hasFileName("a.txt");
    assertThat(save("second", false)).hasFileName("a-2.txt").hasContent("second");
    assertThat(folder.resolve("a.txt")).hasContent("first");
    assertThat(save("third", true)).hasFileName("a.txt").hasContent("third");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a.txt", "a-2.txt");
  }

  @Test
  void aFolderOrALinkIsNeverReplaced() throws IOException {
    Files.createDirectory(folder.resolve("a.txt"));
    Files.createSymbolicLink(folder.resolve("a-2.txt"), folder.resolve("nowhere"));
    assertThat(save("text", true)).hasFileName("a-3.txt");
  }

  @Test
  void writersAtOnceGetNamesOfTheirOwn() throws Exception {
    List<Callable<Path>> writers = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      String text = "writer " + i;
      writers.add(() -> save(text, false));
    }
    ExecutorService pool = Executors.newFixedThreadPool(8);
    List<Future<Path>> files = pool.invokeAll(writers);
    pool.shutdown();
    for (int i = 0; i < files.size(); i++) {
      assertThat(files.get(i).get()).hasContent("writer " + i);
    }
  }

  @Test
  void aFolderIsCheckedWithoutBeingCreated() throws IOException {
    OutputFiles.requireWritable(folder.resolve("new/deeper"));
    assertThat(folder).isEmptyDirectory();
    Path file = save("text", false);
    for (Path bad : List.of(file, file.resolve("below"), folder.resolve("x".repeat(300)))) {
      assertThatThrownBy(() -> OutputFiles.requireWritable(bad))
          .isInstanceOf(BadInputException.class)
          .hasMessageStartingWith(bad + ": no file can be saved there");
    }
  }

  @Test
  void aSignalInMidWriteLeavesNothing() throws Exception {
    Process writer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                StuckWriter.class.getName(),
                folder.resolve("a.txt").toString())
            .start();
    try {
      assertThat(writer.inputReader(UTF_8).readLine()).isEqualTo("writing");
      assertThat(folder).isNotEmptyDirectory();
    } finally {
      writer.destroy();
      writer.waitFor();
    }
    assertThat(folder).isEmptyDirectory();
  }

  static final class StuckWriter {
    private StuckWriter() {}

    public static void main(String[] arguments) throws IOException {
      OutputFiles.write(
          Path.of(arguments[0]),
          out -> {
            System.out.println("writing");
            try {
              new CountDownLatch(1).await();
            } catch (InterruptedException e) {
              throw new IOException(e);
            }
          });
    }
  }
}
