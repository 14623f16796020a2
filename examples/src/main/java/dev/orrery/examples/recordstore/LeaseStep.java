package dev.orrery.examples.recordstore;

import dev.orrery.suites.conform.Reply;
import dev.orrery.suites.conform.Session;
import java.time.Duration;
import java.util.Map;

/** The step that follows one lease through claim, renewal, lapse and a second claim. */
final class LeaseStep {
  private final Session s;
  private final Duration term;
  private final User holder;
  private final User rival;

  /** The lease cannot end before this, since it began no sooner than it was asked for. */
  private Duration safeUntil = Duration.ZERO;

  LeaseStep(Session s, Duration term) {
    this.s = s;
    this.term = term;
    this.holder = User.greet(s, s.client());
    this.rival = User.greet(s, s.newClient());
  }

  void run() {
    safeUntil = s.elapsed().plus(term);
    int token = s.accepted("a free lease is granted", ask(holder, "claim")).asInt();
    refusedWhileHeld("a held lease is not granted again", Contract.HELD, "claim");
    refusedWhileHeld("only the holder can renew", Contract.NOT_HOLDER, "renew");

    s.sleep(share(60));
    Duration renewed = s.elapsed();
    Reply renewal = ask(holder, "renew");
    assumeInTimeUnless(renewal.isOk());
    s.accepted("the holder can renew", renewal);
    safeUntil = renewed.plus(term);
    Duration lapsedBy = s.elapsed().plus(share(110));

    s.sleep(share(60));
    refusedWhileHeld("a renewed lease outlasts its first term", Contract.HELD, "claim");

    s.sleep(lapsedBy.minus(s.elapsed()));
    safeUntil = s.elapsed().plus(term);
    int next = s.accepted("a lapsed lease can be claimed", ask(rival, "claim")).asInt();
    s.check("each holder has a greater token", next > token);
    s.refused("a former holder cannot renew", Contract.NOT_HOLDER, ask(holder, "renew"));
    Reply release = ask(rival, "release");
    assumeInTimeUnless(release.isOk());
    s.accepted("the holder can release", release);
    s.accepted("a released lease is free at once", ask(holder, "claim"));
  }

  private void refusedWhileHeld(String what, int code, String operation) {
    Reply reply = ask(rival, operation);
    assumeInTimeUnless(!reply.isOk());
    s.refused(what, code, reply);
  }

  /** On a machine that stalls, a lease can run out honestly. That is no failure of the store's. */
  private void assumeInTimeUnless(boolean asExpected) {
    s.assume(
        "the machine is quick enough for a lease this short",
        asExpected || s.elapsed().compareTo(safeUntil) < 0);
  }

  private Reply ask(User user, String operation) {
    return user.call(operation, Map.of("name", "job", "millis", term.toMillis()));
  }

  private Duration share(int percent) {
    return term.multipliedBy(percent).dividedBy(100);
  }
}
