package dev.orrery.linux;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.run.ClockSweep;
import dev.orrery.run.CrashSweep;
import dev.orrery.run.Replay;
import dev.orrery.run.ScenarioRun;
import java.time.Duration;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What faults and failures do to a native host. */
class FaultsTest {
  @Test
  void aStopRunsItsHandlerAndACrashDoesNot() {
    Program polite = Guests.shell("trap 'echo bye; exit 0' TERM; echo hello; sleep 999 & wait");
    Guests.Ended ended =
        Guests.run(
            polite,
            (script, host) -> {
              script.runFor(ofSeconds(1));
              script.crash(host);
              script.start(host);
              script.runFor(ofSeconds(1));
              script.stop(host);
              script.runFor(ofSeconds(1));
              script.expect("it is down", !host.isUp());
            });
    Guests.ends(Verdict.PASSED, ended.result());
    assertThat(ended.output()).containsExactly("hello", "hello", "bye");
  }

  @Test
  void oneThatIgnoresAStopIsKilledAfterHalfAMinute() {
    Guests.ends(
        Verdict.PASSED,
        Guests.run(
                Guests.shell("trap '' TERM; sleep 999"),
                (script, host) -> {
                  script.runFor(ofSeconds(1));
                  script.stop(host);
                  script.runFor(ofSeconds(29));
                  script.expect("it is still up", host.isUp());
                  script.runFor(ofSeconds(2));
                  script.expect("it is down", !host.isUp());
                })
            .result());
  }

  @Test
  void oneThatIsPausedAsItStopsIsStartedAgainWhenFaultsEnd() {
    Program slowToGo = Guests.shell("trap 'sleep 0.5; exit 0' TERM; sleep 999 & wait");
    Guests.ends(
        Verdict.PASSED,
        ScenarioRun.run(
            Subject.of(
                "stopping",
                world -> {
                  NodeRef<Host> host = world.host("host", slowToGo);
                  // A packet during the pause has the host run, and exit, in the very step that
                  // resumes it.
                  world.host(
                      "caller", Guests.shell("sleep 1.5; bash -c ': </dev/tcp/host/1'; sleep 999"));
                  Script script = world.script();
                  script.startAll();
                  script.runFor(ofSeconds(1));
                  script.stop(host);
                  script.runFor(ofMillis(100));
                  script.pause(host);
                  script.runFor(ofSeconds(1));
                  script.settle();
                  script.expect("it is up", host.isUp());
                })));
  }

  @Test
  void itsClocksGoOnThroughAPauseAndFollowAStep() {
    Guests.Ended ended =
        Guests.run(
            Guests.shell("sleep 1; date +%T; sleep 1; date +%T"),
            (script, host) -> {
              script.runFor(ofMillis(500));
              script.pause(host);
              script.runFor(ofSeconds(10));
              script.resume(host);
              script.runFor(ofMillis(500));
              script.stepClock(host, Duration.ofHours(1));
              script.runFor(ofSeconds(5));
            });
    assertThat(ended.output()).containsExactly("00:00:10", "01:00:11");
  }

  @Test
  void theDisksTroublesReachIt() {
    String code =
        """
        import errno, os, time
        fd = os.open("/data/file", os.O_CREAT | os.O_WRONLY)
        for action in [lambda: os.mkdir("/data/folder"), lambda: os.fsync(fd), lambda: os.fsync(fd)]:
            time.sleep(10)
            start = time.monotonic()
            try:
                action()
                print(round(time.monotonic() - start))
            except OSError as e:
                print(errno.errorcode[e.errno])
        """;
    Guests.Ended ended =
        Guests.run(
            Guests.python(code),
            (script, host) -> {
              script.runFor(ofSeconds(5));
              script.fillDisk(host);
              script.failNextSync(host);
              script.runFor(ofSeconds(20));
              script.slowSyncs(host, ofSeconds(3));
              script.runFor(ofSeconds(20));
            });
    assertThat(ended.output()).containsExactly("ENOSPC", "EIO", "3");
  }

