package dev.orrery.jvm.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.jvm.kernel.SocketSystem.Kind;
import dev.orrery.os.internal.ErrnoException;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds the sockets of {@code orrery-os} to those of the real kernel. It lies in this module
 * because calling the C library takes a newer Java than that one is built for.
 */
@EnabledOnOs(OS.LINUX)
class RealSocketsTest {
  private static final int SEQUENCES = Integer.getInteger("orrery.sequences", 150);
  private static final int CALLS = 150;

  @TempDir Path folder;

  private Set<String> outcomesOfRandomCalls(Kind kind) throws ErrnoException {
    Set<String> outcomes = new TreeSet<>();
    for (int seed = 0; seed < SEQUENCES; seed++) {
      try (SocketSystem simulated = new SimulatedSockets(kind, seed);
          SocketSystem real = new LinuxSockets(kind, folder)) {
        new SocketSequence(kind, simulated, real, seed, outcomes).run(CALLS);
      }
    }
    return outcomes;
  }

  @Test
  void tcp() throws ErrnoException {
    assertThat(outcomesOfRandomCalls(Kind.TCP))
        .contains("accept ok", "bind EADDRINUSE", "listen EADDRINUSE", "error ECONNREFUSED")
        .contains("read ok", "read ECONNRESET", "write EPIPE", "shutdown ENOTCONN");
  }

  @Test
  void udp() throws ErrnoException {
    assertThat(outcomesOfRandomCalls(Kind.UDP))
        .contains("read ok", "bind EADDRINUSE", "read ECONNREFUSED", "write ECONNREFUSED");
  }

  @Test
  void unixDomain() throws ErrnoException {
    assertThat(outcomesOfRandomCalls(Kind.UNIX))
        .contains("connect ENOENT", "connect ECONNREFUSED", "connect EAGAIN", "bind EADDRINUSE")
        .contains("read ok", "read ECONNRESET", "write EPIPE");
  }
}
