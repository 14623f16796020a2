package dev.orrery.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** Headless Chromium, as a reader would use it. */
final class Browser implements AutoCloseable {
  static final int USUAL_WIDTH = 1280;

  private final ChromeDriver driver;

  /** Starts the Chromium on the PATH, or skips the test. */
  Browser() {
    Optional<File> chromium = onPath("chromium", "chromium-browser", "google-chrome");
    Optional<File> chromedriver = onPath("chromedriver");
    boolean present = chromium.isPresent() && chromedriver.isPresent();
    String why = "chromium and chromedriver must be on the PATH";
    assertThat(present || !Boolean.getBoolean("orrery.requireBrowser")).as(why).isTrue();
    assumeTrue(present, why);
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.ALL);
    logs.enable(LogType.PERFORMANCE, Level.ALL);
    ChromeOptions options = new ChromeOptions().setBinary(chromium.orElseThrow());
    options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
    options.addArguments(
        "--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run");
    options.addArguments("--disable-background-networking", "--disable-component-update");
    options.addArguments(
        "--disable-sync", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver.orElseThrow())
                .build(),
            options);
    resize(USUAL_WIDTH);
  }

  void resize(int width) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
  }

  void back() {
    driver.navigate().back();
    settle();
  }

  private static Optional<File> onPath(String... names) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
        .filter(File::canExecute)
        .findFirst();
  }

  void open(String url) {
    driver.get(url);
    driver.executeAsyncScript(
        "const look = () => document.querySelector('#report:empty')"
            + " ? requestAnimationFrame(look) : arguments[0](); look()");
    settle();
  }

  String address() {
    return driver.getCurrentUrl();
  }

  /** Waits until the page has drawn what the last input asked for. */
  private void settle() {
    driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))");
  }

  Object evaluate(String expression, Object... arguments) {
    return driver.executeScript("return " + expression, arguments);
  }

  /** The text of every element that matches. */
  List<String> texts(String selector) {
    Object texts =
        evaluate("[...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector);
    return ((List<?>) texts).stream().map(String::valueOf).toList();
  }

  /** The text of the one element that matches. */
  String text(String selector) {
    List<String> texts = texts(selector);
    assertThat(texts).as(selector).hasSize(1);
    return texts.get(0);
  }

  /** Where the first element that matches lies: its {@code top}, {@code bottom} and so on. */
  double box(String selector, String edge) {
    String expression =
        "document.querySelector(arguments[0]).getBoundingClientRect()[arguments[1]]";
    return ((Number) evaluate(expression, selector, edge)).doubleValue();
  }

  /** Clicks on the middle of an element, where it now is. */
  void click(String selector) {
    int x = (int) (box(selector, "left") + box(selector, "right")) / 2;
    int y = (int) (box(selector, "top") + box(selector, "bottom")) / 2;
    new Actions(driver, Duration.ZERO).moveToLocation(x, y).click().perform();
    settle();
  }

  /** Clicks the first button, label or summary that starts with some words. */
  void clickOn(String words) {
    String path =
        "//*[self::button or self::label or self::summary][starts-with(., '" + words + "')]";
    driver.findElement(By.xpath(path)).click();
    settle();
  }

  /** Picks an option of a drop-down list. */
  void choose(String selector) {
    driver.findElement(By.cssSelector(selector)).click();
    settle();
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
    settle();
  }

  void prefer(String colorScheme) {
    Map<String, String> feature = Map.of("name", "prefers-color-scheme", "value", colorScheme);
    driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of(feature)));
    settle();
  }

  /** What the console has been told since the last call. */
  List<String> console() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** The addresses that have been asked for since the last call, leaving out inline data. */
  List<String> requests() throws IOException {
    List<String> urls = new ArrayList<>();
    ObjectMapper mapper = new ObjectMapper();
    for (LogEntry entry : driver.manage().logs().get(LogType.PERFORMANCE)) {
      JsonNode message = mapper.readTree(entry.getMessage()).path("message");
      String url = message.path("params").path("request").path("url").asText();
      if (message.path("method").asText().equals("Network.requestWillBeSent")
          && !url.startsWith("data:")) {
        urls.add(url);
      }
    }
    return urls;
  }

  @Override
  public void close() {
    driver.quit();
  }
}
