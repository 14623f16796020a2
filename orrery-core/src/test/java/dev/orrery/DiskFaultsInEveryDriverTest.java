package dev.orrery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.run.Exploration;
import dev.orrery.run.Replay;
import dev.orrery.run.ScenarioRun;
import dev.orrery.run.Simulation;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each fault of the disk breaks a careless store under a search, a script and a replay alike. */
class DiskFaultsInEveryDriverTest {
  private static final class Store implements Node<String> {
    private byte saved;

    void save(Context<String> context) {
      context.disk().append("log", new byte[] {7});
      context.disk().sync("log");
      saved++;
      context.always("the log is intact", context.disk().read("log")[0] == 7);
    }

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {}
  }

  record Case(Fault fault, BiConsumer<Script, Addresses> scripted, String symptom) {}

  static Stream<Case> cases() {
    return Stream.of(
        new Case(Fault.diskFull(), Script::fillDisk, "No space left"),
        new Case(Fault.diskError(), Script::failNextIo, "log: Input/output error"),
        new Case(Fault.syncFailure(), Script::failNextSync, "Sync failed"),
        new Case(Fault.bitFlip(), Script::flipBit, "the log is intact"));
  }

  private static Subject searched(Fault... faults) {
    return Subject.of(
        "store",
        world -> {
          NodeRef<Store> store = world.node("store", Store::new);
          world.action("save", store, Store::save).atMost(2);
          world.allow(faults);
        });
  }

  private static Result scripted(BiConsumer<Script, Addresses> between) {
    return ScenarioRun.run(
        Subject.of(
            "store",
            world -> {
              NodeRef<Store> store = world.node("store", Store::new);
              Script script = world.script();
              script.startAll();
              script.call(store, "save", Store::save);
              between.accept(script, store);
              script.call(store, "save", Store::save);
              script.expect("both are saved", store.state().saved == 2);
            }));
  }

  @Test
  void aSlowDiskIsNoTestOfANodeWhoseHandlersTakeNoTime() {
    Subject subject = searched(Fault.slowDisk());
    Result random = Simulation.of(subject).seed(1).runs(50).workers(1).run();
    assertThat(random.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(random.text()).contains("only a host waits for its disk");
    assertThat(Exploration.of(subject).workers(1).run().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(scripted((script, node) -> script.slowDisk(node, Duration.ofSeconds(1))).text())
        .contains("only a host waits for its disk");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void everyDriverInjectsIt(Case one) {
    Subject subject = searched(one.fault);
    Result random = Simulation.of(subject).seed(1).runs(500).workers(1).run();
    assertThat(random.text()).contains(one.symptom);
    assertThat(Replay.strict(subject, random.trace()).text()).contains(one.symptom);
    assertThat(Exploration.of(subject).workers(1).run().text()).contains(one.symptom);
    assertThat(scripted(one.scripted).text()).contains(one.symptom);
  }

  @Test
  void withoutAFaultTheStorePasses() {
    assertThat(Exploration.of(searched()).workers(1).run().verdict()).isEqualTo(Verdict.PASSED);
    BiConsumer<Script, Addresses> fill = Script::fillDisk;
    assertThat(scripted(fill.andThen(Script::freeDisk)).verdict()).isEqualTo(Verdict.PASSED);
  }
}
