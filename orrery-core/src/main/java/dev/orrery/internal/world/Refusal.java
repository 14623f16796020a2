package dev.orrery.internal.world;

/** The system did something that the driver cannot support. It is an error, not a violation. */
public final class Refusal extends RuntimeException {
  public Refusal(String whatToDo) {
    super(whatToDo);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
