package dev.orrery.jvm.internal.runtime;

import dev.orrery.Program;
import dev.orrery.Verdict;
import dev.orrery.internal.spi.Failure;
import dev.orrery.jvm.internal.memory.Access;
import dev.orrery.jvm.internal.memory.Location;
import dev.orrery.jvm.internal.memory.Site;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The data races of one life: it steers to their places, tells later runs of them, and reports the
 * user's own.
 */
final class RaceTracker {
  /**
   * Outside a window each place costs one site in 64 a slow call, so only a few are watched there.
   */
  private static final int MOST_WATCHED = 8;

  /** And only for so many arrivals. */
  private static final int MOST_ARRIVALS = 4_000;

  private static final int MOST_STACKS = 200;

  private static final int FRAMES_SHOWN = 5;

  private final HostProcess process;
  private final boolean areViolations;
  private final Set<String> known = new HashSet<>();
  private final Set<String> watched = new HashSet<>();

  /** For each place that has been looked at, whether a fuller report of it can come no more. */
  private final Map<String, Boolean> reported = new HashMap<>();

  private List<String> focus = List.of();
  private long knownMask;
  private long watchedMask;
  private int arrivals;
  private int stacks;

  RaceTracker(HostProcess process) {
    this.process = process;
    this.areViolations = process.host.program.options().contains(Program.Option.FAIL_ON_DATA_RACES);
  }

  boolean areViolations() {
    return areViolations;
  }

  /** Takes in the places of the plan. */
  void refresh() {
    List<String> planned = process.decisions.control.focus();
    if (!planned.equals(focus)) {
      focus = planned;
      planned.forEach(this::learn);
    }
  }

  /** The bits of the sites that are watched outside a window. */
  long mask() {
    return arrivals < MOST_ARRIVALS ? watchedMask : 0;
  }

  /** Whether the search is steered to a site that a thread has come to. */
  boolean steersTo(Site site, boolean inWindow) {
    if ((knownMask & Site.bitOf(site.place())) == 0) {
      return false;
    }
    return inWindow
        ? known.contains(site.place())
        : watched.contains(site.place()) && arrivals++ < MOST_ARRIVALS;
  }

  private void learn(String place) {
    if (known.add(place)) {
      knownMask |= Site.bitOf(place);
      if (watched.size() < MOST_WATCHED) {
        watched.add(place);
        watchedMask |= Site.bitOf(place);
      }
    }
  }

  /** Takes the stack of an access that may be the first of a race to be reported. */
  void keepStack(Access access) {
    boolean wanted =
        areViolations
            ? process.context.isRecording()
            : stacks < MOST_STACKS && steersTo(access.site, true);
    if (wanted && access.stack == null && isOwn(access.site)) {
      stacks++;
      access.stack = new Throwable();
    }
  }

  /** Takes a race between the access that a thread is about to make and an earlier one. */
  void found(HostThread thread, Site site, Location location, Access earlier) {
    Boolean finished = reported.get(site.place());
    if (finished == null) {
      for (String place : List.of(site.place(), earlier.site.place())) {
        learn(place);
        process.decisions.control.foundRace(place);
      }
    }
    boolean own = isOwn(site) || isOwn(earlier.site);
    if (finished == null || (own && (areViolations || (!finished && earlier.stack != null)))) {
      reported.put(site.place(), own && earlier.stack != null);
      if (own) {
        report(thread, site, location, earlier);
      }
    }
  }

  private void report(HostThread thread, Site site, Location location, Access earlier) {
    String subject = subject(site, earlier.site, location);
    String text =
        "has a data race on "
            + subject
            + describe(earlier.by.thread, earlier.site, earlier.stack)
            + describe(thread.thread, site, new Throwable());
    if (areViolations) {
      process.fail(
          new Failure(
              Verdict.VIOLATED,
              Failure.NO_DATA_RACE,
              process.name() + " " + text,
              "data race on " + subject,
              null));
    } else {
      process.context.notice(text);
    }
  }

  private static String subject(Site one, Site other, Location location) {
    if (one.isOfField()) {
      return one.place();
    }
    String type = location.object.getClass().getTypeName();
    return "the " + type + " at " + Collections.min(List.of(one.line(), other.line()));
  }

  private static String describe(Thread thread, Site site, @Nullable Throwable stack) {
    String verb =
        switch (site.kind()) {
          case QUERY, UPDATE -> "calls " + site.member();
          default -> site.writes() ? "writes it" : "reads it";
        };
    StackTraceElement[] frames =
        stack == null ? new StackTraceElement[] {site.frame()} : stack.getStackTrace();
    return "\n  \"" + thread.getName() + "\" " + verb + Frames.lines(frames, FRAMES_SHOWN);
  }

  private boolean isOwn(Site site) {
    return process.host.code.isOwn(site.frame());
  }
}
