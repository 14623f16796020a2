package dev.orrery.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the README and the docs to the code. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern JAVA =
      Pattern.compile("(?:<!-- from: (\\S+) -->\\s*)?```java\\n(.*?)```", Pattern.DOTALL);
  private static final Pattern LINK = Pattern.compile("\\]\\((?!http)([^)#]+)[^)]*\\)");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(ROOT.resolve("README.md")),
              docs.filter(page -> page.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  private static String unindented(String code) {
    return code.lines().map(String::strip).filter(line -> !line.isEmpty()).collect(joining("\n"));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void allJavaIsTakenFromAFileThatIsCompiled(Path page) throws IOException {
    Matcher block = JAVA.matcher(Files.readString(page));
    while (block.find()) {
      assertThat(block.group(1))
          .as("the source of\n%s", block.group(2))
          .matches(".*/src/.*\\.java");
      assertThat(
              unindented(Files.readString(ROOT.resolve(block.group(1))))
                  .contains(unindented(block.group(2))))
          .as("%s should contain\n%s", block.group(1), block.group(2))
          .isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhereAndTheReadmeListsThePage(Path page) throws IOException {
    LINK.matcher(Files.readString(page))
        .results()
        .forEach(link -> assertThat(page.resolveSibling(link.group(1))).exists());
    if (!page.endsWith("README.md")) {
      assertThat(
              Files.readString(ROOT.resolve("README.md"))
                  .contains("(docs/" + page.getFileName() + ")"))
          .as("the README lists %s", page)
          .isTrue();
    }
  }
}
