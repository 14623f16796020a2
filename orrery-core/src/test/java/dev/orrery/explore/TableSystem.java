package dev.orrery.explore;

import static java.time.Duration.ofSeconds;

import dev.orrery.Context;
import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.TimerRule;
import dev.orrery.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A small system drawn at random, whose behaviour is all in tables, so that two explorers can read
 * the same one.
 */
record TableSystem(
    long seed,
    int nodes,
    boolean fifo,
    int losses,
    int duplicates,
    int restarts,
    boolean quietTimers,
    boolean fairAction,
    Goal goal) {
  static final int VALUES = 3;
  static final int MOST_IN_FLIGHT = 2;
  static final int START = 2;
  static final int TIMER = 3;
  static final int ACTION = 4;

  enum Goal {
    NONE,
    ALWAYS,
    NO_DEADLOCK,
    EVENTUALLY,
    LEADS_TO
  }

  record Send(int to, int message) {}

  /**
   * @param timer 1 sets the timer, -1 cancels it
   */
  record Reaction(int value, List<Send> sends, int timer) {}

  static TableSystem of(long seed, int nodes) {
    Random random = new Random(seed);
    random.nextInt();
    return new TableSystem(
        seed,
        nodes,
        random.nextBoolean(),
        random.nextInt(2),
        random.nextInt(2),
        random.nextInt(3) / 2,
        random.nextBoolean(),
        random.nextBoolean(),
        Goal.values()[random.nextInt(Goal.values().length)]);
  }

  /** Inputs 0 and 1 are messages. An action may have no reaction, and is then not enabled. */
  List<Reaction> reactions(int node, int value, int input) {
    SplittableRandom random = new SplittableRandom(seed * 1009 + node * 101L + value * 11L + input);
    List<Reaction> reactions = new ArrayList<>();
    for (int i = input == ACTION ? random.nextInt(2) : 1 + random.nextInt(5) / 4; i > 0; i--) {
      List<Send> sends =
          IntStream.range(0, random.nextInt(6) * 2 / 5)
              .mapToObj(
                  unused ->
                      new Send((node + 1 + random.nextInt(nodes - 1)) % nodes, random.nextInt(2)))
              .toList();
      reactions.add(new Reaction(random.nextInt(VALUES), sends, random.nextInt(4) - 1));
    }
    return reactions;
  }

  /** A condition on the nodes' values, in which one that is down has value 0. */
  boolean holds(int which, double share, List<Integer> values) {
    return new SplittableRandom(
                seed * 31 + which * 1000L + values.stream().reduce(0, (a, b) -> a * VALUES + b))
            .nextDouble()
        < share;
  }

  boolean isSafe(List<Integer> values) {
    return goal != Goal.ALWAYS || holds(0, 0.9, values);
  }

  boolean mayStop(List<Integer> values) {
    return goal != Goal.NO_DEADLOCK || holds(1, 0.5, values);
  }

  boolean cause(List<Integer> values) {
    return goal == Goal.EVENTUALLY || holds(2, 0.2, values);
  }

  boolean effect(List<Integer> values) {
    return holds(3, 0.7, values);
  }

  static final class Player implements Node<Integer> {
    private final TableSystem table;
    private final int index;
    private int value;

    Player(TableSystem table, int index) {
      this.table = table;
      this.index = index;
    }

    void react(Context<Integer> context, int input) {
      Reaction reaction = context.random().pick(table.reactions(index, value, input));
      value = reaction.value();
      reaction.sends().forEach(send -> context.send(new NodeId("n" + send.to()), send.message()));
      if (reaction.timer() == 1) {
        context.setTimer("t", ofSeconds(1), ofSeconds(1000));
      } else if (reaction.timer() == -1) {
        context.cancelTimer("t");
      }
    }

    @Override
    public void onStart(Context<Integer> context) {
      react(context, START);
    }

    @Override
    public void onMessage(Context<Integer> context, NodeId from, Integer message) {
      react(context, message);
    }

    @Override
    public void onTimer(Context<Integer> context, String timer) {
      react(context, TIMER);
    }
  }

  void define(World world) {
    var players =
        world.nodes(
            IntStream.range(0, nodes).mapToObj(i -> "n" + i).toList(),
            id -> new Player(this, id.name().charAt(1) - '0'));
    world.network((fifo ? Link.fifo() : Link.unordered()).loss(0.1).duplication(0.1));
    world.allow(Fault.restart().atMost(restarts), Fault.lateTimers());
    world
        .bounds()
        .losses(losses)
        .duplicates(duplicates)
        .within(() -> world.inFlight().size() <= MOST_IN_FLIGHT);
    var action =
        world
            .action("act", players, (player, context) -> player.react(context, ACTION))
            .when(player -> !reactions(player.index, player.value, ACTION).isEmpty());
    if (fairAction) {
      action.fair();
    }
    if (quietTimers) {
      world.timerRule("t", TimerRule.whenQuiet());
    }
    Supplier<List<Integer>> values =
        () -> players.members().stream().map(player -> player.state().value).toList();
    world.always("safe", () -> isSafe(values.get()));
    world.bounds().noDeadlockUntil(() -> mayStop(values.get()));
    if (goal == Goal.EVENTUALLY) {
      world.eventually("live", () -> effect(values.get()));
    } else if (goal == Goal.LEADS_TO) {
      world.leadsTo("live", () -> cause(values.get()), () -> effect(values.get()));
    }
  }
}
