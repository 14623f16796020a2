package dev.orrery.internal.util.values;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Action;
import dev.orrery.Untracked;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.IntPredicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutsideStateTest {
  private static boolean lateWasInitialised;

  static final class Helper {
    static final Set<String> TABLE = new HashSet<>();
    static final Random RANDOM = new Random(1);
    static final Logger LOG = Logger.getLogger("helper");
    static final Action<?> OF_AN_INTERFACE = null;
    static final ThreadLocal<Integer> CURRENT = ThreadLocal.withInitial(() -> 0);
    static final Backlog BACKLOG = new Backlog(new ArrayList<>());
    @Untracked static int calls;

    private Helper() {}
  }

  record Backlog(List<Runnable> tasks) implements Executor {
    @Override
    public void execute(Runnable task) {
      tasks.add(task);
    }
  }

  enum Registry {
    INSTANCE;

    @SuppressWarnings("ImmutableEnumChecker")
    int count;
  }

  static final class Late {
    static final List<String> NAMES = new ArrayList<>();

    static {
      lateWasInitialised = true;
    }

    private Late() {}
  }

  static final class Fixture {
    final List<Object> received = new ArrayList<>();
  }

  private static Optional<String> change(Object root, Runnable work) {
    OutsideState state = OutsideState.of(List.of(root));
    OutsideState.Snapshot before = state.snapshot();
    assertThat(state.changedSince(before)).isEmpty();
    work.run();
    return state.changedSince(before);
  }

  @Test
  void namesAStaticFieldOfAClassThatTheRootOnlyMentions() {
    Helper.TABLE.clear();
    Registry.INSTANCE.count = 0;
    assertThat(change(this, () -> Helper.TABLE.add("x"))).contains("Helper.TABLE");
    assertThat(change(this, () -> Helper.TABLE.add("x"))).isEmpty();
    assertThat(change(this, Helper.RANDOM::nextInt)).contains("Helper.RANDOM");
    assertThat(change(this, () -> Helper.CURRENT.set(1))).contains("Helper.CURRENT");
    assertThat(change(this, () -> Helper.BACKLOG.execute(() -> {}))).contains("Helper.BACKLOG");
    assertThat(change(this, () -> Registry.INSTANCE.count++)).contains("Registry.INSTANCE");
  }

  @Test
  void passesOverLoggersAndUntrackedFields() {
    Helper.LOG.setLevel(Level.INFO);
    assertThat(change(this, () -> Helper.LOG.setLevel(Level.OFF))).isEmpty();
    assertThat(change(this, () -> Helper.calls++)).isEmpty();
  }

  @Test
  void followsCapturesEvenThroughTheJdksLambdas() {
    int[] count = {0};
    IntPredicate counting = n -> count[0]++ > n;
    assertThat(change(counting.negate(), () -> count[0]++))
        .contains("the int[] that a lambda in OutsideStateTest captures");
  }

  @Test
  void copesWithCyclesAndWithMoreThanItLooksAt() {
    Fixture fixture = new Fixture();
    fixture.received.add(fixture);
    IntStream.range(0, 300_000).forEach(fixture.received::add);
    assertThat(change(fixture, () -> fixture.received.add(1))).contains("Fixture.received");
  }

  @Test
  void initialisesAClassOnlyWhenAskedTo() {
    OutsideState lazy = OutsideState.of(List.of(Late.class));
    OutsideState.Snapshot early = lazy.snapshot();
    assertThat(lateWasInitialised).isFalse();

    OutsideState eager = OutsideState.initialising(List.of(Late.class));
    OutsideState.Snapshot before = eager.snapshot();
    OutsideState.Snapshot later = lazy.snapshot();
    Late.NAMES.add("a");
    assertThat(eager.changedSince(before)).contains("Late.NAMES");
    assertThat(lazy.changedSince(later)).contains("Late.NAMES");
    assertThat(lazy.changedSince(early)).contains("OutsideStateTest.lateWasInitialised");
  }
}
