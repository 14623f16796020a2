package dev.orrery.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.BadInputException;
import dev.orrery.check.history.HistoryFile;
import dev.orrery.check.history.Model;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a history is read, and where its model starts. */
final class HistoryOptions {
  private static final List<String> NIL_READS = List.of("empty", "unknown");

  @Option(
      names = "--initial",
      paramLabel = "JSON",
      description = "The value at which a built-in model starts.")
  @Nullable String initial;

  @Option(
      names = "--independent",
      description = "Jepsen's values are [key value], even where the file does not show it.")
  boolean independent;

  @Option(
      names = "--nil-reads",
      paramLabel = "empty|unknown",
      description =
          "What a read of nil means in Jepsen's formats, where the verdict depends on it.")
  @Nullable String nilReads;

  HistoryFile read(Path file) {
    if (nilReads != null && !NIL_READS.contains(nilReads)) {
      throw BadInputException.unknown("meaning of --nil-reads", nilReads, NIL_READS);
    }
    HistoryFile read = independent ? HistoryFile.readIndependent(file) : HistoryFile.read(file);
    try {
      return nilReads == null ? read : read.withNilReads(nilReads.equals("unknown"));
    } catch (BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    }
  }

  /** What a replay needs on its command line. */
  List<String> replayOptions() {
    List<String> words = new ArrayList<>();
    if (initial != null) {
      words.add("--initial=" + initial);
    }
    if (independent) {
      words.add("--independent");
    }
    if (nilReads != null) {
      words.add("--nil-reads=" + nilReads);
    }
    return words;
  }

  /** The model of this name, for each file. */
  Function<HistoryFile, Model> models(String model) {
    if (!Model.names().contains(model)) {
      Model own = CheckOptions.supplied(model, Model.class, "model", Model.names());
      if (initial != null) {
        throw new BadInputException("--initial is for built-in models only");
      }
      return file -> own;
    } else if (initial == null) {
      return file -> file.model(model);
    }
    try {
      Object value =
          new ObjectMapper()
              .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readValue(initial, Object.class);
      Model started = Model.named(model).startingAt(value);
      return file -> started;
    } catch (JsonProcessingException e) {
      throw new BadInputException(
          "--initial takes JSON, such as 0 or '\"text\"', not " + initial, e);
    }
  }
}
