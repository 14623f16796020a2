package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** That the project builds and its tests run is checked by {@code tools/check-install}. */
class InitCommandTest {
  @TempDir Path folder;
  private final StringWriter err = new StringWriter();

  private int init(Path where) {
    return Main.run(
        new PrintWriter(new StringWriter()), new PrintWriter(err), "init", where.toString());
  }

  private static List<String> files(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile)
          .map(file -> root.relativize(file).toString())
          .toList();
    }
  }

  @Test
  void writesTheWholeStarterAtThisVersion() throws IOException {
    Path project = folder.resolve("new/project");
    assertThat(init(project)).isZero();
    assertThat(files(project).stream().map(name -> name.replace(".gitignore", "gitignore")))
        .containsExactlyInAnyOrderElementsOf(
            files(Path.of("src/main/resources/dev/orrery/cli/starter")));
    assertThat(Resources.version()).matches("\\d+\\.\\d+\\.\\d+.*");
    assertThat(project.resolve("pom.xml"))
        .content()
        .contains("<version>" + Resources.version() + "</version>");
  }

  @Test
  void writesNothingIfAFileWouldBeOverwritten() throws IOException {
    Files.writeString(folder.resolve("README.md"), "mine");
    assertThat(init(folder)).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(err.toString()).contains("README.md already exists");
    assertThat(files(folder)).containsExactly("README.md");
    assertThat(folder.resolve("README.md")).hasContent("mine");
  }

  @Test
  void writesNothingIfAFileIsWhereAFolderMustGo() throws IOException {
    Files.writeString(folder.resolve("src"), "");
    assertThat(init(folder)).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(err.toString()).contains("src is not a folder");
    assertThat(files(folder)).containsExactly("src");
  }
}
