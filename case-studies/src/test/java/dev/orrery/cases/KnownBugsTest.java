package dev.orrery.cases;

import dev.orrery.junit.InHostJvm;
import dev.orrery.run.ScenarioRun;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each script breaks the release that has the bug, and passes on the one that mends it. */
@InHostJvm
class KnownBugsTest {
  @Tag("long")
  @Test
  void zooKeeperLosesWritesWhenItSyncsFromItsLog() {
    Cases.broke(
        "acknowledged writes are on every replica",
        ScenarioRun.run(Cases.named("zookeeper-log-gap")));
    Cases.passed(ScenarioRun.run(Cases.named("zookeeper-log-gap", "syncFromLog=no")));
  }

  @Test
  void aScriptTellsTwoReleasesOfZooKeeperApart() {
    aScriptTellsTheReleasesApart(
        "zookeeper-stale-follower", "3.9.3", "3.9.4", "acknowledged writes are on every replica");
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "jgroups-raft-stale-leader, 1.0.12.Final, 1.0.13.Final, a leader holds every committed entry",
    "curator-expired-session, 5.6.0, 5.7.0, at most one client leads"
  })
  void aScriptTellsTheReleasesApart(String scenario, String buggy, String fixed, String property) {
    Cases.broke(property, ScenarioRun.run(Cases.named(scenario, "version=" + buggy)));
    Cases.passed(ScenarioRun.run(Cases.named(scenario, "version=" + fixed)));
  }
}
