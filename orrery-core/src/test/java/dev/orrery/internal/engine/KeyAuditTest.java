package dev.orrery.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyAuditTest {
  @ParameterizedTest
  @CsvSource({
    "corupt,corrupt,true",
    "leader,Leader,true",
    "is_leader,isLeader,true",
    "recieved,received,true",
    "isLeader,leader,true",
    "unhealthy,healthy,false",
    "done-1,done-2,false",
    "corrupt,served,false",
    "in,it,false"
  })
  void keysAreAlikeIfOneIsASlipForTheOther(String asked, String published, boolean alike) {
    assertThat(KeyAudit.areAlike(asked, published)).isEqualTo(alike);
  }
}
