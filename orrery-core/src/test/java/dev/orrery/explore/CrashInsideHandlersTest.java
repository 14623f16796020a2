package dev.orrery.explore;

import static dev.orrery.Verdict.PASSED;
import static dev.orrery.Verdict.VIOLATED;
import static dev.orrery.explore.Toy.A;
import static dev.orrery.explore.Toy.expect;
import static dev.orrery.explore.Toy.search;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.run.Replay;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A crash can strike between any two effects of any handler, at either end of a connection. */
class CrashInsideHandlersTest {
  /** Writes two files in one of its handlers. */
  record Writer(String handler, boolean tolerant) implements Node<Object> {
    private void write(String current, Context<Object> context) {
      if (current.equals(handler)) {
        context.disk().write("first", new byte[1]);
        context.disk().write("second", new byte[1]);
      }
    }

    @Override
    public void onStart(Context<Object> context) {
      boolean torn = context.disk().exists("first") != context.disk().exists("second");
      context.always("both files or none", tolerant || !torn);
      write("start", context);
      context.setTimer("t", ofSeconds(1));
    }

    @Override
    public void onMessage(Context<Object> context, NodeId from, Object message) {
      write("message", context);
    }

    @Override
    public void onTimer(Context<Object> context, String timer) {
      write("timer", context);
    }

    @Override
    public void onDisconnect(Context<Object> context, NodeId peer) {
      write("disconnect", context);
    }

    @Override
    public void onConnect(Context<Object> context, NodeId peer) {
      write("connect", context);
    }
  }

  private static Subject system(String handler, boolean writerFirst, boolean tolerant) {
    return Subject.of(
        "writer",
        world -> {
          Runnable peer =
              () -> Toy.node(world, "b", (self, context, input) -> context.send(A, "hello"));
          if (!writerFirst) {
            peer.run();
          }
          NodeRef<Writer> writer = world.node("a", () -> new Writer(handler, tolerant));
          if (writerFirst) {
            peer.run();
          }
          world.network(Link.fifo());
          world.allow(Fault.disconnect(), Fault.restart().on(writer));
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"start", "message", "timer", "disconnect", "connect"})
  void aTornWriteIsFoundAndReplays(String handler) {
    for (boolean writerFirst : List.of(true, false)) {
      Subject torn = system(handler, writerFirst, false);
      Result result = expect(VIOLATED, search(torn.definition()));
      assertThat(Replay.strict(torn, result.trace()).property()).isEqualTo("both files or none");
      expect(PASSED, search(system(handler, writerFirst, true).definition()));
    }
  }
}
