package dev.orrery.explore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.NodeRef;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.SystemDefinition;
import dev.orrery.Untracked;
import dev.orrery.Verdict;
import dev.orrery.World;
import dev.orrery.run.Exploration;

/** A node whose handlers are given as lambdas, over a few fields. */
final class Toy implements Node<Object> {
  interface Handler {
    void on(Toy self, Context<Object> context, Object input);
  }

  static final NodeId A = new NodeId("a");
  static final NodeId B = new NodeId("b");
  static final String START = "start";

  private final Handler handler;
  int count;
  Object held;
  @Untracked int statistic;

  /** The handler gets {@link #START}, a message, or the name of a timer. */
  Toy(Handler handler) {
    this.handler = handler;
  }

  static NodeRef<Toy> node(World world, String name, Handler handler) {
    return world.node(name, () -> new Toy(handler));
  }

  static NodeRef<Toy> idle(World world, String name) {
    return node(world, name, (self, context, input) -> {});
  }

  static Exploration search(SystemDefinition definition) {
    return Exploration.of(Subject.of("toy", definition));
  }

  @Override
  public void onStart(Context<Object> context) {
    handler.on(this, context, START);
  }

  @Override
  public void onMessage(Context<Object> context, NodeId from, Object message) {
    handler.on(this, context, message);
  }

  @Override
  public void onTimer(Context<Object> context, String timer) {
    handler.on(this, context, timer);
  }

  /** The result of a search, which must have this verdict. */
  static Result expect(Verdict verdict, Exploration search) {
    Result result = search.run();
    assertThat(result.verdict()).as(result.text()).isEqualTo(verdict);
    return result;
  }

  static Result expect(Verdict verdict, SystemDefinition definition) {
    return expect(verdict, search(definition));
  }
}
