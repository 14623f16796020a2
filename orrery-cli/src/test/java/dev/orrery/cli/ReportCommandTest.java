package dev.orrery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.tracefile.TraceFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
  @TempDir Path folder;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int orrery(Object... arguments) {
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    return Main.run(new PrintWriter(out), new PrintWriter(err), words);
  }

  private Path trace() throws IOException {
    orrery("scenario", Specimens.class.getName() + "#everything", "--out", folder.resolve("run"));
    return Files.copy(TraceFile.in(folder.resolve("run")).getFirst(), folder.resolve("it.jsonl"));
  }

  @Test
  void aReportLiesBesideItsFileUnlessToldOtherwise() throws IOException {
    assertThat(orrery("report", trace(), "--json")).isZero();
    assertThat(out.toString()).endsWith("\"report\":\"" + folder.resolve("it.html") + "\"}\n");
    assertThat(folder.resolve("it.html")).content(UTF_8).contains("c never hears the last word");
  }

  @Test
  void aModelStartsWhereItIsToldTo() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("read.edn"),
            """
            {:process 0 :type :invoke :f :read :value nil}
            {:process 0 :type :ok :f :read :value 5}
            """);
    orrery("report", file, "--model", "register", "--json");
    orrery("report", file, "--model", "register", "--initial", 5, "--json");
    assertThat(out.toString()).containsSubsequence("\"violated\"", "\"passed\"");
    assertThat(orrery("report", file, "--initial", 5)).isEqualTo(2);
  }

  @Test
  void badFilesAreNamedAndTheRestAreStillReported() throws IOException {
    Path trace = trace();
    Path cut = Files.write(folder.resolve("cut.jsonl"), Files.readAllLines(trace).subList(0, 5));
    Path empty = Files.writeString(folder.resolve("empty.edn"), "");
    assertThat(orrery("report", cut, empty, folder.resolve("missing"), trace)).isEqualTo(2);
    assertThat(err.toString())
        .contains("cut.jsonl:5", "cut off", "empty.edn: there is no step", "missing: no such file")
        .doesNotContain("\tat ");
    assertThat(folder.resolve("it.html")).exists();
    assertThat(folder.resolve("cut.html")).doesNotExist();
  }

  @Test
  void aUsersOwnPageIsKept() throws IOException {
    Path trace = trace();
    Path own = Files.writeString(folder.resolve("it.html"), "<html>mine</html>");
    assertThat(orrery("report", trace, trace)).isZero();
    assertThat(own).hasContent("<html>mine</html>");
    assertThat(folder.resolve("it-2.html")).content(UTF_8).contains("never hears the last word");
    assertThat(folder.resolve("it-3.html")).doesNotExist();
  }

  @Test
  void twoFilesOfOneNameGetAPageEach() throws IOException {
    Path trace = trace();
    orrery("simulate", "lease", "--seed", 1, "--out", folder.resolve("lease"));
    Path other =
        Files.copy(folder.resolve("lease/lease-00000001.jsonl"), folder.resolve("lease/it.jsonl"));
    assertThat(orrery("report", trace, other, "--out", folder.resolve("site"))).isZero();
    assertThat(folder.resolve("site/it.html")).content(UTF_8).contains("never hears the last word");
    assertThat(folder.resolve("site/it-2.html")).content(UTF_8).contains(other.toString());
  }

  @Test
  void anOptionThatWouldDoNothingIsRefused() throws IOException {
    Path trace = trace();
    assertThat(orrery("report", trace, "--classpath", folder)).isEqualTo(2);
    assertThat(orrery("report", trace, "--independent")).isEqualTo(2);
    assertThat(orrery("export", trace, "--as", "shiviz", "--class", "Named")).isEqualTo(2);
    assertThat(orrery("export", trace, "--class", "Named")).isZero();
  }
}
