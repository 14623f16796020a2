package dev.orrery.internal.result;

import static java.util.Objects.requireNonNull;

import dev.orrery.Result;
import dev.orrery.Verdict;
import dev.orrery.internal.util.input.OutputFiles;
import dev.orrery.internal.util.input.Words;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Saves each failure as soon as a search has seen it, so that no signal or crash can lose it. Such
 * a file is kept up to date as the failure shrinks, and goes once the final trace is saved.
 */
public final class EarlyTraces implements Consumer<Result> {
  private final Path folder;
  private final String stem;
  private final Function<Path, String> replayCommand;
  private final Consumer<String> remarks;
  private final Map<String, Path> files = new LinkedHashMap<>();

  /**
   * Creates one that has saved nothing.
   *
   * @param stem starts the names of the files
   * @param remarks takes the lines that announce a failure
   */
  public EarlyTraces(
      Path folder, String stem, Function<Path, String> replayCommand, Consumer<String> remarks) {
    this.folder = folder;
    this.stem = stem;
    this.replayCommand = replayCommand;
    this.remarks = remarks;
  }

  @Override
  public synchronized void accept(Result found) {
    Trace trace = requireNonNull(found.trace());
    Path known = files.get(signatureOf(found));
    Outcome.Body body = Outcome.of(found).body();
    String headline =
        "found   a violation of '%s'     %s".formatted(Text.escape(body.title()), body.totals());
    try {
      if (known != null) {
        TraceFormat.write(trace, known);
        return;
      }
      Path file = TraceFormat.save(trace, folder, Words.fileName(stem) + "-found");
      files.put(signatureOf(found), file);
      remarks.accept(
          headline
              + "\nreplay  "
              + replayCommand.apply(file)
              + "\n"
              + "        use that only if the search is cut off: its result will name a better"
              + " trace");
    } catch (IOException e) {
      if (known == null) {
        remarks.accept(
            headline
                + "\nits trace cannot be saved in "
                + folder
                + " ("
                + OutputFiles.cause(e)
                + ")");
      }
    }
  }

  /** Deletes the early trace of a failure whose final trace has been saved. */
  public synchronized void supersede(Result saved) {
    Path file =
        saved.verdict() == Verdict.VIOLATED && saved.trace() != null
            ? files.remove(signatureOf(saved))
            : null;
    try {
      if (file != null) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      remarks.accept(file + " cannot be deleted (" + OutputFiles.cause(e) + ")");
    }
  }

  private static String signatureOf(Result result) {
    return Outcome.of(result)
        .find(SearchFigures.Signature.class)
        .map(SearchFigures.Signature::signature)
        .orElse("");
  }
}
