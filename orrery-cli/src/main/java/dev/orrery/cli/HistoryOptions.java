package dev.orrery.cli;

import dev.orrery.BadInputException;
import dev.orrery.check.history.HistoryFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a history is read, and what it is checked against. */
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

  @Option(
      names = "--isolation",
      paramLabel = "LEVEL",
      description =
          "For list-append and rw-register: read-uncommitted, read-committed, repeatable-read,"
              + " snapshot-isolation or serializable, each also with strong-session- or strong-"
              + " before it. The default is strict-serializable.")
  @Nullable String isolation;

  @Option(
      names = "--total",
      paramLabel = "N",
      description = "For bank: the money in all accounts. The default is that of the first read.")
  @Nullable Long total;

  @Option(names = "--negative-balances", description = "For bank: accounts may be overdrawn.")
  boolean negativeBalances;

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
    Optional.ofNullable(initial).ifPresent(value -> words.add("--initial=" + value));
    Optional.ofNullable(nilReads).ifPresent(value -> words.add("--nil-reads=" + value));
    Optional.ofNullable(isolation).ifPresent(value -> words.add("--isolation=" + value));
    Optional.ofNullable(total).ifPresent(value -> words.add("--total=" + value));
    if (negativeBalances) {
      words.add("--negative-balances");
    }
    if (independent) {
      words.add("--independent");
    }
    return words;
  }

  /**
   * Refuses the first option that was given and is not among these. Any file can be independent.
   */
  void allowOnly(String where, String... allowed) {
    for (String word : replayOptions()) {
      String option = word.split("=", 2)[0];
      if (!option.equals("--independent") && !List.of(allowed).contains(option)) {
        throw new BadInputException(option + " does nothing " + where + "; leave it out");
      }
    }
  }
}
