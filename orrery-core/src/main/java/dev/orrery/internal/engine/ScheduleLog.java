package dev.orrery.internal.engine;

import dev.orrery.internal.spi.ScheduleControl;
import dev.orrery.internal.spi.SparseDecisions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The thread schedules of one run: what its plan says of them, and what came of that. */
public final class ScheduleLog {
  private final class Control implements ScheduleControl {
    private final String participant;

    Control(String participant) {
      this.participant = participant;
    }

    @Override
    public Mode mode() {
      return mode;
    }

    @Override
    public SparseDecisions decisions(String purpose) {
      Map<Long, Long> wanted = dictated.getOrDefault(List.of(participant, purpose), Map.of());
      return (index, proposed) -> {
        submitted++;
        long value = mode == Mode.DICTATED ? wanted.getOrDefault(index, 0L) : proposed;
        if (value != 0) {
          taken.add(new Decision(new Decision.Key(participant, purpose, index), 0, value));
        }
        return value;
      };
    }

    @Override
    public List<String> focus() {
      return steering.focus();
    }

    @Override
    public boolean isThorough() {
      return steering.thorough();
    }

    @Override
    public boolean wantsStall() {
      return stallWanted.test(participant);
    }

    @Override
    public void foundRace(String place) {
      races.add(place);
    }

    @Override
    public void spent(long steps) {
      extraSteps += steps;
    }
  }

  private final Map<List<String>, Map<Long, Long>> dictated = new HashMap<>(0);
  private final List<Decision> taken = new ArrayList<>(0);
  private final SortedSet<String> races = new TreeSet<>();
  private ScheduleControl.Mode mode = ScheduleControl.Mode.SEEDED;
  private Steering steering = Steering.NONE;
  private Predicate<String> stallWanted = participant -> false;
  private boolean records;
  private long submitted;
  private long extraSteps;

  /** Writes down the decisions of a schedule that the seed makes, once its plan begins. */
  public void record() {
    records = true;
  }

  /** Says, for the name of a participant, what {@link ScheduleControl#wantsStall} is to answer. */
  public void wantStalls(Predicate<String> of) {
    stallWanted = of;
  }

  /** Begins a plan. */
  public void follow(Steering planned) {
    steering = planned;
    if (steering.dictated()) {
      mode = ScheduleControl.Mode.DICTATED;
    } else if (records) {
      mode = ScheduleControl.Mode.RECORDED;
    }
    for (Decision decision : steering.decisions()) {
      Decision.Key key = decision.key();
      dictated
          .computeIfAbsent(List.of(key.participant(), key.purpose()), any -> new HashMap<>())
          .put(key.index(), decision.value());
    }
  }

  /** The decisions that were not 0, in order. Dictated, they make the same schedule. */
  public List<Decision> taken() {
    return List.copyOf(taken);
  }

  /** How many decisions were submitted, which is what a recorded or dictated run costs. */
  public long submitted() {
    return submitted;
  }

  /** See {@link ScheduleControl#spent}. */
  public long extraSteps() {
    return extraSteps;
  }

  /** The places at which the run had data races. */
  public Set<String> races() {
    return Collections.unmodifiableSet(races);
  }

  ScheduleControl controlOf(String participant) {
    return new Control(participant);
  }
}
