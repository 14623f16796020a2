package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each type that a first test needs opens with an example, copied from code that is compiled. */
class JavadocTest {
  private static final Pattern EXAMPLE =
      Pattern.compile(
          "^ \\* <pre>\\{@code\\n(.*?)^ \\* }</pre>", Pattern.DOTALL | Pattern.MULTILINE);
  private static final Pattern COMMENT = Pattern.compile("/\\*\\*.*?\\*/", Pattern.DOTALL);

  private static List<Path> sources;
  private static final List<String> code = new ArrayList<>();

  @BeforeAll
  static void readSources() throws IOException {
    sources = ManualTest.sources(".java");
    for (Path source : sources) {
      code.add(ManualTest.unindented(COMMENT.matcher(Files.readString(source)).replaceAll("")));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "World",
        "Fault",
        "Link",
        "Node",
        "Context",
        "NodeRef",
        "NodeGroup",
        "Action",
        "Bounds",
        "Script",
        "Messages",
        "Program",
        "Host",
        "ThisHost",
        "Call",
        "junit/Simulate",
        "junit/Explore",
        "junit/Scenario",
        "junit/Pinned",
        "systems/H2",
        "systems/Postgres",
        "systems/HttpStub",
        "systems/Wait",
        "systems/RetryingClient",
        "systems/JdbcDatabase",
        "check/history/Linearizability"
      })
  void hasAnExampleThatIsCompiled(String type) throws IOException {
    Path source =
        sources.stream()
            .filter(file -> file.endsWith("main/java/dev/orrery/" + type + ".java"))
            .findFirst()
            .orElseThrow();
    assertThat(EXAMPLE.matcher(Files.readString(source)).results())
        .map(example -> ManualTest.unindented(example.group(1).replaceAll("(?m)^ \\*", "")))
        .isNotEmpty()
        .allMatch(
            example -> code.stream().anyMatch(file -> file.contains(example)),
            "is part of a source file");
  }
}
