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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** That the project builds and its tests run is checked by {@code tools/check-install}. */
class InitCommandTest {
  @TempDir Path folder;
  private final StringWriter err = new StringWriter();

  private int init(Path where, String... options) {
    String[] arguments =
        Stream.concat(Stream.of("init", where.toString()), Stream.of(options))
            .toArray(String[]::new);
    return Main.run(new PrintWriter(new StringWriter()), new PrintWriter(err), arguments);
  }

  private static List<String> files(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile)
          .map(file -> root.relativize(file).toString())
          .toList();
    }
  }

  @Test
  void byDefaultWritesANodeTestAndAHostTestForMaven() throws IOException {
    Path project = folder.resolve("new/project");
    assertThat(init(project)).isZero();
    assertThat(files(project).stream().map(name -> Path.of(name).getFileName().toString()))
        .containsExactlyInAnyOrder(
            "pom.xml",
            "README.md",
            ".gitignore",
            "Account.java",
            "Customer.java",
            "Deposit.java",
            "TicketServer.java",
            "AccountTest.java",
            "TicketServerTest.java");
    assertThat(Resources.version()).matches("\\d+\\.\\d+\\.\\d+.*");
    assertThat(project.resolve("pom.xml"))
        .content()
        .contains("<version>" + Resources.version() + "</version>");
  }

  @ParameterizedTest
  @EnumSource(Starter.Job.class)
  void eachJobHasBothBuildsWithEveryBlankFilledIn(Starter.Job job) throws IOException {
    assertThat(init(folder.resolve("m"), "--job", job.name())).isZero();
    assertThat(init(folder.resolve("g"), "--job", job.name(), "--build", "gradle")).isZero();
    assertThat(folder.resolve("m/pom.xml")).content().contains("<artifactId>orrery-junit<");
    assertThat(folder.resolve("g/build.gradle.kts")).content().contains("dev.orrery:orrery-junit");
    assertThat(folder.resolve("g/README.md")).content().contains("gradle test");
    assertThat(folder.resolve("g/pom.xml")).doesNotExist();
    for (String file : files(folder)) {
      assertThat(folder.resolve(file)).content().doesNotContainPattern("@\\w+@");
    }
  }

  @Test
  void refusesAnUnknownJobAndNamesTheOthers() throws IOException {
    assertThat(init(folder, "--job", "database")).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(err.toString()).containsIgnoringCase("service").containsIgnoringCase("flaky");
    assertThat(files(folder)).isEmpty();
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
