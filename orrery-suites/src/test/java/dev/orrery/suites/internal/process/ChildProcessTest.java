package dev.orrery.suites.internal.process;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ChildProcessTest {
  private static final Duration LONG = ofSeconds(60);

  private static Command shell(String script) {
    return Command.of("sh", "-c", script);
  }

  private static String line(ChildProcess child) {
    return ((ReadResult.Line) child.receive(LONG)).text();
  }

  private static boolean runs(String pid) {
    try {
      return !Files.readString(Path.of("/proc", pid, "stat")).contains(") Z ");
    } catch (IOException gone) {
      return false;
    }
  }

  @Test
  void givesTheStatusAndBothStreams(@TempDir Path folder) throws IOException {
    Command command = shell("cat; pwd -P; echo $WORD >&2; exit 7").in(folder).with("WORD", "a b");
    try (ChildProcess child = command.start()) {
      assertThat(child.await(LONG)).hasValue(7);
      assertThat(child.kill()).isEqualTo(7);
      assertThat(child.stdout().text()).isEqualTo(folder.toRealPath() + "\n");
      assertThat(child.stderr().text()).isEqualTo("a b\n");
    }
  }

  @Test
  void aFloodKeepsItsStartAndItsEnd() {
    String flood = "echo first; head -c 5000000 /dev/zero; echo; echo last";
    try (ChildProcess child = shell("(" + flood + ") >&2; " + flood).keeping(1000).start()) {
      assertThat(child.await(LONG)).hasValue(0);
      child.kill();
      for (CapturedOutput capture : List.of(child.stdout(), child.stderr())) {
        assertThat(capture.total()).isEqualTo(5_000_012);
        assertThat(capture.text())
            .startsWith("first\n")
            .contains("[4999012 bytes left out]")
            .endsWith("\nlast\n");
      }
    }
  }

  @Test
  void aSlowReaderLosesNoLine() {
    try (ChildProcess child = shell("seq 50000; printf 'end\\r'").keeping(100).converse()) {
      for (int i = 1; i <= 50_000; i++) {
        assertThat(line(child)).isEqualTo(Integer.toString(i));
      }
      assertThat(line(child)).isEqualTo("end");
      assertThat(child.receive(LONG)).isEqualTo(new ReadResult.Closed());
    }
  }

  @Test
  void aLineThatIsTooLongIsReportedAndSkipped() {
    try (ChildProcess child = Command.of("cat").keeping(10).converse()) {
      assertThat(child.send("x".repeat(11), LONG)).isTrue();
      assertThat(child.send("héllo", LONG)).isTrue();
      assertThat(child.receive(LONG)).isEqualTo(new ReadResult.TooLong(10));
      assertThat(line(child)).isEqualTo("héllo");
    }
  }

  @Test
  void noWaitOnAHungChildLastsForEver() {
    try (ChildProcess child = Command.of("sleep", "600").converse()) {
      assertThat(child.await(ofMillis(10))).isEmpty();
      assertThat(child.receive(ofMillis(10))).isEqualTo(new ReadResult.Silence());
      assertThat(child.send("x".repeat(1 << 21), ofMillis(10))).isFalse();
      assertThat(child.kill()).isEqualTo(137);
    }
  }

  @Test
  void killsChildrenOrphansAndThoseInOtherSessions() {
    String script =
        "sleep 600 & echo $!; (sleep 600 & echo $!); setsid sh -c 'echo $$; exec sleep 600' & wait";
    try (ChildProcess child = shell(script).converse()) {
      List<String> pids = List.of(line(child), line(child), line(child));
      assertThat(pids).allMatch(ChildProcessTest::runs);
      child.kill();
      assertThat(pids).noneMatch(ChildProcessTest::runs);
    }
  }

  @Test
  void killsWhatAnExitedChildLeftBehind() {
    try (ChildProcess child = shell("sleep 600 & echo $!").converse()) {
      String orphan = line(child);
      assertThat(child.await(LONG)).hasValue(0);
      assertThat(runs(orphan)).isTrue();
      assertThat(child.kill()).isZero();
      assertThat(runs(orphan)).isFalse();
    }
  }

  @Test
  void killsItsOwnDaemonHoweverItDetachesAndNobodyElses() {
    String daemon = "setsid -f env -i sh -c 'echo $$; cd /; exec sleep 600 <&- >&- 2>&-'; cat";
    try (ChildProcess ours = shell(daemon).converse();
        ChildProcess theirs = shell(daemon).converse()) {
      String our = line(ours);
      String their = line(theirs);
      ours.closeInput();
      assertThat(ours.await(LONG)).hasValue(0);
      assertThat(ours.isAnyAlive()).isTrue();
      ours.kill();
      assertThat(runs(our)).isFalse();
      assertThat(runs(their)).isTrue();
    }
  }

  @Test
  void stopAsksFirst() {
    String script = "trap 'exit 5' TERM; echo ready; while :; do sleep 1; done";
    try (ChildProcess child = shell(script).converse()) {
      assertThat(line(child)).isEqualTo("ready");
      assertThat(child.stop(LONG)).isEqualTo(5);
    }
  }

  @Test
  void aMissingProgramIsBadInput() {
    assertThatThrownBy(() -> Command.of("no-such-program-here").start())
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("no-such-program-here");
  }
}
