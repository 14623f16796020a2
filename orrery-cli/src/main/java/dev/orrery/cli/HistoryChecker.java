package dev.orrery.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.orrery.BadInputException;
import dev.orrery.check.history.HistoryCheck;
import dev.orrery.check.history.HistoryFile;
import dev.orrery.check.history.Linearizability;
import dev.orrery.check.history.Model;
import dev.orrery.check.transactions.Isolation;
import dev.orrery.check.transactions.IsolationLevel;
import dev.orrery.check.workloads.Bank;
import dev.orrery.check.workloads.Workloads;
import dev.orrery.internal.util.input.Jackson;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The check that {@code --model} and the options beside it ask for.
 *
 * @param level the isolation level, if the model has one
 * @param check for each file, since a format can say where a model starts
 */
record HistoryChecker(
    String model,
    String property,
    @Nullable IsolationLevel level,
    Function<HistoryFile, HistoryCheck> check) {
  private static final List<String> OTHERS =
      List.of(
          "list-append",
          "rw-register",
          "bank",
          "unique-ids",
          "log",
          "counter-bounds",
          "set-contents");
  private static final List<String> BUILT_IN =
      Stream.concat(Model.names().stream(), OTHERS.stream()).toList();

  /** Refuses every option that would do nothing for this model. */
  static HistoryChecker of(String model, HistoryOptions history, CheckOptions options) {
    options.loadClassesUnless(BUILT_IN.contains(model), "the model " + model);
    if (!OTHERS.contains(model)) {
      return linearizability(model, history, options.budget);
    } else if (model.equals("list-append") || model.equals("rw-register")) {
      return isolation(model, history, options.budget);
    } else if (options.budget != null) {
      throw new BadInputException("--budget does nothing " + under(model) + "; leave it out");
    } else if (model.equals("bank")) {
      return bank(history);
    }
    history.allowOnly(under(model));
    return switch (model) {
      case "unique-ids" -> workload(model, "ids are unique", Workloads.uniqueIds());
      case "log" -> workload(model, "records are delivered once and in order", Workloads.log());
      case "counter-bounds" ->
          workload(model, "the counter is within bounds", Workloads.counterBounds());
      default -> workload(model, "the set holds what was added", Workloads.setContents());
    };
  }

  private static String under(String model) {
    return "for the model " + model;
  }

  private static HistoryChecker workload(String model, String property, HistoryCheck check) {
    return new HistoryChecker(model, property, null, file -> check);
  }

  private static HistoryChecker bank(HistoryOptions history) {
    history.allowOnly(under("bank"), "--total", "--negative-balances");
    Bank bank = history.total == null ? Workloads.bank() : Workloads.bank().total(history.total);
    return workload(
        "bank",
        "the bank's books balance",
        history.negativeBalances ? bank.allowingNegativeBalances() : bank);
  }

  private static HistoryChecker isolation(
      String model, HistoryOptions history, @Nullable Long budget) {
    history.allowOnly(under(model), "--isolation");
    IsolationLevel level =
        history.isolation == null
            ? IsolationLevel.STRICT_SERIALIZABLE
            : IsolationLevel.named(history.isolation);
    Isolation standard =
        model.equals("list-append") ? Isolation.listAppend(level) : Isolation.rwRegister(level);
    Isolation check = budget == null ? standard : standard.budget(budget);
    return new HistoryChecker(model, level.toString(), level, file -> check);
  }

  private static HistoryChecker linearizability(
      String name, HistoryOptions history, @Nullable Long budget) {
    Model fixed = fixedModel(name, history);
    return new HistoryChecker(
        fixed == null ? name : fixed.name(),
        "linearizable",
        null,
        file -> {
          Linearizability standard = Linearizability.of(fixed == null ? file.model(name) : fixed);
          return budget == null ? standard : standard.budget(budget);
        });
  }

  /** The model, unless each file says where it starts. */
  private static @Nullable Model fixedModel(String name, HistoryOptions history) {
    if (!Model.names().contains(name)) {
      Model own = CheckOptions.supplied(name, Model.class, "model", BUILT_IN);
      history.allowOnly("for a model of your own", "--nil-reads");
      return own;
    } else if (name.equals("mutex") || name.equals("queue")) {
      history.allowOnly(under(name), "--initial");
    } else {
      history.allowOnly(under(name), "--initial", "--nil-reads");
    }
    return history.initial == null ? null : Model.named(name).startingAt(parse(history.initial));
  }

  private static @Nullable Object parse(String initial) {
    try {
      return Jackson.WHOLE.forType(Object.class).readValue(initial);
    } catch (JsonProcessingException e) {
      throw new BadInputException(
          "--initial takes JSON, such as 0 or '\"text\"', not " + initial, e);
    }
  }
}
