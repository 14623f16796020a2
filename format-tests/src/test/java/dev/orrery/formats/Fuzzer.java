package dev.orrery.formats;

import dev.orrery.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Feeds a reader damaged copies of its sample. It may read one, or refuse it with a {@link
 * BadInputException} that has a short message; anything else is a crash. A copy that draws a new
 * kind of answer is kept, to be damaged further.
 */
final class Fuzzer {
  private static final int MOST_KEPT = 500;
  private static final int LARGEST_KEPT = 64 << 10;
  private static final int LONGEST_MESSAGE = 2000;
  private static final Pattern PARTICULARS = Pattern.compile("'[^']*'|\"[^\"]*\"|[^a-z ]");

  /** What a search did. There is one crash for each place that threw. */
  record Report(long inputs, long accepted, int answers, List<String> crashes) {}

  private final Sample sample;
  private final Path folder;
  private final Duration hang;
  private final SplittableRandom random;
  private final Mutator mutator;
  private final List<SortedMap<String, String>> originals;
  private final List<SortedMap<String, String>> kept = new ArrayList<>();
  private final Set<String> answers = new HashSet<>();
  private final Map<String, String> crashes = new LinkedHashMap<>();
  private long inputs;
  private long accepted;

  /** Inputs that crash are left in numbered folders under the one given. */
  Fuzzer(Sample sample, long seed, Path folder, Duration hang) throws IOException {
    this.sample = sample;
    this.folder = folder;
    this.hang = hang;
    this.random = new SplittableRandom(seed);
    this.mutator = new Mutator(random);
    this.originals = sample.inputs();
    kept.addAll(originals);
  }

  /** Tries inputs while the condition holds for the number tried, or until one hangs. */
  Report run(LongPredicate goOn) throws InterruptedException {
    ExecutorService thread =
        Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());
    try {
      while (goOn.test(inputs)) {
        attempt(next(), thread);
      }
    } catch (TimeoutException _) {
      crashes.put("hang", place() + ": no answer within " + hang);
    } finally {
      thread.shutdownNow();
    }
    return new Report(inputs, accepted, answers.size(), List.copyOf(crashes.values()));
  }

  private SortedMap<String, String> next() {
    SortedMap<String, String> files =
        new TreeMap<>(mutator.pick(random.nextBoolean() ? originals : kept));
    do {
      files.compute(mutator.pick(List.copyOf(files.keySet())), (_, text) -> mutator.mutate(text));
    } while (random.nextInt(3) == 0);
    return random.nextInt(8) == 0 ? files : sample.seal().apply(files);
  }

  private void attempt(SortedMap<String, String> files, ExecutorService thread)
      throws InterruptedException, TimeoutException {
    inputs++;
    Path place = place();
    try {
      String meaning =
          thread
              .submit(() -> sample.read(files, place))
              .get(hang.toMillis(), TimeUnit.MILLISECONDS);
      accepted++;
      keepIfNew(files, meaning);
    } catch (ExecutionException e) {
      Throwable thrown = e.getCause();
      String message = String.valueOf(thrown.getMessage());
      if (thrown instanceof BadInputException && message.length() <= LONGEST_MESSAGE) {
        keepIfNew(files, message.replace(place.toString(), ""));
      } else {
        String where = thrown.getClass().getSimpleName() + " at " + ownFrames(thrown);
        crashes.putIfAbsent(where, "%s: %s: %.200s".formatted(place, where, message));
      }
    }
  }

  private Path place() {
    return folder.resolve(Integer.toString(crashes.size()));
  }

  private void keepIfNew(SortedMap<String, String> files, String answer) {
    String kind = PARTICULARS.matcher("%.200s".formatted(answer)).replaceAll("");
    boolean small = files.values().stream().mapToInt(String::length).sum() <= LARGEST_KEPT;
    if (kept.size() < MOST_KEPT && answers.add(kind) && small) {
      kept.add(files);
    }
  }

  private static List<String> ownFrames(Throwable thrown) {
    return Stream.of(thrown.getStackTrace())
        .filter(frame -> frame.getClassName().startsWith("dev.orrery."))
        .limit(2)
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .toList();
  }
}
