package dev.orrery.suites.conform;

import static java.time.Duration.ofMillis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.Context;
import dev.orrery.Latency;
import dev.orrery.Link;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.Script;
import dev.orrery.Untracked;
import dev.orrery.Verdict;
import dev.orrery.World;
import dev.orrery.evidence.Check;
import dev.orrery.evidence.Evidence;
import dev.orrery.evidence.Finding;
import dev.orrery.internal.util.values.Text;
import dev.orrery.trace.Entry;
import dev.orrery.trace.Step;
import dev.orrery.trace.Trace;
import java.net.ProtocolException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A suite's fake as a node of the simulated world, and the suite as the script of a client. */
final class SimulatedTarget implements Target {
  static final String SERVER = "server";
  static final String CLIENT = "client";
  private static final Link LINK = Link.fifo().latency(Latency.fixed(ofMillis(1)));
  private static final String ALARM = "wait";

  /** Every wait ends with the client's timer, however slowly its clock runs. */
  private static final Duration NO_LIMIT = Duration.ofDays(36_500);

  /** A line of JSON-RPC, as a real server would get or send it. */
  record Line(String text) {
    @Override
    public String toString() {
      return text.replace("\"jsonrpc\":\"2.0\",", "");
    }
  }

  /** The evidence that the checks read. */
  record StepEnded(
      int step, StepResult.Outcome outcome, int checks, List<String> missed, String reason) {}

  private static final class ServerNode implements Node<Line> {
    private final Fake fake;

    ServerNode(Fake fake) {
      this.fake = fake;
    }

    @Override
    public void onMessage(Context<Line> context, NodeId from, Line request) {
      Exchange exchange = Exchange.of(fake, request.text(), context::wallClock, context::nanoTime);
      exchange.answer().ifPresent(answer -> context.send(from, new Line(answer)));
      exchange.exitStatus().ifPresent(context::exit);
    }
  }

  /** Holds what comes for the script, which is the client's real program. */
  private static final class ClientNode implements Node<Line> {
    @Untracked private final Deque<String> received = new ArrayDeque<>();
    @Untracked private boolean rang;
    @Untracked private Instant lastReading = Instant.EPOCH;

    void setAlarm(Context<Line> context, Duration time) {
      rang = false;
      context.setTimer(ALARM, time);
    }

    @Override
    public void onMessage(Context<Line> context, NodeId from, Line answer) {
      received.add(answer.text());
    }

    @Override
    public void onTimer(Context<Line> context, String timer) {
      rang = true;
    }
  }

  private final Duration timeout;
  private final NodeRef<ServerNode> server;
  private final NodeRef<ClientNode> client;
  private final Script script;
  private final JsonRpc rpc = new JsonRpc();

  private SimulatedTarget(SuitePlan plan, World world) {
    timeout = plan.timeout();
    server = world.node(SERVER, () -> new ServerNode(plan.newFake()));
    client = world.node(CLIENT, ClientNode::new);
    world.network(LINK);
    // The run is over when the script is, under any driver.
    world.phases(Duration.ZERO, Duration.ZERO);
    for (Suite.Step step : plan.suite().steps) {
      world.check(step.toString(), new StepCheck(step.number));
    }
    script = world.script();
  }

  /** Declares and plays a suite. Each step is a check of the world, by the same name. */
  static void play(SuiteDefinition definition, World world, Consumer<SuiteReport> onReport) {
    SuitePlan plan = SuitePlan.of(definition, world);
    plan.requireFake();
    SimulatedTarget target = new SimulatedTarget(plan, world);
    target.script.startAll();
    SuiteReport report = SuiteRun.play(plan, target);
    onReport.accept(report);
    if (report.verdict() == Verdict.ERROR) {
      StepResult broken = report.firstFailure().orElseThrow();
      throw new IllegalStateException(broken.title() + " broke", broken.thrown());
    }
  }

  /** The place before each operation of a run, by the number of steps before it, with its label. */
  static SortedMap<Long, String> gaps(Trace trace, SuiteReport report) {
    SortedMap<Long, String> gaps = new TreeMap<>();
    long lastEnded = 0;
    for (Entry entry : trace.entries()) {
      if (!(entry.step() instanceof Step.Scripted)) {
        // The client's clock is read after this and before the call, and must be stepped by then.
        lastEnded = entry.number();
      } else if (!entry.sent().isEmpty()) {
        gaps.put(lastEnded, report.gapBefore(gaps.size()));
        lastEnded = entry.number();
      }
    }
    return gaps;
  }

  @Override
  public Reply call(int number, String operation, JsonNode parameters) throws NoReply {
    Line request = new Line(rpc.request(operation, parameters));
    script.call(
        client,
        operation,
        (node, context) -> {
          context.send(server.id(), request);
          node.setAlarm(context, timeout);
        });
    ClientNode node = client.state();
    Optional<Reply> reply = Optional.empty();
    while (reply.isEmpty()) {
      script.runUntil(
          "the wait ends", () -> node.rang || !node.received.isEmpty() || !server.isUp(), NO_LIMIT);
      if (node.received.isEmpty()) {
        throw whyGone().map(NoReply::new).orElse(NoReply.silence(timeout));
      }
      try {
        reply = rpc.reply(node.received.remove());
      } catch (ProtocolException e) {
        throw new NoReply(String.valueOf(e.getMessage()));
      }
    }
    return reply.get();
  }

  @Override
  public void sleep(Duration time) {
    String label = "sleep " + Text.duration(time.toNanos());
    script.call(client, label, (node, context) -> node.setAlarm(context, time));
    script.runUntil("the sleep ends", () -> client.state().rang, NO_LIMIT);
  }

  @Override
  public long nanoTime() {
    return client.nanoTime();
  }

  @Override
  public Instant wallClock() {
    script.call(client, "wall clock", (node, context) -> node.lastReading = context.wallClock());
    return client.state().lastReading;
  }

  @Override
  public Optional<String> whyGone() {
    return server.exitStatus().stream().mapToObj(NoReply::exited).findFirst();
  }

  @Override
  public StepResult ended(StepResult result) {
    StepEnded event =
        new StepEnded(
            result.number(),
            result.outcome(),
            result.checks().size(),
            List.copyOf(result.missed()),
            result.reason());
    script.call(
        client,
        "step " + result.number() + " ends: " + result.outcome().words(),
        (node, context) -> {
          context.cancelTimer(ALARM);
          context.emit(event);
        });
    return result;
  }

  /**
   * Judges one step by its {@link StepEnded}. The detail of a violation lists the failed checks.
   */
  private record StepCheck(int step) implements Check {
    @Override
    public Set<Part> reads() {
      return Set.of(Part.EVENTS_BY_NODE);
    }

    @Override
    public Finding check(Evidence evidence) {
      List<StepEnded> ends =
          evidence.events().stream().map(event -> (StepEnded) event.value()).toList();
      if (ends.size() < step) {
        return Finding.vacuous("the step has not ended");
      }
      StepEnded end = ends.get(step - 1);
      return switch (end.outcome()) {
        case FAILED ->
            Finding.violated(end.reason()).with(new StepDetail(step, end.missed()).toJson());
        case COULD_NOT_RUN -> Finding.inconclusive(end.reason());
        case OK, NOT_RUN ->
            ends.stream().allMatch(any -> any.checks() == 0)
                ? Finding.inconclusive("nothing was checked")
                : Finding.passed();
      };
    }
  }
}
