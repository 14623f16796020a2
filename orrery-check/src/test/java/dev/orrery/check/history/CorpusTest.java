package dev.orrery.check.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.check.Corpus;
import dev.orrery.check.transactions.Isolation;
import dev.orrery.check.transactions.IsolationLevel;
import dev.orrery.check.workloads.Workloads;
import dev.orrery.evidence.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Histories of real systems, with the verdicts of Porcupine and Knossos. */
class CorpusTest {
  private static final Map<String, Finding.Kind> KINDS =
      Map.of(
          "valid",
          Finding.Kind.PASSED,
          "invalid",
          Finding.Kind.VIOLATED,
          "empty",
          Finding.Kind.VACUOUS,
          "vacuous",
          Finding.Kind.VACUOUS);

  @Test
  void everyHistoryOfTransactionsGetsItsVerdict() throws IOException {
    Path folder = Corpus.folder("transactions");
    List<String> rows = Files.readAllLines(folder.resolve("expected.tsv"));
    assertThat(rows).hasSizeGreaterThan(5);
    for (String row : rows.subList(1, rows.size())) {
      String[] cells = row.split("\t", -1);
      HistoryCheck check =
          switch (cells[1]) {
            case "list-append" -> Isolation.listAppend(IsolationLevel.named(cells[2]));
            case "rw-register" -> Isolation.rwRegister(IsolationLevel.named(cells[2]));
            case "bank" -> Workloads.bank();
            case "counter-bounds" -> Workloads.counterBounds();
            case "set-contents" -> Workloads.setContents();
            default -> throw new AssertionError(row);
          };
      HistoryFile file = HistoryFile.read(folder.resolve(cells[0]));
      Finding finding = file.check(check);
      assertThat(finding.kind().name())
          .as("%s: %s", row, finding.reason())
          .isEqualToIgnoringCase(cells[3]);
    }
  }

  @Test
  void everyHistoryGetsItsVerdict() throws IOException {
    Path folder = Corpus.folder("histories");
    List<String> rows = Files.readAllLines(folder.resolve("expected.tsv"));
    assertThat(rows).hasSizeGreaterThan(100);
    for (String row : rows.subList(1, rows.size())) {
      String[] cells = row.split("\t", -1);
      HistoryFile file = HistoryFile.read(folder.resolve(cells[0]));
      Finding finding = file.check(Linearizability.of(file.model(cells[1])));
      assertThat(finding.kind()).as("%s: %s", row, finding.reason()).isEqualTo(KINDS.get(cells[2]));
      if (finding.detail() != null) {
        assertThat(finding.detail().get("minimal").asBoolean())
            .as("%s: %s", row, finding.reason())
            .isTrue();
      }
    }
  }
}
