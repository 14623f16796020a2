package dev.orrery.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.cases.kafka.Pipeline;
import dev.orrery.internal.util.values.Text;
import dev.orrery.report.Report;
import dev.orrery.run.Simulation;
import dev.orrery.trace.Trace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/**
 * Opens the report of a run of 100,000 steps in headless Chromium, and scrolls through it. The
 * baseline is the same for a run of 1,000 steps. Then it opens that of 90 seconds of the bundled
 * {@code kafka}. It needs {@code chromium} and {@code chromedriver}.
 */
public final class ReportBenchmark {
  private static final int OPENINGS = 5;

  /** Milliseconds from the start of navigation until a frame with the selected step is out. */
  private static final String OPENED =
      """
      const done = arguments[0];
      const look = () => document.querySelector(".step.selected")
          ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look);
      requestAnimationFrame(look);
      """;

  /** The milliseconds between frames, sorted, while each frame scrolls by some pixels. */
  private static final String SCROLLED =
      """
      const [pixels, done] = arguments;
      const scroller = document.querySelector(".scroller");
      const gaps = [];
      let last;
      scroller.scrollTop = 0;
      const frame = (now) => {
        if (last) gaps.push(now - last);
        last = now;
        scroller.scrollTop = (scroller.scrollTop + pixels) % (scroller.scrollHeight - scroller.clientHeight);
        gaps.length < 120 ? requestAnimationFrame(frame) : done(gaps.sort((a, b) => a - b));
      };
      requestAnimationFrame(frame);
      """;

  record Append(long term, long index, String command) {}

  /** Three fields change in each step, as in a replicated log. */
  static final class Replica implements Node<Append> {
    long term;
    long index;
    String command = "";

    @Override
    public void onStart(Context<Append> context) {
      context.broadcast(new Append(1, 1, "start"));
    }

    @Override
    public void onMessage(Context<Append> context, NodeId from, Append append) {
      term += append.index() % 2 + 1;
      index = append.index();
      command = append.command();
      String next = "put key-" + context.random().nextInt(1000);
      context.send(context.random().pick(context.peers()), new Append(term, index + 1, next));
    }
  }

  private ReportBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Hosts.enter(ReportBenchmark.class, args);
    Path page = Files.createTempFile("orrery", ".html");
    ChromeDriver browser = browser();
    try {
      for (int steps : List.of(1_000, 100_000)) {
        Report.of(run(steps)).write(page);
        measure(browser, page, steps);
      }
      Trace kafka = kafka();
      Report.of(kafka).write(page);
      measureOpening(
          browser,
          page,
          "report of 90 s of Kafka, " + Text.count(kafka.steps(), "step") + ",",
          "under 2 s");
    } finally {
      browser.quit();
      Files.delete(page);
    }
  }

  private static Trace run(int steps) {
    SystemDefinition system =
        world -> {
          world.nodes("replica", 5, Replica::new);
          world.phases(Duration.ofHours(1), Duration.ZERO);
          world.stopAfter(steps);
        };
    Result result = Simulation.of(Subject.of("replicas", system)).seed(1).runs(1).run();
    Trace trace = requireNonNull(result.trace());
    if (trace.steps() < steps) {
      throw new IllegalStateException("the run has " + trace.steps() + " steps, not " + steps);
    }
    return trace;
  }

  private static Trace kafka() {
    Subject subject = Subject.of("kafka", new Pipeline());
    return requireNonNull(Simulation.of(subject).seed(1).runs(1).workers(1).run().trace());
  }

  private static void measureOpening(ChromeDriver browser, Path page, String report, String target)
      throws IOException {
    double[] openings = new double[OPENINGS];
    for (int i = 0; i < OPENINGS; i++) {
      browser.get("about:blank");
      browser.get(page.toUri().toString());
      openings[i] = ((Number) requireNonNull(browser.executeAsyncScript(OPENED))).doubleValue();
    }
    Arrays.sort(openings);
    Rows.print(
        report + " opens, median of " + OPENINGS,
        target,
        "%.2f s, %.1f MB",
        openings[OPENINGS / 2] / 1000,
        Files.size(page) / 1e6);
  }

  private static void measure(ChromeDriver browser, Path page, int steps) throws IOException {
    boolean baseline = steps < 100_000;
    String report = "report of " + Text.count(steps, "step");
    measureOpening(browser, page, report, baseline ? "baseline" : "under 2 s");
    for (int pixels : List.of(60, 9_973)) {
      List<?> gaps = (List<?>) requireNonNull(browser.executeAsyncScript(SCROLLED, pixels));
      Rows.print(
          report
              + " scrolls "
              + Text.count(pixels)
              + " px a frame: median and 95th percentile frame",
          baseline ? "baseline" : "near 16.7 ms",
          "%.1f ms, %.1f ms",
          share(gaps, 0.5),
          share(gaps, 0.95));
    }
  }

  private static double share(List<?> sorted, double share) {
    return ((Number) sorted.get((int) (sorted.size() * share))).doubleValue();
  }

  private static ChromeDriver browser() {
    ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium"));
    options.addArguments("--headless", "--disable-gpu", "--window-size=1366,900");
    options.addArguments(
        "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    File driver = onPath("chromedriver");
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
  }

  private static File onPath(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> new File(folder, name))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(name + " is not on the PATH"));
  }
}
