package dev.orrery.examples.microraft;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Addresses;
import dev.orrery.Messages;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Result;
import dev.orrery.Script;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.run.ScenarioRun;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** No release is known to break the two invariants, so here a faulty disk breaks them. */
class RaftPropertiesTest {
  private static final Duration PATIENCE = ofSeconds(20);

  @Test
  void forgottenVotesGiveTwoLeadersInATerm() {
    Result result =
        run(
            world -> {
              NodeGroup<Server> servers = MicroRaft.cluster(world, Settings.fixed(world, 0, 1000));
              Script script = world.script();
              elect(script, servers.get(0), servers.get(1));
              script.crash(servers.get(0));
              wipe(script, servers.get(1));
              elect(script, servers.get(2), servers.get(1));
            });
    assertThat(result.property()).as(result.text()).isEqualTo(RaftProperties.ONE_LEADER);
  }

  @Test
  void aForgottenLogGivesEntriesThatDisagree() {
    Result result =
        run(
            world -> {
              NodeGroup<Server> servers = MicroRaft.cluster(world, Settings.fixed(world, 0, 1000));
              Script script = world.script();
              script.start(servers.get(2));
              elect(script, servers.get(0), servers.get(1));
              script.crash(servers.get(2));
              script.call(servers.get(0), "write", Server::write);
              script.runFor(ofSeconds(1));
              script.crash(servers.get(0));
              wipe(script, servers.get(1));
              script.dropAll(Messages.any());
              script.start(Addresses.of(servers.get(1), servers.get(2)));
              script.runFor(PATIENCE);
            });
    assertThat(result.property()).as(result.text()).isEqualTo(RaftProperties.ENTRIES_AGREE);
  }

  /** The voter starts first, so its own pre-vote reaches nobody. */
  private static void elect(Script script, NodeRef<Server> candidate, NodeRef<Server> voter) {
    script.start(voter);
    script.dropAll(Messages.any());
    script.start(candidate);
    script.deliverUntilQuiet();
    script.expect("it leads", candidate.state().leads());
  }

  private static void wipe(Script script, NodeRef<Server> server) {
    script.call(
        server,
        "loses its files",
        (node, context) -> context.disk().list("").forEach(context.disk()::delete));
    script.crash(server);
  }

  private static Result run(SystemDefinition scenario) {
    return ScenarioRun.run(Subject.of("planted", scenario));
  }
}
