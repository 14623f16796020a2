package dev.orrery.suites.conform;

import dev.orrery.BadInputException;
import dev.orrery.World;
import dev.orrery.internal.util.input.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The builder in which a {@link SuiteDefinition} declares its steps, its fake and its server. */
public final class Suite {
  static final String SOUND = "none";

  /** What a step does. */
  @FunctionalInterface
  public interface Body {
    /** Talks to the server and checks its replies. */
    void run(Session session) throws Exception;
  }

  /** One named part of a suite. Steps run in the order in which they are declared. */
  public static final class Step {
    final int number;
    final String name;
    final Body body;
    final List<Step> prerequisites = new ArrayList<>();

    private Step(int number, String name, Body body) {
      this.number = number;
      this.name = name;
      this.body = body;
    }

    /** Runs this step only if those earlier ones ended ok. */
    public Step needs(Step... earlier) {
      for (Step step : earlier) {
        if (step.number >= number) {
          throw new IllegalArgumentException(this + " can need only earlier steps, not " + step);
        }
        prerequisites.add(step);
      }
      return this;
    }

    @Override
    public String toString() {
      return "step " + number + ": " + name;
    }
  }

  record Flaw(String name, Step caughtAt, boolean needsClockStep, String description) {}

  final List<Step> steps = new ArrayList<>();
  final Map<String, Flaw> flaws = new LinkedHashMap<>();
  @Nullable Function<String, Fake> fakes;
  @Nullable Server server;
  @Nullable Function<Client, Instant> serverClock;
  private final World parameters;

  Suite(World parameters) {
    this.parameters = parameters;
  }

  /** A parameter that {@code --set name=value} overrides. */
  public String parameter(String name, String fallback, String help) {
    return parameters.parameter(name, fallback, help);
  }

  /** A parameter that is a span of time, written as {@code 500ms} or {@code 10s}. */
  public Duration duration(String name, String fallback, String help) {
    String text = parameter(name, fallback, help);
    try {
      return Durations.parse(text);
    } catch (BadInputException e) {
      throw new BadInputException("parameter " + name + ": " + e.getMessage(), e);
    }
  }

  /** Declares the next step. */
  public Step step(String name, Body body) {
    Step step = new Step(steps.size() + 1, name, body);
    steps.add(step);
    return step;
  }

  /**
   * Declares the fake.
   *
   * @param factory makes one with the flaw of that name; {@code "none"} asks for a sound one
   */
  public void fake(Function<String, Fake> factory) {
    fakes = factory;
  }

  /** Declares a flaw that the fake can have, and the first step that it should make fail. */
  public void flaw(String name, Step caughtAt, String description) {
    add(new Flaw(name, caughtAt, false, description));
  }

  /** Declares a flaw that passes on a steady clock, and that only a clock sweep catches. */
  public void clockFlaw(String name, Step caughtAt, String description) {
    add(new Flaw(name, caughtAt, true, description));
  }

  private void add(Flaw flaw) {
    if (flaw.name().equals(SOUND) || flaws.putIfAbsent(flaw.name(), flaw) != null) {
      throw new IllegalArgumentException("the flaw's name '" + flaw.name() + "' is taken");
    }
  }

  /** Declares the real server that the suite runs against unless it is told otherwise. */
  public void server(Server real) {
    server = real;
  }

  /**
   * Says how to ask a server what its wall clock reads. A clock sweep of a real server confirms
   * each step with it, and is inconclusive without it. It must change nothing on the server.
   */
  public void serverClock(Function<Client, Instant> ask) {
    serverClock = ask;
  }
}
