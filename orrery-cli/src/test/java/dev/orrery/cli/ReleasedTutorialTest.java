package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program that follows a release's manual keeps working. The copy of the page never changes. */
class ReleasedTutorialTest {
  private static final Pattern JAVA = Pattern.compile("```java\\n(.*?)```", Pattern.DOTALL);
  private static final String IMPORTS =
      """
      package tutorial;
      import dev.orrery.*;
      import dev.orrery.junit.*;
      import java.time.*;
      import java.util.*;
      import tutorial.Bank.*;
      """;

  /** The page gives this test in words. */
  private static final String FORGETFUL =
      "@Simulate(set = \"remembers=no\") void forgets(World world) { bank(world); }";

  @Test
  void itsThreeTestsPassAndItsBugIsFound(@TempDir Path folder) throws Exception {
    String page = Files.readString(Path.of("src/test/resources/released-tutorial.md"));
    List<String> blocks = JAVA.matcher(page).results().map(block -> block.group(1)).toList();
    String methods = String.join("\n", blocks.subList(1, blocks.size())) + FORGETFUL;

    UserProject.Tests tests =
        new UserProject(folder)
            .with("Bank.java", IMPORTS + blocks.getFirst())
            .with("BankTest.java", IMPORTS + "class BankTest {\n" + methods + "\n}")
            .test("tutorial.BankTest");

    assertThat(tests.passed()).isEqualTo(3);
    assertThat(tests.failures())
        .singleElement()
        .asString()
        .contains("VIOLATED  paid in once", "balance: 10 -> 20");
  }
}
