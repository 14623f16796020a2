package dev.orrery.jvm.internal.patch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PatchCacheTest {
  @Test
  void anInterruptedBuildLeavesNothingThatIsUsed(@TempDir Path root) throws IOException {
    PatchCache.Builder dying =
        folder -> {
          Files.createFile(folder.resolve("half.jar"));
          throw new IOException("killed");
        };
    assertThatThrownBy(() -> PatchCache.entry(root, "key", dying)).hasMessage("killed");
    Path entry =
        PatchCache.entry(root, "key", folder -> Files.createFile(folder.resolve("whole.jar")));
    assertThat(entry.toFile().list()).containsExactly("whole.jar");
  }

  @Test
  void concurrentCallersBuildOnce(@TempDir Path root) throws Exception {
    AtomicInteger builds = new AtomicInteger();
    Callable<Path> ask = () -> PatchCache.entry(root, "key", _ -> builds.incrementAndGet());
    try (ExecutorService pool = Executors.newFixedThreadPool(4)) {
      for (Future<Path> entry : pool.invokeAll(Collections.nCopies(8, ask))) {
        assertThat(entry.get()).isDirectory();
      }
    }
    assertThat(builds).hasValue(1);
  }
}
