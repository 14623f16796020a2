package dev.orrery.examples.raftspec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.examples.raftspec.State.Role;
import dev.orrery.run.Exploration;
import dev.orrery.spec.Spec;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RaftModelTest {
  private static Result explore(Spec<State> spec) {
    return Exploration.of(Subject.of("raft-spec", spec.asSystem())).run();
  }

  @Test
  void twoNodesKeepTheSpecsProperties() {
    assertPasses(new RaftModel(2, 2, 2, 2, 1), 523);
  }

  @Test
  @Tag("long")
  void threeNodesKeepThemThroughARollback() {
    assertPasses(new RaftModel(3, 3, 2, 2, 1), 22_109);
  }

  private static void assertPasses(RaftModel model, long states) {
    Result result = explore(model.spec());
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    assertThat(result.figure("states")).isEqualTo(states);
  }

  @Test
  void anElectionWithoutAQuorumBreaksThem() {
    Spec<State> spec = new RaftModel(3, 3, 2, 2, 1).spec().action("Usurp", RaftModelTest::usurp);
    assertThat(explore(spec).property()).isEqualTo("one leader per term");
  }

  private static List<State> usurp(State state) {
    return Stream.of("n0", "n1")
        .filter(node -> state.server(node).role() == Role.CANDIDATE)
        .map(
            node -> state.with(node, state.server(node).as(Role.LEADER, state.server(node).term())))
        .toList();
  }
}
