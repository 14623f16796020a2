package example;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.orrery.junit.Simulate;
import java.util.concurrent.CompletableFuture;

class SeatsTest {
  @Simulate(runs = 200) // in place of @Test
  void theLastSeatIsSoldOnce() {
    Seats seats = new Seats(1);
    var theirs = CompletableFuture.supplyAsync(seats::book);
    assertFalse(seats.book() & theirs.join(), "both got the seat");
  }
}
