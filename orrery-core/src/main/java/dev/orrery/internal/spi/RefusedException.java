package dev.orrery.internal.spi;

/** The system did something that the driver cannot support. It is an error, not a violation. */
public final class RefusedException extends RuntimeException {
  public RefusedException(String whatToDo) {
    super(whatToDo);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
