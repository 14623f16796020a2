package dev.orrery.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Fault;
import dev.orrery.Host;
import dev.orrery.Node;
import dev.orrery.NodeGroup;
import dev.orrery.NodeId;
import dev.orrery.Program;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.internal.api.ProgramTerms;
import dev.orrery.internal.spi.Ability;
import dev.orrery.internal.spi.HostState;
import dev.orrery.internal.spi.Participant;
import dev.orrery.internal.spi.ParticipantContext;
import dev.orrery.internal.spi.ParticipantRuntime;
import dev.orrery.run.Exploration;
import dev.orrery.run.Replay;
import dev.orrery.run.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/**
 * A third kind of participant, which the engine runs, crashes, shrinks and replays without knowing
 * it.
 */
public class ParticipantRecipeTest {
  /** Runs programs such as {@code counter:memory}, which are no Java classes. */
  public static final class CounterRuntime implements ParticipantRuntime {
    @Override
    public boolean accepts(ProgramTerms program) {
      return program.mainClass().startsWith("counter:");
    }

    @Override
    public Function<NodeId, Participant> declare(List<String> group, ProgramTerms program) {
      return id -> new Counter(id, program.mainClass().equals("counter:durable"));
    }
  }

  /** Counts seconds, and starts again from nothing unless it is durable. */
  private static final class Counter implements Participant {
    private final HostState state;
    private final boolean durable;
    private ParticipantContext context;
    private int count;
    private int highest;

    Counter(NodeId id, boolean durable) {
      this.state = new HostState(id, told -> {}, key -> true);
      this.durable = durable;
    }

    @Override
    public Set<Ability> abilities() {
      return Set.of(Ability.REPLAY_BY_STEPS, Ability.RUN_CHEAPLY);
    }

    @Override
    public Node<?> state() {
      return state;
    }

    @Override
    public void start(ParticipantContext own) {
      context = own;
      context.setTimer("tick", Duration.ofSeconds(1));
    }

    @Override
    public void timerFired(String timer) {
      highest = Math.max(highest, ++count);
      context.publish(state.values(), "behind", highest - count);
      context.setTimer("tick", Duration.ofSeconds(1));
    }

    @Override
    public void receive(NodeId from, Object message) {}

    @Override
    public void endLife() {
      count = durable ? count : 0;
    }
  }

  private static Subject counting(String program) {
    return Subject.of(
        program,
        world -> {
          NodeGroup<Host> counters = world.hosts(List.of("a", "b"), Program.of(program));
          world.allow(Fault.restart());
          world.always(
              "no count goes back",
              () -> counters.all(host -> host.value("behind", Integer.class).orElse(0) == 0));
        });
  }

  @Test
  void itsBugIsFoundShrunkAndReplayed() {
    Result found = Simulation.of(counting("counter:memory")).seed(1).runs(200).run();
    assertThat(found.property()).as(found.text()).isEqualTo("no count goes back");
    assertThat(found.trace().steps()).as(found.text()).isLessThan(12);
    assertThat(Replay.strict(counting("counter:memory"), found.trace()).hash())
        .isEqualTo(found.hash());
  }

  @Test
  void theRightProgramPasses() {
    Result result = Simulation.of(counting("counter:durable")).seed(1).runs(200).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    assertThat(result.text()).contains("restart");
  }

  @Test
  void whatItCannotDoIsRefused() {
    Result result = Exploration.of(counting("counter:durable")).run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.ERROR);
    assertThat(result.reason()).contains("host");
  }
}
