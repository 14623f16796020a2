package dev.orrery.check.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.check.transactions.Isolation;
import dev.orrery.check.transactions.IsolationLevel;
import dev.orrery.check.workloads.Workloads;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.Finding.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files whose workload never reads, beside those whose reads all came to nothing. */
class WritesAloneTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cas-register   | :write :value 1                | :read :value nil
          cas-register   | :write :value 1                | :cas :value [1 2]
          multi-register | :txn :value [[:write :x 1]]    | :txn :value [[:read :x nil]]
          queue          | :enqueue :value 1              | :dequeue :value nil
          set            | :add :value 1                  | :contains :value 1
          counter        | :add :value 1                  | :read :value nil
          counter-bounds | :add :value 1                  | :read :value nil
          set-contents   | :add :value 1                  | :read :value nil
          list-append    | :txn :value [[:append :x 1]]   | :txn :value [[:r :x nil]]
          """)
  void passOnlyIfOneCompletedAndNoReadWasAttempted(String model, String write, String read)
      throws IOException {
    Finding alone = check(model, op(0, "ok", write));
    assertThat(alone.kind()).isEqualTo(Kind.PASSED);
    assertThat(alone.reason()).contains("holds no read");
    for (String ending : new String[] {"fail", "info"}) {
      assertThat(check(model, op(0, ending, write)).kind()).isEqualTo(Kind.VACUOUS);
      assertThat(check(model, op(0, "ok", write) + op(1, ending, read)).kind())
          .isEqualTo(Kind.VACUOUS);
    }
  }

  private static String op(int process, String ending, String call) {
    return "{:process %d :type :invoke :f %s}\n{:process %d :type :%s :f %s}\n"
        .formatted(process, call, process, ending, call);
  }

  private Finding check(String model, String text) throws IOException {
    HistoryFile file = HistoryFile.read(Files.writeString(folder.resolve("history.edn"), text));
    return file.check(
        switch (model) {
          case "counter-bounds" -> Workloads.counterBounds();
          case "set-contents" -> Workloads.setContents();
          case "list-append" -> Isolation.listAppend(IsolationLevel.SERIALIZABLE);
          default -> Linearizability.of(file.model(model));
        });
  }
}
