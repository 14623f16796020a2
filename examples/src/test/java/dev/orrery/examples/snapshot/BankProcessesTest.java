package dev.orrery.examples.snapshot;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.check.cut.Cuts;
import dev.orrery.evidence.Finding;
import dev.orrery.suites.internal.process.ChildProcess;
import dev.orrery.suites.internal.process.Command;
import dev.orrery.suites.internal.process.ReadResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three JVMs on loopback UDP, each behind a proxy that drops, duplicates and reorders. */
class BankProcessesTest {
  private static final int BANKS = 3;
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Pattern WHOLE =
      Pattern.compile("whole (bank-\\d)\\.(\\d+)\\.(\\d+) total 3000 in-flight (\\d+)");

  private record Audit(Path file, int inFlight) {}

  @TempDir Path folder;
  private final List<HostileProxy> proxies = new ArrayList<>();
  private final List<ChildProcess> banks = new ArrayList<>();

  @AfterEach
  void stop() {
    proxies.forEach(HostileProxy::close);
    banks.forEach(ChildProcess::close);
  }

  @Test
  void aHundredSnapshotsUnderLoadAllVerifyAndARestartFromOneKeepsTheMoney() throws IOException {
    for (int i = 0; i < BANKS; i++) {
      proxies.add(new HostileProxy(i));
    }
    startAll(List.of());
    List<Audit> audits = new ArrayList<>(List.of(audit(banks.getFirst())));
    tellAll("busy");
    for (int round = 0; round < 34; round++) {
      tell(banks.get(round % BANKS), "count");
      audits.addAll(auditAll());
    }
    Audit fullest = Collections.max(audits, Comparator.comparingInt(Audit::inFlight));
    assertThat(fullest.inFlight).isPositive();

    tellAll("audit");
    assertThat(banks.stream().map(ChildProcess::kill).toList()).containsOnly(128 + 9);
    banks.clear();
    startAll(List.of(fullest.file.toString()));
    audits.addAll(auditAll());
    tellAll("busy");
    audits.addAll(auditAll());
    banks.forEach(ChildProcess::closeInput);
    banks.forEach(bank -> assertThat(bank.await(PATIENCE)).hasValue(0));

    Finding finding = Cuts.exact().ofKilledProcesses().check(folder.resolve("logs"));
    assertThat(finding.kind()).as(finding.reason()).isEqualTo(Finding.Kind.PASSED);
    assertThat(finding.detail().path("whole").size())
        .isGreaterThanOrEqualTo(audits.size())
        .isGreaterThan(100);
    assertThat(audits)
        .allSatisfy(audit -> assertThat(Bank.total(Bank.STORE.read(audit.file))).isEqualTo(3000));
    assertThat(Cuts.exact().check(folder.resolve("logs")).reason()).contains("is cut off");
    assertThat(proxies)
        .allMatch(
            proxy ->
                proxy.dropped.get() > 0 && proxy.duplicated.get() > 0 && proxy.reordered.get() > 0);
  }

  private void startAll(List<String> resumeFrom) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    for (int i = 1; i <= BANKS; i++) {
      List<String> words =
          new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx128m"));
      words.addAll(
          List.of(
              "-cp",
              System.getProperty("java.class.path"),
              BankProcess.class.getName(),
              "" + i,
              "" + BANKS,
              folder.toString()));
      words.addAll(resumeFrom);
      banks.add(Command.of(words).converse());
    }
    for (int i = 0; i < BANKS; i++) {
      proxies.get(i).target = Integer.parseInt(hear(banks.get(i)));
    }
    tellAll(proxies.stream().map(proxy -> "" + proxy.port()).collect(joining(" ")));
  }

  /** Has each bank start a snapshot, so that they overlap, and waits for all three. */
  private List<Audit> auditAll() {
    tellAll("audit");
    return banks.stream().map(this::audit).toList();
  }

  private Audit audit(ChildProcess bank) {
    String line = hear(bank);
    Matcher whole = WHOLE.matcher(line);
    assertThat(whole.matches()).as(line).isTrue();
    Path file =
        folder
            .resolve(whole.group(1))
            .resolve("snapshots/" + whole.group(2) + "-" + whole.group(3) + ".jsonl");
    return new Audit(file, Integer.parseInt(whole.group(4)));
  }

  private void tellAll(String line) {
    banks.forEach(bank -> tell(bank, line));
  }

  private static void tell(ChildProcess bank, String line) {
    assertThat(bank.send(line, PATIENCE)).isTrue();
  }

  private static String hear(ChildProcess bank) {
    ReadResult reply = bank.receive(PATIENCE);
    assertThat(reply).as(() -> bank.stderr().text()).isInstanceOf(ReadResult.Line.class);
    return ((ReadResult.Line) reply).text();
  }
}