  private static Subject mapped(String afterStore) {
    String code =
        """
        import mmap, os
        fd = os.open("/data/file", os.O_CREAT | os.O_RDWR)
        os.ftruncate(fd, 1 << 20)
        os.fsync(fd)
        os.fsync(os.open("/data", os.O_RDONLY))
        memory = mmap.mmap(fd, 1 << 20)
        print("found", memory[500_000])
        memory[500_000] = 1
        """
            + afterStore
            + "\nprint('stored')";
    return Subject.of(
        "mapped",
        world -> {
          NodeRef<Host> host = world.host("host", Guests.python(code));
          world.phases(ofSeconds(1), ofSeconds(1));
          world.always(
              "a store is kept",
              () -> !String.join(" ", host.state().output()).contains("stored found 0"));
        });
  }

  @Test
  void aStoreToAMappingSurvivesACrashAndOnceSyncedAPowerLoss() {
    Guests.ends(
        Verdict.PASSED,
        CrashSweep.of(mapped("memory.flush()")).seed(1).disks(2).withoutSecondCrash().run());
    Guests.ends(
        Verdict.VIOLATED, CrashSweep.of(mapped("pass")).seed(1).disks(2).withoutShrinking().run());
    Guests.Ended crashed =
        Guests.run(
            Guests.python(
                "import mmap, os, time; fd = os.open('/data/f', os.O_CREAT | os.O_RDWR);"
                    + " os.ftruncate(fd, 9); m = mmap.mmap(fd, 9); print(m[3]); m[3] = 7;"
                    + " time.sleep(99)"),
            (script, host) -> {
              script.runFor(ofSeconds(1));
              script.crash(host);
              script.start(host);
              script.runFor(ofSeconds(1));
            });
    assertThat(crashed.output()).containsExactly("0", "7");
  }

  @Test
  void aHugeSparseFileCanBeMappedOnlyToBeRead() {
    String code =
        """
        import mmap, os
        os.ftruncate(os.open("/data/f", os.O_CREAT | os.O_RDWR), 8 << 30)
        print(mmap.mmap(os.open("/data/f", os.O_RDONLY), 0, prot=mmap.PROT_READ)[7 << 30])
        mmap.mmap(os.open("/data/f", os.O_RDWR), 4096)
        """;
    Guests.Ended ended = Guests.run(Guests.python(code));
    assertThat(ended.output()).containsExactly("0");
    assertThat(Guests.ends(Verdict.ERROR, ended.result()).reason())
        .contains("a mapped and writable file of more than 1 GB is not supported");
  }

  private static Subject timing(String clock) {
    return Subject.of(
        "timing",
        world -> {
          NodeRef<Host> host =
              world.host(
                  "host",
                  Guests.python(
                      "from time import *; a = %1$s(); b = %1$s(); time(); print(b >= a)"
                          .formatted(clock)));
          world.phases(ofSeconds(1), ofSeconds(1));
          world.always("time goes forward", () -> !host.state().output().contains("False"));
        });
  }

  @Test
  void theClockSweepStepsBetweenTwoReadingsWithNoCallBetweenThem() {
    Guests.ends(Verdict.VIOLATED, ClockSweep.of(timing("time")).seed(1).withoutShrinking().run());
  }

  @Tag("long")
  @Test
  void theClockSweepPassesAMonotonicClock() {
    Guests.ends(Verdict.PASSED, ClockSweep.of(timing("monotonic")).seed(1).run());
  }

  @Test
  void aProcessThatCrashesIsAViolationUnlessThatIsTolerated() {
    Program aborts = Guests.python("import os; os.abort()");
    assertThat(Guests.ends(Verdict.VIOLATED, Guests.run(aborts).result()).reason())
        .contains("died of SIGABRT");
    assertThat(Guests.run(Guests.python("import ctypes; ctypes.string_at(8)")).result().reason())
        .contains("died of SIGSEGV");
    assertThat(Guests.run(aborts.with(Program.Option.TOLERATE_UNCAUGHT_EXCEPTIONS)).status())
        .hasValue(134);
  }

  @Test
  void aLoopWithNoCallIsAnErrorThatSaysSo() {
    System.setProperty("orrery.hangSeconds", "1");
    try {
      assertThat(
              Guests.ends(Verdict.ERROR, Guests.run(Guests.shell("while :; do :; done")).result())
                  .reason())
          .contains("without a system call");
    } finally {
      System.clearProperty("orrery.hangSeconds");
    }
  }

