package dev.orrery.suites.evaluate;

import dev.orrery.BadInputException;
import dev.orrery.Subject;
import dev.orrery.World;
import dev.orrery.internal.runs.Systems;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The builder in which an {@link EvaluationDefinition} declares its scenarios and its workflow. */
public final class Corpus {
  /** The parameter that picks one scenario. */
  static final String SCENARIO = "scenario";

  private static final String ALL = "all";

  private final World parameters;
  private final Map<String, WorkflowScenario> scenarios = new LinkedHashMap<>();
  private @Nullable Supplier<? extends Workflow> workflows;
  private String chosen = ALL;

  private Corpus(World parameters) {
    this.parameters = parameters;
  }

  /** Declares a corpus, taking its parameters from a world. */
  static Corpus of(EvaluationDefinition definition, World world) {
    Corpus corpus = new Corpus(world);
    definition.declare(corpus);
    if (corpus.scenarios.isEmpty()) {
      throw new BadInputException("the corpus has no scenario");
    }
    corpus.chosen = world.parameter(SCENARIO, ALL, "the one scenario to run");
    if (!corpus.chosen.equals(ALL) && !corpus.scenarios.containsKey(corpus.chosen)) {
      throw BadInputException.unknown(SCENARIO, corpus.chosen, corpus.scenarios.keySet());
    }
    return corpus;
  }

  /** Declares a corpus outside any run. */
  static Corpus of(String name, EvaluationDefinition definition, Map<String, String> parameters) {
    List<Corpus> declared = new ArrayList<>();
    Systems.declare(new Subject(name, world -> declared.add(of(definition, world)), parameters));
    return declared.get(0);
  }

  /** A parameter that {@code --set name=value} overrides. */
  public String parameter(String name, String fallback, String help) {
    return parameters.parameter(name, fallback, help);
  }

  /** A parameter that takes one of the options. The first is the default. */
  public String option(String name, String help, String... options) {
    return parameters.option(name, help, options);
  }

  /** Adds a scenario. */
  public void add(WorkflowScenario scenario) {
    if (scenario.name().equals(ALL) || scenarios.putIfAbsent(scenario.name(), scenario) != null) {
      throw new BadInputException("the scenario's name '" + scenario.name() + "' is taken");
    }
  }

  /**
   * Declares the workflow to simulate. A corpus that is only for real processes needs none.
   *
   * @param factory makes a new one for each life, and is called from several threads at once
   */
  public void workflow(Supplier<? extends Workflow> factory) {
    workflows = factory;
  }

  List<WorkflowScenario> chosen() {
    return scenarios.values().stream()
        .filter(one -> chosen.equals(ALL) || one.name().equals(chosen))
        .toList();
  }

  Supplier<? extends Workflow> workflows() {
    if (workflows == null) {
      throw new BadInputException(
          "the corpus declares no workflow to simulate; give a program after --");
    }
    return workflows;
  }
}
