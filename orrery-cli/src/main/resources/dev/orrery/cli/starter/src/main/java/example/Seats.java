package example;

/** The seats that are left for one show. It knows nothing of Orrery. */
public final class Seats {
  private int free;

  public Seats(int free) {
    this.free = free;
  }

  /** Takes a seat, and says whether there was one. */
  public synchronized boolean book() {
    if (free == 0) {
      return false;
    }
    free--;
    return true;
  }
}