  @Test
  void aPollingLoopAndAHostThatIsStuckAreNoticed() {
    Function<String, String> summary =
        code ->
            Guests.search(
                    1,
                    world -> {
                      world.host("host", Guests.python(code));
                      world.phases(ofSeconds(3), ofSeconds(1));
                      world.always("nothing", () -> true);
                    })
                .run()
                .text();
    assertThat(summary.apply("import select\nwhile True: select.select([], [], [], 0)"))
        .contains("polls without waiting");
    assertThat(
            summary.apply(
                "import threading; lock = threading.Lock(); lock.acquire(); lock.acquire()"))
        .contains("may be deadlocked");
    assertThat(summary.apply("import select\nwhile True: select.select([], [], [], 0.001)"))
        .startsWith("PASSED")
        .doesNotContain("polls", "deadlocked");
  }

  private static SystemDefinition counting(String guard) {
    String code =
        """
        import contextlib, os, threading
        guard = %s
        fd = os.open("/data/count", os.O_CREAT | os.O_RDWR)
        def add():
            with guard:
                os.pwrite(fd, b"x", os.fstat(fd).st_size)
        threads = [threading.Thread(target=add) for _ in range(3)]
        for thread in threads: thread.start()
        for thread in threads: thread.join()
        print(os.fstat(fd).st_size)
        """
            .formatted(guard);
    return world -> {
      NodeRef<Host> host = world.host("host", Guests.python(code));
      world.always(
          "no addition is lost", () -> host.state().output().stream().allMatch("3"::equals));
    };
  }

  @Test
  void aRaceBetweenCallsIsFoundAndReplayed() {
    SystemDefinition racy = counting("contextlib.nullcontext()");
    Result found = Guests.ends(Verdict.VIOLATED, Guests.search(100, racy).withoutShrinking().run());
    assertThat(
            Guests.ends(Verdict.VIOLATED, Replay.strict(Subject.of("native", racy), found.trace()))
                .hash())
        .isEqualTo(found.hash());
    Guests.ends(Verdict.PASSED, Guests.search(10, counting("threading.Lock()")).run());
  }

  @Tag("long")
  @Test
  void aRaceIsShrunkToAFewSwitchesThatAReplayDictates() {
    SystemDefinition racy = counting("contextlib.nullcontext()");
    Result found = Guests.ends(Verdict.VIOLATED, Guests.search(100, racy).run());
    assertThat(found.trace().header().plan().toString()).contains("preempt 1.");
    assertThat(
            Guests.ends(Verdict.VIOLATED, Replay.strict(Subject.of("native", racy), found.trace()))
                .hash())
        .isEqualTo(found.hash());
  }

  @Test
  void hostsFindEachOtherByNameAndGetThroughFaults() {
    String server =
        """
        import socket, threading
        udp = socket.socket(type=socket.SOCK_DGRAM)
        udp.bind(("", 7))
        def echo():
            while True: udp.sendto(*udp.recvfrom(9))
        threading.Thread(target=echo).start()
        listener = socket.create_server(("", 7))
        while True: listener.accept()[0].send(b"tcp")
        """;
    String client =
        """
        import socket, time
        while True:
            try:
                udp = socket.socket(type=socket.SOCK_DGRAM)
                udp.settimeout(1)
                udp.sendto(socket.create_connection(("server", 7), 1).recv(9), ("server", 7))
                print(udp.recv(9).decode())
            except OSError:
                print("failed")
            time.sleep(1)
        """;
    SystemDefinition system =
        world -> {
          NodeRef<Host> serving = world.host("server", Guests.python(server));
          NodeRef<Host> asking = world.host("client", Guests.python(client));
          world.allow(
              Fault.partition(),
              Fault.powerLoss(),
              Fault.nameFailure(),
              Fault.addressChange().on(serving),
              Fault.disconnect());
          world.phases(ofSeconds(10), ofSeconds(30));
          world.sometimes("a fault is felt", () -> asking.state().output().contains("failed"));
          world.eventually(
              "answers come",
              () -> asking.state().output().reversed().stream().limit(1).anyMatch("tcp"::equals));
        };
    String alone = Guests.ends(Verdict.PASSED, Guests.search(6, system).run()).hash();
    assertThat(Guests.search(6, system).workers(2).run().hash()).isEqualTo(alone);
  }
}
