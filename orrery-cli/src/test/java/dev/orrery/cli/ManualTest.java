package dev.orrery.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the README and the docs to the code. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern JAVA =
      Pattern.compile("(?:<!-- from: (\\S+) -->\\s*)?```java\\n(.*?)```", Pattern.DOTALL);
  private static final Pattern LINK = Pattern.compile("\\]\\((?!http)([^)#]*)(?:#([^)]*))?\\)");
  private static final Pattern PAGE =
      Pattern.compile("\\b(docs|examples|case-studies|orrery-\\w+)/[\\w/-]+\\.md");

  /** The README, the changelog, the docs, and the pages that lie beside modules and examples. */
  static List<Path> pages() throws IOException {
    return sources(".md").stream()
        .filter(page -> !page.toString().contains("/resources/"))
        .toList();
  }

  /** The files of the checkout whose names end so, without what a build makes. */
  static List<Path> sources(String ending) throws IOException {
    List<Path> found = new ArrayList<>();
    Files.walkFileTree(
        ROOT,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return folder.getFileName().toString().matches("target|node_modules|orrery-out|\\.\\w+")
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (file.toString().endsWith(ending)) {
              found.add(file);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    return found.stream().sorted().toList();
  }

  static String unindented(String code) {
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
  void linksLeadToAFileAndAHeading(Path page) throws IOException {
    for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(anchors(target)).as("the headings of %s", target).contains(link.group(2));
      }
    }
  }

  @Test
  void theReadmeListsEveryPageOfTheDocs() throws IOException {
    assertThat(ROOT.resolve("README.md"))
        .content()
        .contains(
            pages().stream()
                .filter(page -> page.getParent().endsWith("docs"))
                .map(page -> "(docs/" + page.getFileName() + ")")
                .toList());
  }

  @Test
  void everyPageThatTheCodeNamesExists() throws IOException {
    for (Path source : sources(".java")) {
      PAGE.matcher(Files.readString(source))
          .results()
          .forEach(page -> assertThat(ROOT.resolve(page.group())).as("in %s", source).exists());
    }
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(line -> line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip())
        .map(heading -> heading.replace(' ', '-'))
        .toList();
  }
}
