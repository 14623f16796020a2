package dev.orrery.examples.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.examples.microraft.MicroRaft;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReleaseLoaderTest {
  private static final String ONLY_IN_NEWEST = "io.microraft.exception.RaftStoreException";

  private static ReleaseLoader loader(String version) {
    return new ReleaseLoader(
        MicroRaft.class, "none", List.of("jars/microraft-" + version + ".jar"));
  }

  @Test
  void aClassThatTheReleaseLacksDoesNotComeFromTheClassPath() throws Exception {
    ReleaseLoader newest = loader("0.9");
    assertThat(newest.loadClass(ONLY_IN_NEWEST).getClassLoader()).isSameAs(newest);
    assertThatThrownBy(() -> loader("0.7").loadClass(ONLY_IN_NEWEST))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @Test
  void assertionsAreOffEvenUnderATestRunner() throws Exception {
    assertThat(loader("0.9").loadClass("io.microraft.RaftConfig").desiredAssertionStatus())
        .isFalse();
  }

  @Test
  void aMissingJarIsNamed() {
    assertThatThrownBy(() -> loader("0.6")).hasMessageContaining("jars/microraft-0.6.jar");
  }
}
