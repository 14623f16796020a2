package shop;

import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.util.List;
import org.junit.Ignore;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.Timeout;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

public class OldTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  @Rule public final Timeout limit = Timeout.seconds(7_200);

  @Test
  public void sleepsWithinTheRule() throws Exception {
    Thread.sleep(3_600_000);
    assertTrue(folder.newFile().exists());
  }

  @Test
  public void sleepsBeyondTheRule() throws Exception {
    Thread.sleep(8_000_000);
  }

  @Test(timeout = 60_000)
  public void timesOut() throws Exception {
    Thread.sleep(61_000);
  }

  @Test(expected = NumberFormatException.class)
  public void throwsAsExpected() {
    Integer.parseInt("x");
  }

  @Test(expected = NumberFormatException.class)
  public void failsToThrow() {}

  @Test
  public void assumes() {
    assumeTrue(Boolean.getBoolean("shop.open"));
  }

  @Test
  @Ignore
  public void ignored() {}

  @RunWith(Parameterized.class)
  public static class Sizes {
    @Parameterized.Parameter public int size;

    @Parameterized.Parameters
    public static List<Integer> sizes() {
      return List.of(1, 9);
    }

    @Test
    public void small() {
      assertTrue(size < 5);
    }
  }
}
