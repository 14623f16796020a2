package shop;

import java.lang.reflect.Field;
import java.util.stream.LongStream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Tests that ruin their JVM. */
class Wrecker {
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Tests {
    @Test
    void crashes() throws Exception {
      Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      field.setAccessible(true);
      field.getType().getMethod("putAddress", long.class, long.class).invoke(field.get(null), 8, 0);
    }

    @Test
    void hangs() {
      System.out.println(LongStream.range(0, Long.MAX_VALUE).map(Long::reverse).sum());
    }

    @Test
    void passes() {}
  }
}
