package dev.orrery.formats;

import dev.orrery.check.history.HistoryCheck;
import dev.orrery.check.history.HistoryFile;
import dev.orrery.check.history.Linearizability;
import dev.orrery.check.transactions.Isolation;
import dev.orrery.check.transactions.IsolationLevel;
import dev.orrery.check.workloads.Workloads;
import dev.orrery.evidence.Finding;
import java.nio.file.Path;

/** Checks a history under the model that its file is named after. */
final class Histories {
  private Histories() {}

  static String check(Path file) {
    HistoryFile read = HistoryFile.read(file);
    Finding finding =
        checker(file.getFileName().toString().split("\\.", 2)[0], read).check(read.history());
    return "%s, %d operations, %s"
        .formatted(read.format(), read.history().entries().size(), finding.kind());
  }

  private static HistoryCheck checker(String model, HistoryFile file) {
    return switch (model) {
      case "list-append" -> Isolation.listAppend(IsolationLevel.STRICT_SERIALIZABLE);
      case "rw-register" -> Isolation.rwRegister(IsolationLevel.SNAPSHOT_ISOLATION);
      case "bank" -> Workloads.bank();
      case "log" -> Workloads.log();
      case "unique-ids" -> Workloads.uniqueIds();
      case "counter-bounds" -> Workloads.counterBounds();
      case "set-contents" -> Workloads.setContents();
      default -> Linearizability.of(file.model(model));
    };
  }
}
