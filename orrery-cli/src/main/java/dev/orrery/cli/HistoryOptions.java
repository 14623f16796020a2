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
  @Option(
      names = "--initial",
      paramLabel = "JSON",
      description = "The value at which a built-in model starts.")
  @Nullable String initial;

  @Option(
      names = "--independent",
      description = "Jepsen's values are [key value], even where the file does not show it.")
  boolean independent;

  HistoryFile read(Path file) {
    return independent ? HistoryFile.readIndependent(file) : HistoryFile.read(file);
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
