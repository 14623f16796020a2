package dev.orrery.internal.util.values;

/**
 * Thrown for a part of a state that cannot be copied or must not be shared. Its path is filled in
 * on the way out.
 */
public final class UnsupportedStateException extends RuntimeException {
  private final String what;
  private String path = "";

  UnsupportedStateException(String what) {
    super(null, null, false, false);
    this.what = what;
  }

  UnsupportedStateException under(String part) {
    path = Text.clip(part + path, 300);
    return this;
  }

  /** Such as {@code .peers[2].socket is a java.net.Socket}. */
  @Override
  public String getMessage() {
    return path + " " + what;
  }
}
