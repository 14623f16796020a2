package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that open reports, written by the command line, from disk in one browser. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BrowserTests {
  static final String SELECTED = ".summary h2";

  @TempDir Path folder;
  Browser browser;
  final Set<String> opened = new HashSet<>();

  @BeforeEach
  void startBrowser() {
    // Here, and not once for the class, so that each test shows as skipped without a browser.
    browser = browser == null ? new Browser() : browser;
    browser.resize(Browser.USUAL_WIDTH);
  }

  @AfterAll
  void stopBrowser() {
    if (browser != null) {
      browser.close();
    }
  }

  @AfterEach
  void nothingWasLoggedOrFetched() throws IOException {
    if (browser != null) {
      assertThat(browser.console()).isEmpty();
      assertThat(browser.requests()).isNotEmpty().allMatch(opened::contains);
    }
  }

  static String specimen(String method) {
    return Specimens.class.getName() + "#" + method;
  }

  /** Runs a command, and returns its last result. */
  JsonNode orrery(String command, Object... more) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(command.split(" ", -1)));
    Stream.of(more).map(String::valueOf).forEach(arguments::add);
    arguments.addAll(List.of("--json", "--out", folder.toString()));
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Main.run(new PrintWriter(out), new PrintWriter(err), arguments.toArray(String[]::new));
    List<String> lines = out.toString().lines().toList();
    assertThat(lines).as(err.toString()).isNotEmpty();
    return new ObjectMapper().readTree(lines.getLast());
  }

  JsonNode open(String command, Object... more) throws IOException {
    JsonNode result = orrery(command, more);
    open(Path.of(result.required("report").asText()), "");
    return result;
  }

  void open(Path page, String fragment) {
    opened.add(page.toUri().toString());
    browser.open(page.toUri() + fragment);
  }
}
