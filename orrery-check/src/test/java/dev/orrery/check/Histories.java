package dev.orrery.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.check.history.HistoryFile;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Small histories, written briefly. */
public final class Histories {
  private Histories() {}

  /**
   * One operation after another, each as "process type function value", and then "-> result" if
   * that differs. The type {@code invoke} only begins one, which "process end ..." ends.
   */
  public static History of(Path folder, String... operations) {
    StringBuilder text = new StringBuilder();
    for (String operation : operations) {
      String[] words = operation.split(" ", 4);
      String[] values = words[3].split(" -> ", -1);
      String line = "{:process " + words[0] + " :type :%s :f :" + words[2] + " :value %s}\n";
      if (!words[1].equals("end")) {
        text.append(String.format(line, "invoke", values[0]));
      }
      if (!words[1].equals("invoke")) {
        text.append(String.format(line, words[1].replace("end", "ok"), values[values.length - 1]));
      }
    }
    try {
      return HistoryFile.read(Files.writeString(folder.resolve("history.edn"), text)).history();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The types of a violation's anomalies, or else the finding's kind. */
  public static List<String> outcome(Finding finding) {
    JsonNode detail = finding.detail();
    return detail == null
        ? List.of(finding.kind().name())
        : detail.get("anomalies").findValuesAsText("type");
  }
}
