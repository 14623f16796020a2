package dev.orrery.internal.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Verdict;
import dev.orrery.internal.campaign.WorkerProtocol;
import dev.orrery.run.Simulation;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@Timeout(120)
class WorkerJvmTest {
  record Echo(String text) {}

  /** Answers with its process id, with what it is sent, or once it is told to stop. */
  static final class Child {
    public static void main(String[] args) {
      ParentChannel<Echo> parent = ParentChannel.open(Echo.class);
      while (true) {
        ParentChannel.Order<Echo> order = parent.take();
        switch (order.request().text()) {
          case "pid" -> parent.say(new Echo(Long.toString(ProcessHandle.current().pid())));
          case "wait" -> parent.say(new Echo("stopped " + order.stop().join()));
          case "exit" -> System.exit(7);
          default -> {
            System.out.print(order.request().text());
            parent.say(order.request());
          }
        }
      }
    }

    private Child() {}
  }

  private final StringWriter printed = new StringWriter();

  private WorkerJvm<Echo> start() throws IOException {
    ProcessBuilder command =
        ChildJvm.of(false, List.of(), ChildJvm.classPath(), Child.class.getName(), List.of());
    return new WorkerJvm<>(command, Echo.class, printed::write);
  }

  private static String ask(WorkerJvm<Echo> child, String text, boolean stop)
      throws WorkerJvm.Gone {
    child.send(new Echo(text));
    return child.next(() -> stop).text();
  }

  @Test
  void repliesAndPrintedTextStayApartAndADeathIsReported() throws Exception {
    try (WorkerJvm<Echo> child = start()) {
      String text = "caf\u00e9;\r\nno ending";
      assertThat(ask(child, text, false)).isEqualTo(text);
      assertThat(printed.toString()).isEqualTo(text);
      assertThatThrownBy(() -> ask(child, "exit", false)).hasMessage("exited with status 7");
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aWorkerOutlivesCtrlCAndStopsWhenItsParentSaysSo() throws Exception {
    try (WorkerJvm<Echo> child = start()) {
      String pid = ask(child, "pid", false);
      assertThat(new ProcessBuilder("sh", "-c", "kill -INT " + pid).start().waitFor()).isZero();
      // A JVM takes a moment to die of a signal, so one answer would show little.
      for (int i = 0; i < 500; i++) {
        assertThat(ask(child, "wait", true)).isEqualTo("stopped true");
      }
    }
  }

  @Test
  void aResultCrossesWithItsTrace() {
    SystemDefinition system =
        world -> {
          var node = world.node("n", Counter::new);
          world
              .action("add", node, (counter, context) -> context.send(node.id(), "add"))
              .every(Duration.ofMillis(100));
          world.allow(Fault.restart(), Fault.pause());
          world.always("below nine", () -> !node.isUp() || node.state().count < 9);
        };
    Result result = Simulation.of(Subject.of("s", system)).seed(1).withoutShrinking().run();
    Result crossed =
        WorkerMessages.decode(
                WorkerMessages.encode(new WorkerProtocol.Explained(result)),
                WorkerProtocol.Explained.class)
            .result();
    assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(crossed.text()).isEqualTo(result.text());
    assertThat(crossed.toJson()).hasToString(result.toJson().toString());
    assertThat(crossed.trace()).hasToString(result.trace().toString());
    assertThat(crossed.trace().outcome().detail() == null).isTrue();
  }

  static final class Counter implements Node<String> {
    int count;

    @Override
    public void onMessage(Context<String> context, NodeId from, String message) {
      count++;
    }
  }
}
