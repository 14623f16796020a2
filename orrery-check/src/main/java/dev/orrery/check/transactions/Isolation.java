package dev.orrery.check.transactions;

import dev.orrery.BadInputException;
import dev.orrery.check.history.HistoryCheck;
import dev.orrery.check.transactions.Rules.Cycles;
import dev.orrery.check.transactions.Rules.Order;
import dev.orrery.check.transactions.VersionOrderSearch.Impossible;
import dev.orrery.check.transactions.VersionOrderSearch.Ordered;
import dev.orrery.check.transactions.VersionOrderSearch.OutOfBudget;
import dev.orrery.check.transactions.VersionOrderSearch.Outcome;
import dev.orrery.evidence.Finding;
import dev.orrery.evidence.History;
import java.util.BitSet;

/**
 * The check that transactions keep an isolation level.
 *
 * <pre>{@code
 * world.check("isolated", Isolation.listAppend(IsolationLevel.SNAPSHOT_ISOLATION));
 * }</pre>
 *
 * <p>A transaction is a call of {@code txn} with a list of accesses such as {@code ["r", "x",
 * null]}. It returns that list with the values read filled in. No value may be written to a key
 * twice. The check infers how the transactions depend on each other, and looks for what the level
 * forbids (Adya 1999; Kingsbury and Alvaro 2020).
 *
 * <p>Instances are immutable, and their findings depend on the history alone.
 */
public final class Isolation implements HistoryCheck {
  private static final long DEFAULT_BUDGET = 200_000_000;
  private static final long ALLOWANCE_PER_ACCESS = 1_000;
  private static final long SHORT_SEARCHES_PER_BUDGET = 20;

  private final boolean lists;
  private final IsolationLevel level;

  /** Zero for the default. */
  private final long budget;

  private Isolation(boolean lists, IsolationLevel level, long budget) {
    this.lists = lists;
    this.level = level;
    this.budget = budget;
  }

  /** The check of keys that hold lists, with accesses {@code ["append", key, element]}. */
  public static Isolation listAppend(IsolationLevel level) {
    return new Isolation(true, level, 0);
  }

  /**
   * The check of keys that hold one value, at first null, with accesses {@code ["w", key, value]}.
   */
  public static Isolation rwRegister(IsolationLevel level) {
    return new Isolation(false, level, 0);
  }

  /**
   * This check with another limit on its search for the order of writes, past which it is
   * inconclusive. A unit is one dependency followed. A level that ignores real time makes up to
   * three attempts, each within the limit. If no order fits, the finding gives a cycle for each
   * that had to be tried, up to four.
   *
   * @throws BadInputException if this model and level need no search
   */
  public Isolation budget(long units) {
    if (units < 1) {
      throw new BadInputException("the budget must be positive, not " + units);
    } else if (!searches()) {
      throw new BadInputException(
          "this model needs no search at " + level + "; leave out the budget");
    }
    return new Isolation(lists, level, units);
  }

  /**
   * Whether the order of open versions can close a cycle. Otherwise they can follow any order of
   * the transactions: rw edges do not count, or none leaves an append that nobody read.
   */
  private boolean searches() {
    Cycles cycles = level.rules().cycles();
    return cycles == Cycles.WITHOUT_ADJACENT_RW || (cycles == Cycles.ALL && !lists);
  }

  @Override
  public Finding check(History history) {
    Accesses accesses = new Accesses(history, lists);
    Explanations explanations = new Explanations(history, accesses, level);
    Versions versions = Reads.resolve(accesses, explanations);
    Dependencies dependencies = new Dependencies(versions);
    SerializationGraph graph = new SerializationGraph(versions, dependencies, level.rules());
    CycleSearch.gravest(versions, dependencies, graph)
        .forEach(found -> explanations.cycle(found.cycle(), found.shortest()));
    if (explanations.isEmpty() && searches()) {
      long limit = budget == 0 ? DEFAULT_BUDGET + ALLOWANCE_PER_ACCESS * accesses.size() : budget;
      Outcome outcome = search(versions, dependencies, graph, limit);
      if (outcome instanceof Impossible proof) {
        explanations.noVersionOrder(proof);
      } else if (outcome instanceof OutOfBudget) {
        return Finding.inconclusive(
            ("the budget of %d ran out in the search for an order of the writes; raise it, or have"
                    + " transactions read a key before they write it")
                .formatted(limit));
      }
    }
    return explanations.isEmpty() ? passedIfObserved(versions) : explanations.violation();
  }

  /**
   * Real time confines a search, and an order that keeps to it serves every weaker level. So where
   * a short search does not settle the matter, that is tried before the full one.
   */
  private Outcome search(
      Versions versions, Dependencies dependencies, SerializationGraph graph, long limit) {
    Rules rules = level.rules();
    if (rules.order() == Order.REALTIME) {
      return VersionOrderSearch.run(versions, graph, limit);
    }
    Outcome quick = VersionOrderSearch.run(versions, graph, limit / SHORT_SEARCHES_PER_BUDGET);
    if (!(quick instanceof OutOfBudget)) {
      return quick;
    }
    SerializationGraph timed =
        new SerializationGraph(versions, dependencies, new Rules(rules.cycles(), Order.REALTIME));
    if (timed.graph.isAcyclic()
        && VersionOrderSearch.run(versions, timed, limit) instanceof Ordered ordered) {
      return ordered;
    }
    return VersionOrderSearch.run(
        versions, new SerializationGraph(versions, dependencies, rules), limit);
  }

  /** Writes alone keep every level, whatever the system did with them. */
  private static Finding passedIfObserved(Versions versions) {
    Accesses accesses = versions.accesses;
    BitSet read = new BitSet();
    BitSet written = new BitSet();
    for (int access = 0; access < accesses.size(); access++) {
      (accesses.isWrite(access) ? written : read).set(accesses.key(access));
    }
    if (read.isEmpty()) {
      return Finding.vacuous("nothing was observed: no transaction that reads succeeded");
    }
    return read.intersects(written)
        ? Finding.passed()
        : Finding.vacuous("nothing was observed: no key was both written and read");
  }
}
