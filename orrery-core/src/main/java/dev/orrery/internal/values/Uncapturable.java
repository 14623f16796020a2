package dev.orrery.internal.values;

/** A walk over a state met something that it must not. The path is filled in on the way out. */
public final class Uncapturable extends RuntimeException {
  private final String what;
  private String path = "";

  Uncapturable(String what) {
    super(null, null, false, false);
    this.what = what;
  }

  Uncapturable under(String part) {
    path = Text.clip(part + path, 300);
    return this;
  }

  /** Such as {@code .peers[2].socket is a java.net.Socket}. */
  @Override
  public String getMessage() {
    return path + " " + what;
  }
}
