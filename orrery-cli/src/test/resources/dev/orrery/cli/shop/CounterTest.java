package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CounterTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void counts(boolean atomically) throws InterruptedException {
    AtomicInteger count = new AtomicInteger();
    Runnable add = atomically ? count::incrementAndGet : () -> count.set(count.get() + 1);
    Thread other = Thread.ofPlatform().start(add);
    add.run();
    other.join();
    assertEquals(2, count.get());
  }

  @Test
  void assumes() {
    assumeTrue(Boolean.getBoolean("shop.open"), "the shop is closed");
  }

  @Test
  @Disabled
  void disabled() {}

  @Test
  void startsAProcess() throws Exception {
    new ProcessBuilder("true").start();
  }

  @Nested
  class WithFiles {
    @Test
    void readsAndWrites() throws Exception {
      Files.copy(Path.of("src/test/resources/archunit.properties"), Path.of("target/copied"));
      assertTrue(Files.size(Path.of("target/copied")) > 0);
    }
  }
}
