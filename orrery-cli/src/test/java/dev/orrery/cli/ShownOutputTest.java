package dev.orrery.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the output that the manual shows to what Orrery prints. {@code -Dorrery.update} writes it
 * again.
 *
 * <p>A block follows a comment such as {@code <!-- output: service -->}, which names a test here or
 * gives a command. After a semicolon, {@code from "TEXT"} leaves out the lines before the one with
 * that text, and {@code to "TEXT"} leaves out that line and the rest.
 */
class ShownOutputTest {
  private static final Pattern BLOCK =
      Pattern.compile(
          "(<!-- output: ([^;\\n"
              + "]+?)(?:; from \"(.+?)\")?(?:; to \"(.+?)\")? -->\\n"
              + "```\\n"
              + ")((?s:.*?))```");
  private static final Pattern EXAMPLE_FILE =
      Pattern.compile("<!-- file: (\\S+) -->\\n```\\w*\\n(.*?)```", Pattern.DOTALL);

  @TempDir Path folder;

  @Test
  void aServiceStoresAnOrderTwice() throws Exception {
    UserProject project = UserProject.init(folder, "service").replacing("Shop", " unique", "");
    show("service", onlyFailure(project.test("example.ShopTest"), "stored once"));
  }

  @Test
  void aSeatIsSoldTwice() throws Exception {
    UserProject project = UserProject.init(folder, "flaky").replacing("Seats", "synchronized ", "");
    show("flaky", onlyFailure(project.test("example.SeatsTest"), "both got the seat"));
  }

  @Test
  void aDepositCountsTwice() throws Exception {
    UserProject project =
        UserProject.init(folder, "protocol").replacing("Account", "seen.add(deposit)", "true");
    show("protocol", onlyFailure(project.test("example.AccountTest"), "no coin is made up"));
    assertThat(project.test("example.OneCustomerTest").failures())
        .hasSize(2)
        .allMatch(failure -> failure.contains("VIOLATED"));
  }

  static List<String> commands() throws IOException {
    List<String> commands = new ArrayList<>();
    for (Path page : ManualTest.pages()) {
      BLOCK.matcher(Files.readString(page)).results().forEach(b -> commands.add(b.group(2)));
    }
    return commands.stream().filter(source -> source.startsWith("orrery ")).distinct().toList();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void aCommandPrintsWhatIsShown(String command) throws Exception {
    UserProject project = new UserProject(folder);
    for (Path page : ManualTest.pages()) {
      for (MatchResult file : EXAMPLE_FILE.matcher(Files.readString(page)).results().toList()) {
        project.with(file.group(1), file.group(2));
      }
    }
    String output = project.orrery(Stream.of(command.split(" ")).skip(1).toList());
    assertThat(output).containsPattern("(?m)^(VIOLATED|PASSED) ");
    show(command, output);
  }

  private static String onlyFailure(UserProject.Tests tests, String reason) {
    assertThat(tests.failures()).singleElement().asString().contains("VIOLATED", reason);
    return tests.failures().getFirst();
  }

  private static void show(String source, String output) throws IOException {
    int shown = 0;
    for (Path page : ManualTest.pages()) {
      Matcher block = BLOCK.matcher(Files.readString(page));
      StringBuilder updated = new StringBuilder();
      while (block.find()) {
        if (block.group(2).equals(source)) {
          shown++;
          String excerpt = excerpt(output, block.group(3), block.group(4));
          if (System.getProperty("orrery.update") == null) {
            assertThat(block.group(5)).as("%s; run tools/update-readme", page).isEqualTo(excerpt);
          }
          block.appendReplacement(
              updated, Matcher.quoteReplacement(block.group(1) + excerpt + "```"));
        }
      }
      if (!updated.isEmpty() && System.getProperty("orrery.update") != null) {
        Files.writeString(page, block.appendTail(updated));
      }
    }
    assertThat(shown).as("the blocks that show\n%s", output).isPositive();
  }

  private static String excerpt(String output, String from, String to) {
    Stream.of(from, to).filter(text -> text != null).forEach(assertThat(output)::contains);
    return output
            .strip()
            .lines()
            .dropWhile(line -> from != null && !line.contains(from))
            .takeWhile(line -> to == null || !line.contains(to))
            .collect(joining("\n"))
            .stripTrailing()
        + "\n";
  }
}
