package dev.orrery.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Seeds;
import dev.orrery.Subject;
import dev.orrery.internal.campaign.BatchWorker;
import dev.orrery.internal.campaign.Campaign;
import dev.orrery.internal.campaign.CampaignSpec;
import dev.orrery.internal.campaign.Worker;
import dev.orrery.internal.runs.Systems;
import dev.orrery.internal.spi.RefusedException;
import dev.orrery.internal.util.input.Durations;
import dev.orrery.internal.util.input.Words;
import dev.orrery.run.Catalog;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The class to give to {@code spark-submit}. It takes the options of {@code orrery simulate}. */
@Command(name = "orrery-spark", description = "Search a system at random, on a Spark cluster.")
public final class SparkCampaign {
  private static final int BAD_INPUT = 2;

  @Parameters(paramLabel = "NAME", description = "A catalog's system, a class, or Class#method.")
  private String name = "";

  @Option(names = "--seed", paramLabel = "S", required = true, description = "Up to 16 hex digits.")
  private String seed = "";

  @Option(names = "--runs", paramLabel = "N", description = "1,000 unless --time is given.")
  private @Nullable Long runs;

  @Option(names = "--time", paramLabel = "8h", description = "How long to search.")
  private @Nullable String time;

  @Option(names = "--workers", paramLabel = "N", description = "Tasks at once; one per core.")
  private @Nullable Integer workers;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A parameter. Repeatable.")
  private List<String> settings = new ArrayList<>();

  @Option(names = "--keep-going", description = "Go on after a failure.")
  private boolean keepGoing;

  @Option(names = "--no-shrink", description = "Report a failure as it was found.")
  private boolean noShrink;

  @Option(names = "--out", paramLabel = "DIR", description = "A folder on the driver's machine.")
  private Path folder = Path.of("orrery-out");

  @Option(names = "--json", description = "Print one JSON object per result, and nothing else.")
  private boolean json;

  private final PrintWriter out;
  private final PrintWriter err;

  private SparkCampaign(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  /** Runs the campaign, and exits with the status that {@code orrery} would. */
  public static void main(String[] args) {
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    System.exit(run(out, new PrintWriter(System.err, true, UTF_8), args));
  }

  static int run(PrintWriter out, PrintWriter err, String... args) {
    SparkCampaign campaign = new SparkCampaign(out, err);
    CommandLine line = new CommandLine(campaign).setExpandAtFiles(false);
    try {
      line.parseArgs(args);
      return campaign.search().verdict().exitStatus();
    } catch (CommandLine.ParameterException e) {
      err.println("orrery: " + e.getMessage());
      line.usage(err);
    } catch (BadInputException e) {
      err.println("orrery: " + e.getMessage());
    }
    return BAD_INPUT;
  }

  private Result search() {
    long nanos = time == null ? Long.MAX_VALUE : Durations.parse(time).toNanos();
    if ((runs != null && runs < 1) || (workers != null && workers < 1) || nanos < 1) {
      throw new BadInputException("--runs, --time and --workers must be more than 0");
    }
    Subject subject = new Subject(name, Catalog.find(name), Words.settings(settings));
    Printer printer = new Printer(name, Seeds.format(Seeds.parse(seed)), folder, json, out, err);
    Result result = Systems.catching(subject, () -> search(subject, nanos, printer));
    printer.save(result);
    return result;
  }

  private Result search(Subject subject, long nanos, Printer printer) {
    long limit =
        CampaignSpec.limit(
            runs == null ? OptionalLong.empty() : OptionalLong.of(runs), time != null);
    CampaignSpec spec = CampaignSpec.of(subject, Seeds.parse(seed), limit, keepGoing);
    SparkConf conf = new SparkConf().setIfMissing("spark.app.name", "orrery " + name);
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      int cores = workers != null ? workers : cores(spark);
      return Campaign.run(
          new Campaign.Settings(spec, nanos, Campaign.Shard.WHOLE, !noShrink, folder),
          Stream.<Worker>generate(() -> new BatchWorker(new SparkJobs(spark), spec))
              .limit(cores)
              .toList(),
          new Campaign.Listener(
              () -> false, line -> {}, err::println, printer::found, printer::save));
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      // Scala throws SparkException without declaring it, and the JVM's status would be a verdict.
      throw new RefusedException("the cluster failed: " + e.getMessage());
    }
  }

  /** Spark counts only the executors that have come, so a first job waits for them. */
  private static int cores(JavaSparkContext spark) {
    spark.parallelize(List.of(0), 1).count();
    return Math.max(spark.defaultParallelism(), spark.getConf().getInt("spark.cores.max", 1));
  }
}
