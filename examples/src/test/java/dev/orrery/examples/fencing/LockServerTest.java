package dev.orrery.examples.fencing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.check.itf.ItfTrace;
import dev.orrery.evidence.Finding;
import dev.orrery.examples.Corpus;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LockServerTest {
  private static List<ItfTrace> traces() throws IOException {
    List<ItfTrace> traces =
        Corpus.files("itf").stream()
            .filter(file -> file.toString().endsWith(".itf.json"))
            .map(ItfTrace::read)
            .toList();
    assertThat(traces).extracting(ItfTrace::size).containsExactly(11, 11, 6);
    return traces;
  }

  @Test
  void followsQuintsTraces() throws IOException {
    for (ItfTrace trace : traces()) {
      Finding finding = LockServerDriver.of(LockServer::new).run(trace);
      assertThat(finding.kind()).as(finding.reason()).isEqualTo(Finding.Kind.PASSED);
    }
  }

  /** Starts its tokens again whenever the lock is free. */
  private static final class Forgetful extends LockServer {
    Forgetful(Set<String> clients) {
      super(clients);
    }

    @Override
    public long token() {
      return holder() instanceof Free ? 0 : super.token();
    }
  }

  @Test
  void aPlantedDifferenceIsReportedAtItsStep() throws IOException {
    assertThat(LockServerDriver.of(Forgetful::new).run(traces().getFirst()).reason())
        .isEqualTo(
            """
            ok_0.itf.json: at step 3, release, the implementation differs from the spec
              token: spec 1, implementation 0\
            """);
  }
}
